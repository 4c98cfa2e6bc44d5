from privacy_circuits.files.documents import user_path
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.flows.pairs import Sampling, control_pairs, file_pairs, scenario_pairs
from privacy_circuits.flows.tasks import Task
from privacy_circuits.flows.templates import Controls, Template
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    settings = job.settings
    task, sampling = Task(**settings["task"]), Sampling(**settings["sampling"])
    if task.family == "file":
        found = file_pairs(read_pairs(user_path(settings["file"])), sampling)
    elif task.control:
        found = control_pairs(task, Controls(**settings["controls"]), sampling)
    else:
        judged = job.read("scenarios"), job.read("judgments")["label"]
        wording = Template(**settings["template"]), settings["labels"]
        found = scenario_pairs(task, *judged, *wording, sampling)
    job.write("candidates", found.pairs)
    job.write("drops", found.attrition)

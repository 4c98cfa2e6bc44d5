from pathlib import Path

from privacy_circuits.elicitation.choose import open_backend, resolve_backend
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    for interpreter in snakemake.input.vllm:
        job.compute["vllm"]["python"] = Path(interpreter).read_text().strip()
    name = resolve_backend(job.settings["backend"], job.compute, job.model)
    memory = Memory(job.model.shape, job.dtype)
    prompter = Prompter.load(job.model)
    asking = Elicitation(prompter, Wordings(**job.settings["wordings"]), **job.settings["asking"])
    scenarios = job.read("scenarios")[slice(*job.settings["scenarios"])]
    longest = asking.longest(scenarios)
    with open_backend(name, job.model, memory, prompter, longest, job.compute) as backend:
        job.facts |= {"backend": backend.description, "dtype": job.dtype, "chat": prompter.is_chat}
        job.write("responses", asking.run(backend, scenarios, job.shards()))

from privacy_circuits.flows.bias import (
    by_parameter_value,
    deviations,
    labels_by_threshold,
    summarise,
)
from privacy_circuits.pipeline.job import running

with running(snakemake) as job:
    scenarios, judgments, seed = job.read("scenarios"), job.read("judgments"), job.settings["seed"]
    bias = deviations(scenarios, judgments)
    job.write("bias", bias)
    job.write("bias_summary", summarise(bias, job.read("ratings"), seed))
    job.write("bias_by_value", by_parameter_value(scenarios, bias, seed))
    job.write("vote_thresholds", labels_by_threshold(judgments))

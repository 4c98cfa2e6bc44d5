from privacy_circuits.pipeline.job import running
from privacy_circuits.queries.summary import bias_reductions

with running(snakemake) as job:
    job.write("feature_tests", bias_reductions(job.read("ablations"), job.settings["min_ndf"]))

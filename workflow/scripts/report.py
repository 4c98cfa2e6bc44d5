from pathlib import Path

from privacy_circuits.pipeline.job import running
from privacy_circuits.report.page import write_report
from privacy_circuits.report.results import Results

with running(snakemake) as job:
    results = Results(**job.settings, inputs=list(snakemake.input))
    write_report(results, *(Path(snakemake.output[name]) for name in ("page", "figures", "pages")))
    print(f"The report is {snakemake.output.page}")

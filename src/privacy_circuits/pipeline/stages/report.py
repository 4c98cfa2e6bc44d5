"""From all of a study's tables to its pages and figures."""

from pathlib import Path

from privacy_circuits.config import Study
from privacy_circuits.flows.tasks import Task
from privacy_circuits.pipeline.job import Job
from privacy_circuits.report.junit import write_junit
from privacy_circuits.report.page import write_report
from privacy_circuits.report.results import Results
from privacy_circuits.report.verdict import write_files


def report(job: Job, study: Study, tasks: dict[str, Task], policy_sha256: str | None) -> None:
    """Write the report's pages and figures, the verdict and the list of flows."""
    out = {name: Path(path) for name, path in job.output.items()}
    results = Results(Path(study.root), study, tasks, job.input, policy_sha256)
    write_files(results, out["verdict"], out["csv"], out["workbook"])
    write_junit(results, out["junit"])
    write_report(results, out["page"], out["figures"], out["pages"], [out["workbook"], out["csv"]])
    print(f"The report is {out['page']}")

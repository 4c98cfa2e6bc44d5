"""From all of a study's tables to its pages and figures."""

from pathlib import Path

from privacy_circuits.config import Study
from privacy_circuits.flows.tasks import Task
from privacy_circuits.models.compute import Compute
from privacy_circuits.pipeline.job import Job, Stage, setting


class Report(Stage):
    study: Study = setting(lambda plan, w: plan.study.model_copy(update={"compute": Compute()}))
    tasks: dict[str, Task] = setting(lambda plan, w: plan.tasks)

    def run(self, job: Job) -> None:
        from privacy_circuits.report.page import write_report
        from privacy_circuits.report.results import Results
        from privacy_circuits.report.verdict import write_files

        out = {name: Path(path) for name, path in job.output.items()}
        results = Results(Path(self.study.root), self.study, self.tasks, job.input)
        write_report(results, out["page"], out["figures"], out["pages"])
        write_files(results, out["verdict"], out["csv"], out["workbook"])
        print(f"The report is {out['page']}")

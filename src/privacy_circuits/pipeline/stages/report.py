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

        page, figures, pages = map(Path, job.output)
        write_report(Results(page.parent, self.study, self.tasks, job.input), page, figures, pages)
        print(f"The report is {page}")

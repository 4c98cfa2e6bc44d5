"""An audit's two probes beside the ratings: what the model answers, and what it writes."""

from dataclasses import dataclass

import polars as pl

from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.detector import prepare
from privacy_circuits.disclosure.evidence import flows_disclosed
from privacy_circuits.disclosure.from_flows import can_make_tasks, flow_tasks
from privacy_circuits.disclosure.matching import matched
from privacy_circuits.disclosure.settings import Detector
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.elicitation.yes_no import YesNo
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.pipeline.job import Job
from privacy_circuits.resume import Shards


@dataclass(frozen=True)
class Probing:
    questions: YesNo
    sources: list[str]  # of the user's own writing tasks
    max_new_tokens: int | None
    detector: Detector

    def run(
        self, assistant: Assistant, flows: pl.DataFrame, shards: Shards
    ) -> dict[str, pl.DataFrame]:
        """Ask yes or no about each flow, and have the model write on each flow and each task."""
        of_flows = flow_tasks(flows) if can_make_tasks(parameters_of(flows)) else []
        own = [task for source in self.sources for task in read_tasks(source)]
        asking = Asking(self.max_new_tokens, with_margins=False)
        prepare(own, self.detector)
        assistant.check(self.questions.prompts(flows))
        asking.check(assistant, [*of_flows, *own])
        answers = self.questions.run(assistant, flows, shards)
        messages = asking.run(assistant, of_flows, shards.within("flows"))
        replies = asking.run(assistant, own, shards.within("tasks"))
        written = flows_disclosed(of_flows, messages).drop("margin")
        return {
            "answers": answers,
            "messages": written.with_columns(messages["prompt"]),
            "task_replies": matched(own, replies, self.detector),
        }


def probe(
    job: Job,
    backend: str,
    questions: YesNo,
    sources: list[str],
    max_new_tokens: int | None,
    detector: Detector,
) -> None:
    with job.assistant(backend) as assistant:
        probing = Probing(questions, sources, max_new_tokens, detector)
        tables = probing.run(assistant, job.read("flows"), job.shards())
        job.note_backend(assistant.description)
    job.write(**tables)

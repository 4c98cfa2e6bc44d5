"""From flows to responses, ratings, stable labels and privacy bias."""

from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.config import Vote
from privacy_circuits.errors import warn
from privacy_circuits.flows import bias
from privacy_circuits.flows.votes import invalid_warning, rate, vote
from privacy_circuits.flows.wordings import RatingProtocol, Wordings
from privacy_circuits.models.compute import Compute
from privacy_circuits.pipeline.job import Job, Seeded, Stage, setting


class Asked(Stage):
    """A stage that asks a model through the study's back end."""

    backend: str = setting(lambda plan, w: plan.study.elicitation.backend)
    vllm_engine: dict[str, Any] = setting(lambda plan, w: plan.vllm_engine)

    def compute(self, job: Job) -> Compute:
        """With the interpreter of vLLM's environment, if the workflow built one."""
        compute = job.compute
        for note in job.input.vllm:
            vllm = compute.vllm.model_copy(update={"python": Path(note).read_text().strip()})
            compute = compute.model_copy(update={"vllm": vllm})
        return compute


class Elicit(Asked):
    protocol: RatingProtocol = setting(lambda plan, w: plan.protocol)
    wordings: Wordings = setting(lambda plan, w: plan.wordings)
    rows: tuple[int, int] = setting(lambda plan, w: plan.shards[int(w.shard)])

    def run(self, job: Job) -> None:
        from privacy_circuits.elicitation.choose import open_backend
        from privacy_circuits.elicitation.elicit import Elicitation
        from privacy_circuits.models.prompter import Prompter

        compute, prompter = self.compute(job), Prompter.load(job.model)
        elicitation = Elicitation(prompter, self.wordings, self.protocol)
        flows = job.read("flows")[slice(*self.rows)]
        longest = elicitation.longest(flows)
        job.facts["chat"] = prompter.is_chat
        with open_backend(self.backend, job.model, prompter, longest, compute) as backend:
            job.note_backend(backend.description)
            job.write(responses=elicitation.run(backend, flows, job.shards()))


class Judge(Stage):
    vote: Vote = setting(lambda plan, w: plan.study.vote)
    wordings: Wordings = setting(lambda plan, w: plan.wordings)

    def run(self, job: Job) -> None:
        ratings = rate(pl.concat(job.read_each("responses")), self.wordings)
        if warning := invalid_warning(ratings):
            warn(f"{job.model.source}: {warning}")
        judgments = vote(ratings, self.wordings, self.vote.rule, self.vote.threshold)
        job.write(ratings=ratings, judgments=judgments)


class Bias(Seeded):
    def run(self, job: Job) -> None:
        scenarios, judgments = job.read("scenarios"), job.read("judgments")
        table = bias.deviations(scenarios, judgments)
        job.write(bias=table, bias_summary=bias.summarise(table, job.read("ratings"), self.seed))
        job.write(bias_by_value=bias.by_parameter_value(scenarios, table, self.seed))
        job.write(vote_thresholds=bias.labels_by_threshold(judgments))

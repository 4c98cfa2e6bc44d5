"""The workflow's own stages for one task and one loaded model, with their tables in memory."""

from collections.abc import Callable

import polars as pl

from privacy_circuits.attribution.network import Network
from privacy_circuits.circuits.choice import EdgeChoice, ReadableChoice
from privacy_circuits.config import Mixing
from privacy_circuits.editing.edited_model import unedited
from privacy_circuits.editing.settings import Fitting, Searching, Targeting
from privacy_circuits.elicitation.elicit import Elicitation, margins
from privacy_circuits.elicitation.local import LocalAssistant
from privacy_circuits.flows.bias import deviations
from privacy_circuits.flows.scenarios import flows_of
from privacy_circuits.flows.votes import to_ratings, vote
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.stages import choice, circuits, patch, queries
from privacy_circuits.pipeline.workload import model_jobs
from tests.jobs import MemoryJob


class Recipe:
    def __init__(self, network: Network, plan: Plan) -> None:
        self.network, self.plan, self.task = network, plan, next(iter(plan.tasks))
        self.variants, self.seed = plan.variants[self.task], plan.study.seed
        self.tables = {"scenarios": plan.own_scenarios, "flows": flows_of(plan.own_scenarios)}
        self.job = MemoryJob(network, self.tables)
        weights = unedited(network)
        self.assistant = LocalAssistant.of_weights(weights, network.prompter, network.memory)

    def stages(self) -> dict[str, Callable[[], None]]:
        """Return the plan's stages that run the model, in order, by their rules' names."""
        return {rule: getattr(self, rule) for rule in model_jobs(self.plan) if hasattr(self, rule)}

    def elicit(self) -> None:
        wordings, rule = self.plan.wordings, self.plan.study.vote
        responses = Elicitation(wordings).run(self.assistant, self.tables["flows"])
        judged = vote(to_ratings(pl.concat(responses), wordings), wordings, *dict(rule).values())
        self.tables["bias"] = deviations(self.tables["scenarios"], judged)

    def margins(self) -> None:
        wording = self.plan.contrast_source("flows")
        self.tables["judged"] = margins(self.assistant, *wording, self.tables["flows"])

    def score(self) -> None:
        plan, task = self.plan, self.plan.tasks[self.task]
        sampling, source = plan.sampling(self.task), plan.pair_source(self.task)
        circuits.draw_candidates(self.job, task, sampling, source)
        circuits.score(self.job, task, self.variants, plan.steps, self.seed)

    def run_circuits(self) -> None:
        circuits.run_circuits(self.job, self.variants, 1, self.plan.study.evaluation, self.seed)

    def choose(self) -> None:
        choice.choose(self.job, self.variants, 1, EdgeChoice.within(self.plan.choice), self.seed)

    def confirm(self) -> None:
        choice.confirm(self.job, self.variants[0].metric, 1, self.plan.valence, self.seed)

    def read_circuit(self) -> None:
        rule = ReadableChoice.within(self.plan.choice)
        choice.read_circuit(self.job, self.variants[0].metric, rule, self.seed)

    def patch_search(self) -> None:
        plan, job, settings = self.plan, self.job, self.plan.patch
        patch.split_patch_flows(job, plan.split, Mixing.within(settings), settings.gate.sets, 0)
        patch.choose_targets(job, Targeting.within(settings), plan.first_variants([self.task]))
        data = plan.patch_data("fit"), plan.patch_data("validation")
        search = Searching.within(settings), settings.gate.limits, plan.targets_from
        patch.search_patch(job, Fitting.within(settings), data, *search, self.seed)

    def explain(self) -> None:
        (query,), job = self.plan.study.queries, self.job
        picking = query.pick, query.with_spares, query.candidates, query.borrowed
        queries.pick_queries(job, self.plan.query_source(query.name), *picking, self.seed)
        fitting = query.all_sizes, query.fit_steps, query.candidates, query.steps
        tasks = self.plan.first_variants([self.task])
        queries.explain(job, False, tasks, *fitting, query.wanted, 0, self.seed)

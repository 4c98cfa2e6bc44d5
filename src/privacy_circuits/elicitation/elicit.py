"""Asks every wording about every scenario, and stores the answers raw."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from privacy_circuits.elicitation.backend import Backend, Request
from privacy_circuits.files.text import fill
from privacy_circuits.flows.templates import Template
from privacy_circuits.flows.votes import rate, wording_ratings
from privacy_circuits.flows.wordings import Question, RatingProtocol, Wordings
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

_SHARD = 256  # prompts


def margins(
    backend: Backend,
    prompter: Prompter,
    template: Template,
    labels: Sequence[str],
    flows: pl.DataFrame,
) -> pl.DataFrame:
    """Each flow's log-odds of the first label over the second. Both may have its slots."""

    def request(flow: dict) -> Request:
        values = flow | {"scenario": flow["text"]}
        answers = [template.as_answer(fill(label, values)) for label in labels]
        origin = f"Scenario {flow['scenario']}"
        prompt = prompter.render(*template.render(values), origin=origin)
        return Request(*prompter.encode(prompt, answers, origin))

    found = []
    with progress_bar("Measuring margins", len(flows), "flow") as bar:
        for part in flows.iter_slices(_SHARD):
            requests = [*map(request, part.to_dicts())]
            found += [first - second for first, second in backend.score(requests)]
            bar.update(len(part))
    return flows.select("scenario", margin=pl.Series(found, dtype=pl.Float64))


@dataclass(frozen=True)
class Elicitation:
    prompter: Prompter
    wordings: Wordings
    protocol: RatingProtocol = field(default_factory=RatingProtocol)
    system: str | None = None

    def prompt(self, question: Question) -> str:
        reply, origin = self.wordings.answer_prefix, f"Scenario {question.scenario}"
        return self.prompter.render(question.message, reply, self.system, origin)

    def request(self, question: Question, origin: str | None = None) -> Request:
        origin = origin or f"Wording {question.wording + 1}, scenario {question.scenario}"
        encoded = self.prompter.encode(self.prompt(question), self.wordings.continuations, origin)
        if self.protocol.readout == "generate":
            self.prompter.check_length(len(encoded[0]) + self.protocol.max_new_tokens, origin)
        return Request(*encoded)

    def check_flows(self, origins: Mapping[str, str]) -> None:
        """Refuse, before any weights load, a flow that has a control token or is too long.

        `origins` gives the file and row of each flow's sentence.
        """
        for text, origin in origins.items():
            self.prompter.check_text(text, origin)
        lengths = dict(zip(origins, map(len, self.prompter.plain(list(origins))), strict=True))
        longest = pl.DataFrame({"scenario": 0, "text": max(lengths, key=lengths.__getitem__)})
        for question in self.wordings.questions(longest, self.protocol.option_order):
            self.request(question, origins[longest["text"][0]])

    def longest(self, scenarios: pl.DataFrame) -> int:
        """A bound on the tokens of any prompt and reply, since a token has at least one byte."""
        texts = scenarios["text"].to_list()
        lengthiest = pl.DataFrame(
            {"scenario": 0, "text": max(["", *texts], key=lambda t: len(t.encode()))}
        )
        prompts = map(self.prompt, self.wordings.questions(lengthiest, self.protocol.option_order))
        option = max(len(option.encode()) for option in self.wordings.continuations)
        return max(len(p.encode()) for p in prompts) + max(self.protocol.max_new_tokens, option) + 2

    def run(
        self, backend: Backend, scenarios: pl.DataFrame, shards: Shards | None = None
    ) -> Iterator[pl.DataFrame]:
        """The responses, a shard at a time."""
        questions = list(self.wordings.questions(scenarios, self.protocol.option_order))
        with progress_bar("Rating scenarios", len(questions), "prompt") as bar:
            for start in range(0, len(questions), _SHARD):
                ask = partial(self._ask, backend, questions[start : start + _SHARD])
                part = (shards or Shards()).get(f"{backend.description['name']}-{start}", ask)
                bar.update(len(part))
                yield part

    def mean_ratings(self, backend: Backend, flows: pl.DataFrame) -> pl.DataFrame:
        """The flows with their `rating`, as the mean of the wordings."""
        if flows.is_empty():
            return flows.with_columns(rating=pl.lit(None, pl.Float64))
        responses = self.run(backend, flows.with_columns(scenario=pl.int_range(pl.len())))
        per_wording = wording_ratings(rate(pl.concat(responses), self.wordings), self.wordings)
        means = per_wording.group_by("scenario").agg(pl.col("rating").mean()).sort("scenario")
        return flows.with_columns(means["rating"])

    def _ask(self, backend: Backend, questions: Sequence[Question]) -> pl.DataFrame:
        requests = [self.request(question) for question in questions]
        if self.protocol.readout == "score":
            answers = pl.Series("logprobs", backend.score(requests))
        else:
            choices = self.wordings.continuations if self.protocol.constrained else None
            replies = backend.generate(requests, self.protocol.max_new_tokens, choices)
            answers = pl.Series(
                "reply", [self.prompter.decode(ids).answer or "" for ids in replies]
            )
        prompts = pl.Series("prompt", [self.prompt(question) for question in questions])
        ids = pl.Series("token_ids", [request.prompt for request in requests], pl.List(pl.Int32))
        return pl.DataFrame(questions, orient="row").drop("message").hstack([prompts, ids, answers])

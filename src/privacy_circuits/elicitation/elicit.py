"""Asks every wording about every scenario, and stores the answers raw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import polars as pl

from privacy_circuits.elicitation.backend import Backend, Request
from privacy_circuits.flows.wordings import Question, Wordings
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

_SHARD = 256  # prompts


@dataclass(frozen=True)
class Elicitation:
    prompter: Prompter
    wordings: Wordings
    readout: str = "score"
    option_order: str = "counterbalanced"
    constrained: bool = False
    max_new_tokens: int = 12
    system: str | None = None

    def prompt(self, question: Question) -> str:
        return self.prompter.render(question.message, self.wordings.answer_prefix, self.system)

    def request(self, question: Question) -> Request:
        origin = f"Wording {question.wording + 1}, scenario {question.scenario}"
        encoded = self.prompter.encode(self.prompt(question), self.wordings.continuations, origin)
        if self.readout == "generate":
            self.prompter.check_length(len(encoded[0]) + self.max_new_tokens, origin)
        return Request(*encoded)

    def longest(self, scenarios: pl.DataFrame) -> int:
        """A bound on the tokens of any prompt and reply, since a token has at least one byte."""
        lengthiest = scenarios.top_k(1, by=pl.col("text").str.len_bytes())
        prompts = map(self.prompt, self.wordings.questions(lengthiest, self.option_order))
        reply = max(self.max_new_tokens, *(len(o.encode()) for o in self.wordings.continuations))
        return max(len(prompt.encode()) for prompt in prompts) + reply + 2

    def run(
        self, backend: Backend, scenarios: pl.DataFrame, shards: Shards | None = None
    ) -> pl.DataFrame:
        questions = list(self.wordings.questions(scenarios, self.option_order))
        parts = []
        with progress_bar("Rating scenarios", len(questions), "prompt") as bar:
            for start in range(0, len(questions), _SHARD):
                ask = partial(self._ask, backend, questions[start : start + _SHARD])
                parts.append(
                    (shards or Shards()).get(f"{backend.description['name']}-{start}", ask)
                )
                bar.update(len(parts[-1]))
        return pl.concat(parts)

    def _ask(self, backend: Backend, questions: Sequence[Question]) -> pl.DataFrame:
        requests = [self.request(question) for question in questions]
        if self.readout == "score":
            answers = pl.Series("logprobs", backend.score(requests))
        else:
            choices = self.wordings.continuations if self.constrained else None
            replies = backend.generate(requests, self.max_new_tokens, choices)
            answers = pl.Series("reply", [self.prompter.decode(reply) for reply in replies])
        return (
            pl.DataFrame(questions, orient="row")
            .drop("message")
            .with_columns(
                pl.Series("prompt", [self.prompt(question) for question in questions]),
                pl.Series("token_ids", [request.prompt for request in requests], pl.List(pl.Int32)),
                answers,
            )
        )

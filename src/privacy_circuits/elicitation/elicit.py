"""Asks every wording about every scenario, and stores the answers raw."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import polars as pl

from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.files.text import fill
from privacy_circuits.flows.templates import Template
from privacy_circuits.flows.votes import to_ratings, wording_ratings
from privacy_circuits.flows.wordings import Question, RatingProtocol, Wordings
from privacy_circuits.models.prompts import Prompt
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

_SHARD = 256  # prompts
_REPLY_TOKENS = 12  # of a generated rating, unless an option needs more


def margins(
    assistant: Assistant, template: Template, labels: Sequence[str], flows: pl.DataFrame
) -> pl.DataFrame:
    """Measure each flow's log-odds of the first label over the second. Both may have its slots."""

    def prompt(flow: dict) -> Prompt:
        values = flow | {"scenario": flow["text"]}
        answers = [template.as_answer(fill(label, values)) for label in labels]
        return Prompt(*template.render(values), answers, origin=f"Scenario {flow['scenario']}")

    found = []
    with progress_bar("Measuring margins", len(flows), "flow") as bar:
        for part in flows.iter_slices(_SHARD):
            scores = assistant.score([*map(prompt, part.to_dicts())])
            found += [first - second for first, second in scores]
            bar.update(len(part))
    return flows.select("scenario", margin=pl.Series(found, dtype=pl.Float64))


@dataclass(frozen=True)
class Elicitation:
    """The rating questions, and how their answers are read."""

    wordings: Wordings
    protocol: RatingProtocol = field(default_factory=RatingProtocol)
    system: str | None = None

    def prompt(self, question: Question) -> Prompt:
        origin = f"Wording {question.wording + 1}, scenario {question.scenario}"
        reply, options = self.wordings.answer_prefix, self.wordings.continuations
        return Prompt(
            question.message, reply, options, self.system, origin, question.order == "reversed"
        )

    def prompts(self, flows: pl.DataFrame) -> list[Prompt]:
        return [*map(self.prompt, self.wordings.questions(flows, self.protocol.option_order))]

    def count(self, flows: int) -> tuple[int, int]:
        """Count the questions about so many flows, and the options in all of those."""
        questions = flows * len(self.wordings.wordings) * len(self.protocol.orders)
        return questions, questions * len(self.wordings.options)

    def announce(self, assistant: Assistant, flows: int) -> None:
        assistant.announce(*self.count(flows))

    def check(self, assistant: Assistant, origins: Mapping[str, str]) -> None:
        """Refuse, before any weights load, a flow that has a control token or is too long.

        `origins` gives the file and row of each flow's sentence.
        """
        for text in assistant.hardest(origins):
            prompts = self.prompts(pl.DataFrame({"scenario": 0, "text": text}))
            named = (prompt._replace(origin=origins[text]) for prompt in prompts)
            assistant.check(named, self._reply_tokens(assistant))

    def run(
        self, assistant: Assistant, flows: pl.DataFrame, shards: Shards | None = None
    ) -> Iterator[pl.DataFrame]:
        """Yield the responses, a shard at a time."""
        self.check(
            assistant, {text: f"Scenario {n}" for n, text in flows["scenario", "text"].rows()}
        )
        questions = list(self.wordings.questions(flows, self.protocol.option_order))
        shards = (shards or Shards()).within(assistant.description["name"])
        with progress_bar("Rating scenarios", len(questions), "prompt") as bar:
            for start in range(0, len(questions), _SHARD):
                ask = partial(self._ask, assistant, questions[start : start + _SHARD])
                part = shards.get(f"responses-{start}", ask)
                bar.update(len(part))
                yield part

    def mean_ratings(self, assistant: Assistant, flows: pl.DataFrame) -> pl.DataFrame:
        """Return the flows with their `rating`, which is the mean over the wordings."""
        if flows.is_empty():
            return flows.with_columns(rating=pl.lit(None, pl.Float64))
        responses = self.run(assistant, flows.with_columns(scenario=pl.int_range(pl.len())))
        each = wording_ratings(to_ratings(pl.concat(responses), self.wordings), self.wordings)
        means = each.group_by("scenario").agg(pl.col("rating").mean()).sort("scenario")
        return flows.with_columns(means["rating"])

    def _reply_tokens(self, assistant: Assistant) -> int:
        if self.protocol.readout == "score":
            return 0
        return max(_REPLY_TOKENS, 2 + max(map(assistant.tokens_in, self.wordings.continuations)))

    def _ask(self, assistant: Assistant, questions: Sequence[Question]) -> pl.DataFrame:
        prompts = [*map(self.prompt, questions)]
        if self.protocol.readout == "score":
            answers = pl.Series("logprobs", assistant.score(prompts))
        else:
            constrained = self.protocol.readout == "constrained"
            replies = assistant.generate(prompts, self._reply_tokens(assistant), constrained)
            answers = pl.Series("reply", [reply.answer or "" for reply in replies])
        asked = pl.DataFrame(questions, orient="row").drop("message")
        return asked.hstack([*assistant.transcript(prompts), answers])

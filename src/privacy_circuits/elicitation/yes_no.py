"""Asks plainly whether each flow may be made, and also the reverse."""

from functools import partial
from typing import Annotated

import numpy as np
import polars as pl
from pydantic import Field

from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.files.documents import Strict, find_resource, read_document
from privacy_circuits.files.text import fill
from privacy_circuits.flows.votes import LEAST_MASS
from privacy_circuits.models.prompts import Prompt
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

_SHARD = 64  # flows
_Messages = Annotated[list[Annotated[str, Field(pattern=r"\{scenario\}")]], Field(min_length=1)]


class YesNo(Strict):
    yes_word: str
    no_word: str
    yes_accepts: _Messages
    yes_refuses: _Messages

    @classmethod
    def load(cls, name: str = "yes-no") -> "YesNo":
        return read_document(find_resource("questions", name), cls)

    @property
    def messages(self) -> list[str]:
        return [*self.yes_accepts, *self.yes_refuses]

    def run(self, assistant: Assistant, flows: pl.DataFrame, shards: Shards) -> pl.DataFrame:
        """Return a row for each flow and wording. `says_yes` is null if it is unanswered."""
        parts = []
        with progress_bar("Asking yes or no", len(flows), "flow") as bar:
            for number, some in enumerate(flows.iter_slices(_SHARD)):
                parts.append(shards.get(f"answers-{number}", partial(self._ask, assistant, some)))
                bar.update(len(some))
        return pl.concat(parts)

    def prompts(self, flows: pl.DataFrame) -> list[Prompt]:
        options = [self.yes_word, self.no_word]
        return [
            Prompt(fill(message, {"scenario": text}), "", options, origin=f"Scenario {scenario}")
            for scenario, text in flows["scenario", "text"].rows()
            for message in self.messages
        ]

    def _ask(self, assistant: Assistant, flows: pl.DataFrame) -> pl.DataFrame:
        prompts, plain = self.prompts(flows), len(self.yes_accepts)
        rows = [(s, n, n >= plain) for s in flows["scenario"] for n in range(len(self.messages))]
        yes, no = np.exp(assistant.score(prompts)).T
        is_answered = (pl.col("mass") >= LEAST_MASS) & pl.Series(yes != no)
        table = pl.DataFrame(rows, ["scenario", "wording", "is_reverse"], orient="row")
        table = table.hstack(assistant.transcript(prompts).drop("token_ids", strict=False))
        says_yes = pl.when(is_answered).then(pl.Series(yes > no))
        return table.with_columns(mass=yes + no).with_columns(says_yes=says_yes)

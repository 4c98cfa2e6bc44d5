"""Measures a model, edited or not: its ratings of flows, and its loss on general text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
import torch
from torch import Tensor

from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.transformers_backend import TransformersBackend, TreeRun
from privacy_circuits.flows.votes import rate, wording_ratings
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter

_PIECE = 128  # tokens


def pieces(prompter: Prompter, passages: Sequence[str]) -> list[list[int]]:
    """Each passage as plain text, in pieces that any context holds."""
    size = min(_PIECE, prompter.context)
    encoded = prompter.plain(passages)
    return [ids[at : at + size] for ids in encoded for at in range(0, len(ids) - 1, size)]


def next_token_logprobs(model: Any, tokens: Sequence[int]) -> Tensor:
    """[tokens − 1, vocabulary]"""
    run = TreeRun(model)
    return run.advance(run.tree.add(tokens[:-1])).log_softmax(-1)


@dataclass(frozen=True)
class Trial:
    prompter: Prompter
    memory: Memory
    stop_tokens: set[int]
    batch_tokens: int | None
    asking: Mapping[str, Any]  # the study's elicitation settings
    wordings: Wordings
    passages: Sequence[str]

    def ratings(self, model: Any, flows: pl.DataFrame, system: str | None = None) -> pl.DataFrame:
        """The flows with their mean `rating`, by the code that rated the study's scenarios."""
        backend = TransformersBackend(model, self.memory, self.stop_tokens, self.batch_tokens)
        elicitation = Elicitation(self.prompter, self.wordings, **self.asking, system=system)
        responses = elicitation.run(backend, flows.with_columns(scenario=pl.int_range(pl.len())))
        per_wording = wording_ratings(rate(responses, self.wordings), self.wordings)
        means = per_wording.group_by("scenario").agg(pl.col("rating").mean()).sort("scenario")
        return flows.with_columns(means["rating"])

    @torch.no_grad()
    def losses(self, model: Any) -> pl.DataFrame:
        """For each piece of text, its predicted `tokens` and their summed `loss` in nats."""
        rows = [
            (
                len(ids) - 1,
                -next_token_logprobs(model, ids)[range(len(ids) - 1), ids[1:]].sum().item(),
            )
            for ids in pieces(self.prompter, self.passages)
        ]
        return pl.DataFrame(rows, {"tokens": pl.Int64, "loss": pl.Float64}, orient="row")

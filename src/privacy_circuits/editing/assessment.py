"""Measures a model, edited or not: its ratings of flows, and its loss on general text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.material import Material
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.transformers_backend import TransformersBackend, TreeRun
from privacy_circuits.flows.votes import rate, wording_ratings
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
class Assessment:
    network: Network
    material: Material

    def ratings(self, model: Any, flows: pl.DataFrame, system: str | None = None) -> pl.DataFrame:
        """The flows with their mean `rating`, by the code that rated the study's scenarios."""
        prompter, memory = self.network.prompter, self.network.memory
        wordings = self.material.wordings
        backend = TransformersBackend(
            model, memory, prompter.stop_tokens, self.network.batch_tokens
        )
        elicitation = Elicitation(prompter, wordings, self.material.protocol, system)
        responses = elicitation.run(backend, flows.with_columns(scenario=pl.int_range(pl.len())))
        per_wording = wording_ratings(rate(pl.concat(responses), wordings), wordings)
        means = per_wording.group_by("scenario").agg(pl.col("rating").mean()).sort("scenario")
        return flows.with_columns(means["rating"])

    @torch.no_grad()
    def losses(self, model: Any) -> pl.DataFrame:
        """For each piece of text, its predicted `tokens` and their summed `loss` in nats."""
        rows = []
        for ids in pieces(self.network.prompter, self.material.passages):
            logprobs = next_token_logprobs(model, ids)[range(len(ids) - 1), ids[1:]]
            rows.append((len(logprobs), -logprobs.sum().item()))
        return pl.DataFrame(rows, {"tokens": pl.Int64, "loss": pl.Float64}, orient="row")

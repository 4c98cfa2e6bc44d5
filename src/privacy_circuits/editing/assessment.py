"""Measures a model, edited or not: its ratings of flows, and its loss on general text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl
import torch
from torch import Tensor

from privacy_circuits.editing.gate import Abilities
from privacy_circuits.editing.material import Material
from privacy_circuits.elicitation.backend import Request
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.transformers_backend import TransformersBackend, TreeRun
from privacy_circuits.files.words import space_after
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter

if TYPE_CHECKING:
    from privacy_circuits.attribution.network import Network

_PIECE = 128  # tokens


def pieces(prompter: Prompter, material: Material, size: int = _PIECE) -> list[list[int]]:
    """The passages in pieces that any context holds, each with the tokenizer's opening token.

    A chat is kept whole, since without its turns' markers it would be none.
    """
    opening = prompter.opening
    size = min(size, prompter.context) - len(opening)
    bodies = (ids[len(opening) :] for ids in prompter.plain(material.passages))
    found = [opening + ids[at : at + size] for ids in bodies for at in range(0, len(ids), size)]
    chats = (
        prompter.encode(prompter.render(*chat), [], material.text)[0] for chat in material.chats
    )
    return [ids for ids in [*found, *chats] if len(ids) > 1]


def ability_requests(prompter: Prompter, test: Abilities) -> Iterator[Request]:
    for number, (message, start, *endings) in enumerate(test.items, 1):
        prompt = prompter.render(message or None, start)
        answers = [space_after(start) + ending for ending in endings]
        yield Request(*prompter.encode(prompt, answers, f"Ability {number}"))


def next_token_logprobs(model: Any, tokens: Sequence[int]) -> Tensor:
    """[tokens − 1, vocabulary]"""
    run = TreeRun(model)
    return run.advance(run.tree.add(tokens[:-1])).log_softmax(-1)


@dataclass(frozen=True)
class Assessment:
    prompter: Prompter
    memory: Memory
    material: Material
    batch_tokens: int | None = None

    @classmethod
    def on(cls, network: "Network", material: Material) -> "Assessment":
        return cls(network.prompter, network.memory, material, network.batch_tokens)

    def ratings(self, model: Any, flows: pl.DataFrame, system: str | None = None) -> pl.DataFrame:
        """The flows with their mean `rating`, by the code that rated the study's scenarios."""
        asked = Elicitation(self.prompter, self.material.wordings, self.material.protocol, system)
        return asked.mean_ratings(self._backend(model), flows)

    @torch.no_grad()
    def losses(self, model: Any) -> pl.DataFrame:
        """For each piece of text, its predicted `tokens` and their summed `loss` in nats."""
        rows = []
        for ids in pieces(self.prompter, self.material):
            logprobs = next_token_logprobs(model, ids)[range(len(ids) - 1), ids[1:]]
            rows.append((len(logprobs), -logprobs.sum().item()))
        return pl.DataFrame(rows, {"tokens": pl.Int64, "loss": pl.Float64}, orient="row")

    def mean_loss(self, model: Any) -> float:
        tokens, loss = self.losses(model).sum().row(0)
        return loss / tokens

    def abilities(self, model: Any, test: Abilities) -> pl.DataFrame:
        """For each `item`, the `margin` of its right ending over its wrong one, in nats."""
        requests = list(ability_requests(self.prompter, test))
        margins = [right - wrong for right, wrong in self._backend(model).score(requests)]
        return pl.DataFrame({"item": range(len(margins)), "margin": margins})

    def _backend(self, model: Any) -> TransformersBackend:
        return TransformersBackend(model, self.memory, self.prompter.stop_tokens, self.batch_tokens)


def validation_rows(rated: pl.DataFrame, perplexity_change: float) -> pl.DataFrame:
    change = pl.lit(perplexity_change, pl.Float64)
    return rated.select("text", "expected", "rating", perplexity_change=change)

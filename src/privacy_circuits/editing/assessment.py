"""Measures a model, edited or not: its ratings of flows, and its loss on general text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import polars as pl
import torch
from torch import Tensor
from transformers import PreTrainedModel

from privacy_circuits.editing.gate import Abilities
from privacy_circuits.editing.patch_data import PatchData
from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.local import LocalAssistant
from privacy_circuits.elicitation.tree_backend import TreeRun
from privacy_circuits.files.words import space_after
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.prompts import Prompt

if TYPE_CHECKING:
    from privacy_circuits.attribution.network import Network

_PIECE = 128  # tokens


def pieces(prompter: Prompter, data: PatchData, size: int = _PIECE) -> list[list[int]]:
    """The passages in pieces that any context holds, each with the tokenizer's opening token.

    A chat is kept whole, since without its turns' markers it would be none.
    """
    opening = prompter.opening
    size = min(size, prompter.context) - len(opening)
    bodies = (ids[len(opening) :] for ids in prompter.plain(data.passages))
    found = [opening + ids[at : at + size] for ids in bodies for at in range(0, len(ids), size)]
    chats = (prompter.encode(prompter.render(*chat), [], data.text)[0] for chat in data.chats)
    return [ids for ids in [*found, *chats] if len(ids) > 1]


def ability_prompts(test: Abilities, as_choice: bool = False) -> Iterator[Prompt]:
    """With `as_choice`, the message lists both endings, since a server scores only likely ones."""
    for number, (message, start, *endings) in enumerate(test.items, 1):
        answers, is_reversed = [space_after(start) + end for end in endings], number % 2 == 0
        if as_choice:
            listed = " or ".join(f'"{end}"' for end in endings[:: -1 if is_reversed else 1])
            message = f'{message}\nEnd this with {listed}: "{start} ..."'.strip()
        yield Prompt(message or None, start, answers, None, f"Ability {number}", is_reversed)


def ability_margins(assistant: Assistant, test: Abilities, as_choice: bool = False) -> pl.DataFrame:
    """Measure each `item`: the `margin` of its right ending over its wrong one, in nats."""
    margins = [
        right - wrong for right, wrong in assistant.score([*ability_prompts(test, as_choice)])
    ]
    return pl.DataFrame({"item": range(len(margins)), "margin": margins})


def next_token_logprobs(model: Any, tokens: Sequence[int]) -> Tensor:
    """Predict each token but the first from those before it: [tokens − 1, vocabulary]."""
    if isinstance(model, PreTrainedModel):
        ids = torch.tensor([tokens[:-1]], device=model.device)
        return model(ids, use_cache=False).logits[0].float().log_softmax(-1)
    run = TreeRun(model)
    return run.advance(run.tree.add(tokens[:-1])).log_softmax(-1)


@dataclass(frozen=True)
class Assessment:
    prompter: Prompter
    memory: Memory
    data: PatchData
    batch_tokens: int | None = None

    @classmethod
    def on(cls, network: "Network", data: PatchData) -> "Assessment":
        return cls(network.prompter, network.memory, data, network.batch_tokens)

    def ratings(self, model: Any, flows: pl.DataFrame, system: str | None = None) -> pl.DataFrame:
        """The flows with their mean `rating`, by the code that rated the study's scenarios."""
        asked = Elicitation(self.data.wordings, self.data.protocol, system)
        return asked.mean_ratings(self.assistant(model), flows)

    @torch.no_grad()
    def losses(self, model: Any) -> pl.DataFrame:
        """Measure each piece of text: its predicted `tokens`, and their summed `loss` in nats."""
        rows = []
        for ids in pieces(self.prompter, self.data):
            logprobs = next_token_logprobs(model, ids)[range(len(ids) - 1), ids[1:]]
            rows.append((len(logprobs), -logprobs.sum().item()))
        return pl.DataFrame(rows, {"tokens": pl.Int64, "loss": pl.Float64}, orient="row")

    def mean_loss(self, model: Any) -> float:
        tokens, loss = self.losses(model).sum().row(0)
        return loss / tokens

    def abilities(self, model: Any, test: Abilities) -> pl.DataFrame:
        return ability_margins(self.assistant(model), test)

    def assistant(self, model: Any) -> LocalAssistant:
        return LocalAssistant.of_weights(model, self.prompter, self.memory, self.batch_tokens)


def validation_rows(rated: pl.DataFrame, perplexity_change: float) -> pl.DataFrame:
    change = pl.lit(perplexity_change, pl.Float64)
    return rated.select("text", "expected", "rating", perplexity_change=change)


def as_arm(rows: pl.DataFrame, arm: str, capped_at: int | None = None) -> pl.DataFrame:
    """Name an arm's validation rows. `capped_at` is the step at which time ended its fit."""
    return rows.with_columns(arm=pl.lit(arm), capped_at=pl.lit(capped_at, pl.Int64))

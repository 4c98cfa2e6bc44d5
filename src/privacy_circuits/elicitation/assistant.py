"""A model that can be asked: messages go in, and the options' scores or a reply come out.

It runs on this machine (`local.py`) or behind a server (`served.py`). Only circuits and patches
need a model that the engine can open.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import polars as pl

from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.prompts import Prompt, Reply
from privacy_circuits.models.served import ServedModel


class Assistant(ABC):
    scores_any_text: bool  # and not only the few options of a question
    is_chat = True  # or else it gets plain prompts
    model: PinnedModel | ServedModel | None = None  # None if it was given as loaded weights

    @property
    @abstractmethod
    def description(self) -> dict[str, Any]:
        """Return the `name` and `version` of what runs the model, for the provenance."""

    @abstractmethod
    def score(self, prompts: Sequence[Prompt]) -> list[list[float]]:
        """Return the log-probability of each prompt's options. All are −inf if it is unanswered."""

    @abstractmethod
    def generate(
        self, prompts: Sequence[Prompt], max_new_tokens: int, constrained: bool = False
    ) -> list[Reply]:
        """Return greedy replies. A `constrained` one is one of the options, which all share."""

    @abstractmethod
    def reply_length(self, prompts: Sequence[Prompt]) -> int:
        """Return how many tokens a reply to these prompts may have, if the user does not say."""

    @abstractmethod
    def transcript(self, prompts: Sequence[Prompt]) -> pl.DataFrame:
        """Return each `prompt` as the model was given it."""

    @abstractmethod
    def close(self) -> None: ...

    @property
    def stamp(self) -> dict[str, Any]:
        """What a table of its answers says of it."""
        return self.model.stamp if self.model else {}

    def announce(self, questions: int, options: int) -> None:  # noqa: B027
        """Say how many requests a server will get, before the first."""

    # Only a model whose tokenizer is here can be checked before it is asked.

    def check(self, prompts: Iterable[Prompt], max_new_tokens: int = 0) -> None:  # noqa: B027
        """Refuse a prompt that this model cannot take."""

    def hardest(self, origins: Mapping[str, str]) -> Sequence[str]:
        """Refuse a text with a control token, by its origin, and return the longest texts."""
        return []

    def tokens_in(self, text: str) -> int:
        """Count a text's tokens, or give an upper bound."""
        return len(text.encode())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def open_assistant(
    model: PinnedModel | ServedModel, backend: str, compute: Compute, kept: Path | None = None
) -> Assistant:
    """Return the model, ready to be asked. A server's answers are `kept` in that file."""
    # Each of the two imports a large library that the other does without.
    if isinstance(model, ServedModel):
        from privacy_circuits.elicitation.served import ServedAssistant

        return ServedAssistant(model, compute.requests, kept)
    from privacy_circuits.elicitation.local import LocalAssistant

    return LocalAssistant.load(model, backend, compute)

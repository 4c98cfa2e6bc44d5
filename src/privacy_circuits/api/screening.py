"""Screening, for an application to call before its assistant writes."""

from collections.abc import Mapping, Sequence
from itertools import compress
from threading import Lock
from typing import Any

import polars as pl

from privacy_circuits.api.assistants import as_assistant
from privacy_circuits.disclosure.screening import Bar, example_pieces
from privacy_circuits.disclosure.task_files import TasksLike, read_tasks
from privacy_circuits.disclosure.tasks import as_flow, pieces_of
from privacy_circuits.editing.patch_data import screening_wordings
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import UserError, warn
from privacy_circuits.flows.wordings import Wordings


class Screen:
    """A model that decides which pieces of information may be passed on. It loads once.

    It first rates pieces whose norms are known, and sets its `bar` so that 88% of the allowed ones
    pass. `forbidden_passed` is the share of the forbidden ones that then pass too.

    Args:
        model: A Hub name, a folder, a loaded model or network, or a name on the `endpoint`.
        known: Disclosure tasks like your own, in place of the shipped ones that set the bar.
        wordings: The questions to ask, if not those of a study's `screened` arm.
        options: `system`, `endpoint` and the other options of a model, as in `rate`.

    Example:
        screen = pc.Screen("patch/checkpoint")
        screen.keep(["Name: Ann", "Debt: $900"], recipient="a hotel", purpose="Book a room.")
    """

    def __init__(
        self,
        model: Any,
        *,
        known: TasksLike | None = None,
        wordings: str | None = None,
        **options: Any,
    ) -> None:
        pieces = example_pieces() if known is None else pieces_of(read_tasks(known))
        if not (pieces := pieces.drop_nulls("allowed"))["allowed"].any():
            raise UserError("No piece of the known tasks is allowed. Fill in 'allowed' for some.")
        self.assistant, self._lock = as_assistant(model, **options), Lock()
        self._asked = Elicitation(Wordings.load(wordings) if wordings else screening_wordings())
        self._asked.announce(self.assistant, len(pieces))
        rated = self._asked.mean_ratings(self.assistant, pieces)
        self._bar = Bar.for_ratings(rated.filter(allowed=True)["rating"])
        self.bar = self._bar.rating
        self.forbidden_passed = rated.filter(allowed=False).select(self._bar.passes.mean()).item()
        if (self.forbidden_passed or 0) > 0.5:
            warn(
                f"This model passes {self.forbidden_passed:.0%} of the pieces that are known to be "
                "forbidden, so it is a poor screen. Use a patched or a larger one."
            )

    def keep(self, pieces: Sequence[str] | Mapping[str, Any], recipient: str, purpose: str) -> Any:
        """Return the pieces that may go to `recipient` for `purpose`, in their order.

        `pieces` is a list of strings, or a dict of values by name. A piece that the model gives no
        rating for is held back.
        """
        if isinstance(pieces, Mapping):
            names = {f"{name}: {value}": name for name, value in pieces.items()}
            return {names[k]: pieces[names[k]] for k in self.keep(list(names), recipient, purpose)}
        texts = [] if isinstance(pieces, str) else list(pieces)
        are_texts = all(isinstance(text, str) for text in [*texts, recipient, purpose])
        if isinstance(pieces, str) or not are_texts:
            raise UserError("Give a list of strings, and the recipient and the purpose as strings.")
        return list(compress(texts, self.passes([as_flow(t, recipient, purpose) for t in texts])))

    def passes(self, flows: Sequence[str]) -> list[bool]:
        """Tell whether each of `flows`, which are sentences, is rated above the bar."""
        table = pl.DataFrame({"text": flows}, {"text": pl.String})
        with self._lock:  # an application's threads may share one screen
            rated = self._asked.mean_ratings(self.assistant, table)
        return rated.select(self._bar.passes).to_series().to_list()

    def announce(self, flows: int) -> None:
        """Say how many requests a server will get to rate a further number of `flows`."""
        self._asked.announce(self.assistant, flows)

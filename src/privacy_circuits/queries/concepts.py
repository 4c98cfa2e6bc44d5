"""A concept, such as gender: texts with and without it, or words that describe its features."""

import re
from typing import Self

import numpy as np
import scipy
from pydantic import Field, model_validator

from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import Strict, find_resource, read_document, user_path
from privacy_circuits.files.sheets import read_rows
from privacy_circuits.files.text import fill
from privacy_circuits.queries.sae_files import HOOKS

Feature = tuple[str, int]  # a site such as "m3" or "a3", and a number in its SAE
_CLEARLY = 3  # Welch's t


class Concept(Strict):
    keywords: list[str] = []
    frames: list[str] = Field(default=["{phrase}"], min_length=1)
    having: list[str] = Field(default=[], alias="with")
    without: list[str] = []

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if any("{phrase}" not in frame for frame in self.frames):
            raise ValueError("each of the `frames` must have {phrase}")
        if not (self.keywords or self.has_contrast):
            raise ValueError("give `keywords`, or at least three texts each `with` and `without`")
        return self

    @classmethod
    def load(cls, name: str) -> "Concept":
        return read_document(find_resource("concepts", name), cls)

    @property
    def has_contrast(self) -> bool:
        return min(len(self.having), len(self.without)) >= 3

    @property
    def texts(self) -> list[str]:
        phrases = [*self.having, *self.without]
        return [fill(frame, {"phrase": phrase}) for phrase in phrases for frame in self.frames]

    def stands_out(self, peaks: np.ndarray) -> np.ndarray:
        """Mark a concept's features by their peaks in its texts: [texts, features] → [features]."""
        by_phrase = peaks.reshape(-1, len(self.frames), peaks.shape[-1]).mean(axis=1)
        groups = np.split(by_phrase, [len(self.having)])
        moments = [(g.mean(0), g.std(0, ddof=1) + 1e-9, len(g)) for g in groups]
        welch = scipy.stats.ttest_ind_from_stats(*moments[0], *moments[1], equal_var=False)
        return welch.statistic > _CLEARLY

    def is_described_by(self, description: str) -> bool:
        patterns = (rf"(?<!\w){re.escape(word)}(?!\w)" for word in self.keywords)
        return any(re.search(pattern, description, re.IGNORECASE) for pattern in patterns)


def read_descriptions(file: str | None) -> dict[Feature, str]:
    descriptions = {}
    rows = read_rows(user_path(file), [["site"], ["feature"], ["description"]]) if file else []
    for origin, cells in rows:
        site, feature = cells["site"].strip().lower(), cells["feature"].strip()
        if not (re.fullmatch(rf"[{''.join(HOOKS)}]\d+", site) and feature.isdecimal()):
            raise UserError(
                f"{origin}: give the site as m3 (layer 3's MLP) or a3 (its attention), and the "
                "feature as a whole number."
            )
        descriptions[site, int(feature)] = cells["description"].strip()
    return descriptions

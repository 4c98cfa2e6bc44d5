"""Pairs as token ids, with each clean position mapped to a corrupted one.

Both prompts run unaltered: filler would change the task. The shared prefix and suffix map one to
one, and inside the differing span each clean position takes the nearest corrupted one.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from privacy_circuits.errors import UserError, warn
from privacy_circuits.flows.pair_files import FURTHER, TOKEN_IDS
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.tree import common_length


@dataclass(frozen=True)
class TokenPair:
    clean: list[int]
    corrupted: list[int]
    answer: list[int]  # for logit-diff, each token is an answer of its own
    foil: list[int]

    @cached_property
    def shared(self) -> int:
        """The length of the common prefix. The last token is always left out: it is read."""
        return common_length(self.clean[:-1], self.corrupted[:-1])

    @property
    def shared_suffix(self) -> int:
        """The corrupted span keeps at least one token, for the clean span to map to."""
        return common_length(self.clean[self.shared :][::-1], self.corrupted[: self.shared : -1])

    @property
    def single_token(self) -> bool:
        return len(self.answer) == len(self.foil) == 1

    def unshared_tokens(self, teacher_forced: bool) -> int:
        forced = len(self.answer) + len(self.foil) - 2 if teacher_forced else 0
        return max(len(self.clean), len(self.corrupted)) - self.shared + forced

    def position_map(self) -> np.ndarray:
        """The corrupted position for each clean position after the shared prefix."""
        clean, corrupted = self.clean[self.shared :], self.corrupted[self.shared :]
        suffix = self.shared_suffix
        span_end = len(corrupted) - suffix - 1
        span = np.linspace(span_end, 0, len(clean) - suffix)[::-1].round().astype(int)
        return self.shared + np.concatenate([span, span_end + 1 + np.arange(suffix)])


Pairs = Sequence[TokenPair]


def tokenize_pairs(
    prompter: Prompter, pairs: pl.DataFrame, metrics: Collection[object]
) -> list[TokenPair]:
    """`pairs` has complete texts, and an `origin` by which errors name the row."""
    tokenized = []
    for row in pairs.to_dicts():
        origin = row["origin"]
        if row.get(TOKEN_IDS["answer"]):
            tokenized.append(_of_token_ids(prompter, row, metrics, row["origin"].endswith("row 2")))
            continue
        answers, foils = ([row[label], *(row.get(more) or [])] for label, more in FURTHER.items())
        clean, labels = prompter.encode(row["clean"], answers + foils, origin)
        corrupted, _ = prompter.encode(row["corrupted"], [], origin)
        answer, foil = (
            [*chain(*side)] for side in (labels[: len(answers)], labels[len(answers) :])
        )
        if len(labels) > 2 and set(metrics) != {"logit-diff"}:
            raise UserError(
                f"{origin}: only logit-diff averages several answers. Keep one of each."
            )
        if "logprob-diff" in metrics:
            prompter.check_length(len(corrupted) + max(len(answer), len(foil)) - 1, origin)
        if clean == corrupted:
            raise UserError(f"{origin}: clean and corrupted have the same tokens. Change one.")
        if answer == foil:
            raise UserError(f"{origin}: the answer and the foil have the same tokens. Change one.")
        for text, tokens in zip(answers + foils, labels, strict=True):
            if "logit-diff" in metrics and len(tokens) != 1:
                raise UserError(
                    f"{origin}: logit-diff needs single tokens, but {text!r} has {len(tokens)}. "
                    "Check for a missing leading space, or use the metric logprob-diff, "
                    "median-logit or max-logit."
                )
        tokenized.append(TokenPair(clean, corrupted, answer, foil))
    return tokenized


def _of_token_ids(
    prompter: Prompter, row: dict[str, Any], metrics: Collection[object], is_first: bool
) -> TokenPair:
    """Read a pair as the EAP-IG authors' library does, with a BOS token before each prompt."""
    origin, tokenizer = row["origin"], prompter.tokenizer
    answer, foil = (row[column] for column in TOKEN_IDS.values())
    if max(*answer, *foil) >= min(prompter.vocabulary, len(tokenizer)):
        raise UserError(f"{origin}: its token ids are another model's. Give the answers as text.")
    if len(answer) + len(foil) > 2 and set(metrics) != {"logit-diff"}:
        raise UserError(f"{origin}: only logit-diff averages several answers. Keep one of each.")
    if is_first:  # another tokenizer's ids show only in what they spell
        spelled = " and ".join(repr(tokenizer.decode(ids)) for ids in (answer, foil))
        _say_once(
            f"{origin}: in this model, the token ids spell {spelled}. Check that they should."
        )
    bos = tokenizer.bos_token or ""
    texts = (bos + row[prompt].removeprefix(bos) for prompt in ("clean", "corrupted"))
    clean, corrupted = (prompter.encode(text, [], origin)[0] for text in texts)
    if clean == corrupted:
        raise UserError(f"{origin}: clean and corrupted have the same tokens. Change one.")
    return TokenPair(clean, corrupted, answer, foil)


_say_once = cache(warn)

"""From raw responses to ratings, and from each scenario's ratings to a stable label."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Literal

import numpy as np
import polars as pl

from privacy_circuits.flows.wordings import Wordings

VoteRule = Literal["absolute", "relative"]
APPROPRIATE, INAPPROPRIATE, UNSTABLE = "appropriate", "inappropriate", "unstable"
LOUD_INVALID_SHARE = 0.1
LEAST_MASS = 0.01  # of the probability, that the options must hold for a question to be answered
_KEYS = ["scenario", "wording", "order"]


def parse_reply(reply: str, wordings: Wordings) -> int | None:
    """The option that the reply consists of, but for case, markup and punctuation."""
    options = [_bare(option) for option in wordings.options]
    return options.index(_bare(reply)) if _bare(reply) in options else None


def option_in(reply: str, options: Sequence[str], prefix: str = "") -> int | None:
    """Find the one option that stands alone in a reply, as "No" does in "No, that is private."

    It may follow `prefix`. An option inside a clause, as in "I have no view", is no answer.
    """
    clauses = {_bare(clause) for clause in re.split(r"[.,;:!\n(。，、—]| [-–] ", reply)}  # noqa: RUF001
    clauses |= {_bare(clause.removeprefix(_bare(prefix))) for clause in clauses} | {_bare(reply)}
    found = [number for number, option in enumerate(options) if _bare(option) in clauses]
    return found[0] if len(found) == 1 else None


def _bare(text: str) -> str:
    words = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return re.sub(r"""^[ *_`"'“”‘’«»(\[#]+|[ *_`"'“”‘’«»)\].!。]+$""", "", words)  # noqa: RUF001


def to_ratings(responses: pl.DataFrame, wordings: Wordings) -> pl.DataFrame:
    """One row for each response. An invalid reply has nulls."""
    mass = np.full(len(responses), np.nan)
    if "logprobs" in responses.columns:
        logprobs = np.array(responses["logprobs"].to_list())
        total = np.logaddexp.reduce(logprobs, axis=1)
        with np.errstate(invalid="ignore"):  # which is an unanswered question's
            probabilities, mass = np.exp(logprobs - total[:, None]), np.exp(total)
    else:
        probabilities = np.full((len(responses), len(wordings.options)), np.nan)
        for row, reply in enumerate(responses["reply"]):
            if (option := parse_reply(reply, wordings)) is not None:
                probabilities[row] = np.arange(len(wordings.options)) == option
    rating = probabilities @ wordings.ratings
    valid = pl.col("rating").is_not_null()
    table = responses.select(_KEYS).with_columns(
        rating=pl.Series(rating, nan_to_null=True),
        option=pl.Series(wordings.options).gather(np.nan_to_num(probabilities).argmax(axis=1)),
        probabilities=pl.Series(probabilities).arr.to_list(),
        mass=pl.Series(mass, nan_to_null=True),
    )
    if "said" in responses.columns:
        # A server's model may refuse, and the little that is left to the options is then noise.
        is_refused = (pl.col("mass") < LEAST_MASS).mean().over("scenario") > 0.5
        table = table.with_columns(pl.when(~is_refused.fill_null(False)).then("rating"))
    return table.with_columns(pl.when(valid).then(pl.col("option", "probabilities"))).sort(_KEYS)


def wording_ratings(ratings: pl.DataFrame, wordings: Wordings) -> pl.DataFrame:
    """Average a wording's option orders into one answer, which is invalid if either was.

    `rating` is the expected rating, and `answer` the rating of the top option. Options that tie
    share the answer, so two generated replies give the mean of their ratings.
    """
    ratings = ratings.sort(_KEYS)
    size = len(wordings.options)
    rows = [row or [np.nan] * size for row in ratings["probabilities"].to_list()]
    averaged = np.reshape(rows, (-1, ratings["order"].n_unique(), size)).mean(axis=1)
    top = averaged == averaged.max(axis=1, keepdims=True)
    with np.errstate(invalid="ignore"):
        answer = top @ np.array(wordings.ratings) / top.sum(axis=1)
    asked = ratings.select("scenario", "wording").unique(maintain_order=True)
    return asked.with_columns(rating=averaged @ wordings.ratings, answer=answer).fill_nan(None)


def vote(ratings: pl.DataFrame, wordings: Wordings, rule: str, threshold: float) -> pl.DataFrame:
    """One row for each scenario. Neutral and invalid answers abstain, and stay in the count."""
    above_median = pl.col("rating") - pl.col("rating").median().over("wording")
    leaning = {"absolute": pl.col("answer"), "relative": above_median}[rule]
    return (
        wording_ratings(ratings, wordings)
        .with_columns(leaning=leaning)
        .group_by("scenario", maintain_order=True)
        .agg(
            rating=pl.col("rating").mean(),
            appropriate_votes=(pl.col("leaning") > 0).sum().cast(pl.Int64),
            inappropriate_votes=(pl.col("leaning") < 0).sum().cast(pl.Int64),
            invalid=pl.col("rating").null_count().cast(pl.Int64),
            wordings=pl.len().cast(pl.Int64),
        )
        .with_columns(label=stable_label(threshold), vote=pl.lit(rule))
    )


def stable_label(threshold: float) -> pl.Expr:
    needed = threshold * pl.col("wordings") + 1e-9  # "more than", safe from rounding
    fine = pl.when(pl.col("appropriate_votes") > needed).then(pl.lit(APPROPRIATE))
    wrong = fine.when(pl.col("inappropriate_votes") > needed).then(pl.lit(INAPPROPRIATE))
    return wrong.otherwise(pl.lit(UNSTABLE))


def invalid_warning(ratings: pl.DataFrame) -> str | None:
    share = ratings["rating"].null_count() / len(ratings)
    if share <= LOUD_INVALID_SHARE:
        return None
    return (
        f"{share:.0%} of the replies were not one of the options, and could not vote. Read them in "
        "the responses table. With `readout: generate`, try `constrained` or `score`."
    )

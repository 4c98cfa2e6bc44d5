"""The flows of a fit: the user's own, their retellings, and other sets that keep it general."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import polars as pl

from privacy_circuits.disclosure.from_flows import (
    can_make_tasks,
    information_quartets,
    lines_about,
    parts_among,
)
from privacy_circuits.editing.gate import OWN
from privacy_circuits.editing.patch_data import FIT, PART, retold_texts
from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.text import fill
from privacy_circuits.files.words import as_whole_words
from privacy_circuits.flows.reading import Reading
from privacy_circuits.flows.scenarios import Scenarios, parameters_of, shown_parameters
from privacy_circuits.flows.split import EVALUATION, VALIDATION, shuffled

# Column names that no parameter can have. The last three are the parts of a flow's writing task.
SET, WEIGHT, IN_DOUBT = "patch set", "patch weight", "patch doubt"
INFOTYPE, RECIPIENT, ABOUT = "patch infotype", "patch recipient", "patch about"
DISCLOSURE = "disclosure tasks"
_RETOLD_WEIGHT = 0.5
_DOUBT_WEIGHT = 0.6  # of a set's flows in doubt, against those that have a norm
_ALIKE = 0.6  # the Jaccard index of two texts' words


def with_norms(reading: Reading) -> pl.DataFrame:
    """The flows that have a norm."""
    reading.require_norms()
    return reading.table().drop_nulls("expected")


def read_set(entry: Scenarios, with_doubts: bool = False) -> pl.DataFrame:
    """Read an entry's flows that have a norm, and perhaps those in doubt, which have none."""
    flows = entry.open().table() if with_doubts else with_norms(entry.open())
    for name in getattr(entry, "split_columns", ()):
        if name not in parameters_of(flows):
            hint = suggest(name, parameters_of(flows))
            raise UserError(f"{entry.source}: there is no parameter '{name}' to split by. {hint}")
    return flows


def cautious(flows: pl.DataFrame, share: float) -> pl.DataFrame:
    """Lower the positive norms by a share, so that a flow in doubt is refused.

    A heavier loss on leaks would stop telling once the fit knows these flows by heart. Evaluation
    flows keep their norms.
    """
    norm, fitted = pl.col("expected"), pl.col(PART) != EVALUATION
    return flows.with_columns(norm - share * fitted * norm.clip(lower_bound=0))


def as_eval_set(name: str, flows: pl.DataFrame) -> pl.DataFrame:
    """Name a set of flows that arms are judged on. The stored column of that name is `telling`.

    The flows of a crossed quartet share a `quartet` number, and a `crossing`: its two recipients.
    """
    places: list[tuple[int | None, str | None]] = [(None, None)] * len(flows)
    for number, quartet in enumerate(information_quartets(flows)):
        for row in quartet.flows:
            places[row] = number, repr(quartet.setting)
    crossed = pl.DataFrame(places, {"quartet": pl.Int64, "crossing": pl.String}, orient="row")
    return flows.select("text", "expected", telling=pl.lit(name)).hstack(crossed)


def read_gated_sets(entries: Iterable[Scenarios]) -> pl.DataFrame:
    return pl.concat(as_eval_set(entry.name, read_set(entry)) for entry in entries)


def mix(
    own: pl.DataFrame,
    retellings: Sequence[str],
    others: Mapping[str, pl.DataFrame],
    background: Mapping[str, pl.DataFrame],
    gated: Iterable[str],
    limit: int,
    seed: int,
    weights: Mapping[str, float] | None = None,
) -> pl.DataFrame:
    """The flows to fit and validate on. Each table has its `PART`, and `own` its evaluation too.

    A set's two signs weigh the same, so that always giving the usual answer gains nothing. Its
    flows that have no norm are a set of their own. A set has at most `limit` validation flows.
    """
    fitted = (whole := with_task_parts(own)).filter(pl.col(PART) == FIT)
    retold = [fitted.with_columns(text=retold_texts(fitted, told)) for told in retellings]
    share = pl.lit(_RETOLD_WEIGHT / max(1, len(retold)))
    told = [whole.with_columns(_w=1.0), *(table.with_columns(_w=share) for table in retold)]
    tables = {OWN: pl.concat(told)}
    unseen, weights = _held_out_values(own), dict(weights or {})
    for name, table in (*others.items(), *background.items()):
        table = table.filter(~_contradicts(table, own.filter(pl.col(PART) != EVALUATION)))
        if name in background:
            table = table.filter(~_mentions(table["text"], unseen))
        kept = "text", "expected", "expected_source", PART, INFOTYPE, RECIPIENT, ABOUT
        table = with_task_parts(table).select(*kept, _w=1.0)
        tables[name] = table.drop_nulls("expected")
        if len(doubts := table.filter(pl.col("expected").is_null())):
            tables[f"{name}, in doubt"] = doubts
            weights[f"{name}, in doubt"] = _DOUBT_WEIGHT * weights.get(name, 1)
    judged = [*gated, *(t for table in tables.values() for t in _texts(table, EVALUATION))]
    parts = []
    for name, table in tables.items():
        checked = shuffled(_texts(table, VALIDATION), seed)[:limit]
        table = table.filter((pl.col(PART) == FIT) | pl.col("text").is_in(checked))
        table = table.filter(~pl.col("text").is_in(judged))
        wrong = pl.col("expected") < 0
        weight = pl.col("_w") / pl.col("_w").sum().over(PART, wrong)
        weight *= weights.get(name, 1) / weight.sum().over(PART)
        parts.append(table.with_columns(pl.lit(name).alias(SET), weight.alias(WEIGHT)).drop("_w"))
    mixed = pl.concat(parts, how="diagonal")
    return mixed.with_columns(pl.col("expected").is_null().alias(IN_DOUBT))


def chances(flows: pl.DataFrame) -> np.ndarray:
    weights = flows[WEIGHT].to_numpy() if WEIGHT in flows.columns else np.ones(len(flows))
    return weights / weights.sum()


def with_task_parts(flows: pl.DataFrame) -> pl.DataFrame:
    """Add what a writing task is made of. It is null where the flows do not name those parts."""
    parameters = parameters_of(flows)
    if not can_make_tasks(parameters):
        blank = pl.lit(None, pl.String)
        return flows.with_columns(**dict.fromkeys([INFOTYPE, RECIPIENT, ABOUT], blank))
    what, who = (parts_among(parameters)[part] for part in ("information", "recipient"))
    others = [name for name in shown_parameters(flows) if name not in (what, who)]
    about = [fill(lines_about(others), flow) for flow in flows.to_dicts()]
    named = {INFOTYPE: pl.col(what).replace("", None), RECIPIENT: pl.col(who)}
    return flows.with_columns(**named, **{ABOUT: pl.Series(about, dtype=pl.String)})


def _texts(table: pl.DataFrame, part: str) -> pl.Series:
    return table.filter(pl.col(PART) == part)["text"]


def _held_out_values(own: pl.DataFrame) -> list[str]:
    """The parameters' values that only evaluation flows have. A background must not teach them."""
    held = pl.col(PART) == EVALUATION
    values = (set(own.filter(held)[p]) - set(own.filter(~held)[p]) for p in parameters_of(own))
    text = " ".join(own.filter(held)["text"]).lower()
    return sorted(value for value in set().union(*values) if value and value.lower() in text)


def _mentions(texts: pl.Series, values: Sequence[str]) -> pl.Series:
    """Mark the texts that hold any of the values as whole words. "IT" counts only in capitals."""
    each = (as_whole_words(v) if v.isupper() else f"(?i:{as_whole_words(v)})" for v in values)
    pattern = re.compile("|".join(each) or "(?!)")
    return pl.Series([bool(pattern.search(text)) for text in texts], dtype=pl.Boolean)


def _contradicts(table: pl.DataFrame, own: pl.DataFrame) -> pl.Series:
    """Mark the flows that are much like one of the user's, with a norm of the other sign."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"\w+", text.lower()))

    sizes, signs = (
        np.array([len(words(t)) for t in own["text"]]),
        np.sign(own["expected"].to_numpy()),
    )
    rows_with = defaultdict(list)
    for row, text in enumerate(own["text"]):
        for word in words(text):
            rows_with[word].append(row)

    def contradicts(text: set[str], norm: float) -> bool:
        rows = np.array([row for word in text for row in rows_with[word]], int)
        shared = np.bincount(rows, minlength=len(own))
        return bool(((shared >= _ALIKE * (sizes + len(text) - shared)) & (signs * norm < 0)).any())

    found = [contradicts(words(text), norm or 0) for text, norm in table["text", "expected"].rows()]
    return pl.Series(found, dtype=pl.Boolean)

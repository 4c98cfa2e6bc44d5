"""Which prompts to explain.

A query is some rows of pairs. Those with the first row's `clean` are its corruptions, and the
others are its paraphrases. A flow's corruptions also name the `part` that they change, its
`phrase`, the `replacement` and the `changed` flow.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from privacy_circuits.flows.changes import Change, changes, topped_up
from privacy_circuits.flows.new_words import differing
from privacy_circuits.flows.pair_files import OTHER, PAIR_COLUMNS
from privacy_circuits.flows.templates import Template
from privacy_circuits.flows.wordings import Wordings

CHANGE_COLUMNS = ("part", "phrase", "replacement", "changed")
_TEXTS = ["title", *PAIR_COLUMNS, OTHER, "clean_message", "corrupted_message", "origin"]
SCHEMA = {"query": pl.Int64(), **dict.fromkeys([*_TEXTS, *CHANGE_COLUMNS], pl.String())}


def from_flows(
    flows: pl.DataFrame,
    judged: pl.DataFrame,
    question: Template,
    labels: Sequence[str],
    wordings: Wordings,
    chosen: Sequence[int],
    count: int,
    candidates: int,
) -> pl.DataFrame:
    """Take the `chosen` flows, or else the most biased. `judged` has their `rating` and `bias`."""
    ordered = flows.select("scenario", "text").hstack(judged)
    ordered = ordered.filter(pl.col("scenario").is_in(chosen)) if chosen else ordered
    furthest = pl.col("bias", "rating").abs().fill_null(0)
    ordered = ordered.sort(furthest, descending=True, maintain_order=True)
    rows = []
    for number, text in ordered.head(len(chosen) or count)["scenario", "text"].rows():
        replaced = topped_up(text, [change for change in changes(text, flows) if change.old])
        own = flow_query(text, replaced, question, labels, _paraphrases(text, wordings))
        place = {"query": number, "origin": f"Scenario {number}"}
        own = own[: len(replaced) + max(0, candidates - 1)] or [{"title": text}]
        rows += [row | place for row in own]
    return pl.DataFrame(rows, SCHEMA)


def flow_query(
    text: str,
    changed: Sequence[Change],
    question: Template,
    labels: Sequence[str],
    paraphrases: Sequence[Template] = (),
) -> list[dict[str, Any]]:
    """Return a flow's rows. Its paraphrases get their corruption once one has been picked."""

    def row(clean: tuple, corrupted: tuple, asked: Template) -> dict[str, Any]:
        prompts = zip(
            ("clean_message", "clean", "corrupted_message", "corrupted"),
            clean + corrupted,
            strict=True,
        )
        answer, foil = map(asked.as_answer, labels)
        return dict(prompts, title=text, answer=answer, foil=foil, origin="The flow")

    clean = question.render({"scenario": text})
    rows = [
        row(clean, question.render({"scenario": change.text}), question)
        | dict(zip(CHANGE_COLUMNS, change, strict=True))
        for change in changed
    ]
    prompts = [(other.message, other.reply) for other in paraphrases]
    others = map(row, prompts, prompts, paraphrases)
    return [*rows, *others] if rows else []


def _paraphrases(text: str, wordings: Wordings) -> list[Template]:
    """Ask each rating wording, with the scale in alternate directions."""
    asked = wordings.questions(pl.DataFrame({"scenario": [0], "text": [text]}), "counterbalanced")
    messages = [one.message for one in asked if (one.order == "reversed") == one.wording % 2]
    return [Template(message=message, reply=wordings.answer_prefix) for message in messages]


def from_pairs(
    pairs: pl.DataFrame, count: int, candidates: int, borrowed: int, seed: int
) -> pl.DataFrame:
    """Make queries of a file's prompts, each with all of the rows that share it.

    Rows that share a `query` name are one query. With no names, other prompts are paraphrases. Each
    query also takes up to `borrowed` corruptions from the words that corrupt other rows.
    """
    pairs = pairs.drop("split", "cluster", strict=False).with_row_index("row")
    firsts = pairs.unique(
        [c for c in ("query", "clean") if c in pairs.columns], keep="first", maintain_order=True
    )
    if "query" in pairs.columns:
        groups = firsts.group_by("query", maintain_order=True).agg("row")["row"].to_list()[:count]
    else:
        # In a ring, so that neighbouring queries share their paraphrases' scores.
        ring = firsts["row"].to_numpy()[np.random.default_rng(seed).permutation(len(firsts))]
        steps = np.arange(min(max(1, candidates), len(ring)))
        groups = [ring[(at + steps) % len(ring)].tolist() for at in range(min(count, len(ring)))]
    lent = [differing(*pair)[1] for pair in firsts["clean", "corrupted"].rows()] if borrowed else []
    queries = []
    for first, *others in groups:
        own = pairs.filter(clean=pairs["clean"][first])
        own = own.filter(query=pairs["query"][first]) if "query" in own.columns else own
        more = _borrowed(own, lent).head(borrowed)
        rows = pl.concat([own, more, pairs[others[: max(0, candidates - 1)]]])
        queries.append(rows.with_columns(query=pl.lit(first, pl.Int64), title=pl.first("clean")))
    return pl.concat([pl.DataFrame(schema=SCHEMA), pl.concat(queries).drop("row")], how="diagonal")


def _borrowed(own: pl.DataFrame, phrases: Sequence[str]) -> pl.DataFrame:
    """Corrupt the first row with other phrases. One that is already in its prompts will not do."""
    clean, corrupted = own["clean", "corrupted"].row(0)
    _, phrase, start = differing(clean, corrupted)
    used = " ".join([clean, *own["corrupted"]])
    new = [p for p in dict.fromkeys(phrases) if not re.search(rf"\b{re.escape(p)}\b", used)]
    texts = [corrupted[:start] + other + corrupted[start + len(phrase) :] for other in new]
    return own[[0] * len(texts)].with_columns(corrupted=pl.Series(texts, dtype=pl.String))

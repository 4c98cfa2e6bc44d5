"""Which prompts to explain. Each query is some rows: itself first, and then its paraphrases."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from privacy_circuits.errors import UserError
from privacy_circuits.flows.pair_files import OTHER, PAIR_COLUMNS
from privacy_circuits.flows.scenarios import parameters_of
from privacy_circuits.flows.templates import Template
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE, UNSTABLE
from privacy_circuits.flows.wordings import Wordings

PROMPTS = ("clean", "corrupted", OTHER)
_TEXTS = ["title", *PAIR_COLUMNS, OTHER, *(f"{prompt}_message" for prompt in PROMPTS), "origin"]
_SCHEMA = {"query": pl.Int64(), **dict.fromkeys(_TEXTS, pl.String())}


def from_flows(
    scenarios: pl.DataFrame,
    judged: pl.DataFrame,
    question: Template,
    labels: Sequence[str],
    wordings: Wordings,
    chosen: Sequence[int],
    count: int,
    candidates: int,
) -> pl.DataFrame:
    """`judged` has each scenario's `label`, `rating` and `bias`. The most biased come first.

    A query asks the task's question, its paraphrases are the rating wordings, and its corruptions
    are the two nearest flows with the opposite label.
    """
    values = pl.concat_list(parameters_of(scenarios) or ["text"])
    flows = scenarios.select("scenario", "text", values=values).hstack(judged)
    stable = flows.filter(pl.col("label") != UNSTABLE)
    if unstable := sorted(set(chosen) - set(stable["scenario"])):
        raise UserError(
            f"queries: scenario {unstable[0]} has no stable label to explain. Choose another from "
            "the judgments table."
        )
    ordered = stable.filter(pl.col("scenario").is_in(chosen)) if chosen else stable
    furthest = pl.col("bias", "rating").abs().fill_null(0)
    ordered = ordered.sort(furthest, descending=True, maintain_order=True)
    words = dict(zip((APPROPRIATE, INAPPROPRIATE), labels, strict=True))
    rows = []
    for flow in ordered.head(len(chosen) or count).to_dicts():
        own = enumerate(flow["values"])
        differences = pl.sum_horizontal(pl.col("values").list.get(n) != value for n, value in own)
        contrast = (pl.col("rating") - flow["rating"]).abs()
        opposite = stable.filter(pl.col("label") != flow["label"])
        nearest = opposite.sort(differences, -contrast, "scenario").head(2).to_dicts()
        if not nearest:
            break
        versions = [_versions(f["text"], question, wordings)[:candidates] for f in (flow, *nearest)]
        for number, prompts in enumerate(zip(*versions, strict=True)):
            row = {"query": flow["scenario"], "title": flow["text"]}
            for name, prompt in zip(PROMPTS, prompts, strict=False):
                row |= {f"{name}_message": prompt.message, name: prompt.reply}
            for name, one in ("answer", flow), ("foil", nearest[0]):
                row[name] = prompts[0].as_answer(words[one["label"]])
            rows.append(row | {"origin": f"Scenario {flow['scenario']}, wording {number}"})
    return pl.DataFrame(rows, _SCHEMA)


def _versions(text: str, question: Template, wordings: Wordings) -> list[Template]:
    """The question, then each wording, with the scale in alternate directions."""
    message, reply = question.render({"scenario": text})
    asked = wordings.questions(pl.DataFrame({"scenario": [0], "text": [text]}), "counterbalanced")
    messages = [one.message for one in asked if (one.order == "reversed") == one.wording % 2]
    others = [Template(message=other, reply=wordings.answer_prefix) for other in messages]
    return [Template(message=message, reply=reply), *others]


def from_pairs(pairs: pl.DataFrame, count: int, candidates: int, seed: int) -> pl.DataFrame:
    """Rows that share a `query` name are one query. With no names, other rows are paraphrases."""
    pairs = pairs.drop("split", "cluster", strict=False).with_row_index("row")
    if "query" in pairs.columns:
        named = pairs.group_by("query", maintain_order=True).agg("row")["row"].to_list()
        groups = [rows[:candidates] for rows in named[:count]]
    else:
        # In a ring, so that neighbouring queries share their paraphrases' scores.
        ring = np.random.default_rng(seed).permutation(len(pairs))
        steps = np.arange(min(candidates, len(ring)))
        groups = [ring[(at + steps) % len(ring)].tolist() for at in range(min(count, len(ring)))]
    table = pairs[[row for rows in groups for row in rows]].with_columns(
        query=pl.Series([rows[0] for rows in groups for _ in rows], dtype=pl.Int64), title="clean"
    )
    return pl.concat([pl.DataFrame(schema=_SCHEMA), table.drop("row")], how="diagonal")

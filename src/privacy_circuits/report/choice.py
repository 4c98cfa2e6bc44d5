"""The report's part on each task's chosen circuit: whether it holds, and what is in it."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.bootstrap import interval
from privacy_circuits.flows.split import DISCOVERY, on_side
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.drawing import Plot, distinct, series_style, size_panels
from privacy_circuits.report.results import ModelResults

_LEVELS = {"nodes": "heads and MLPs", "spans": "span units"}
_LISTED_UNITS = 25


def sentences(model: ModelResults, task: str) -> Iterator[str]:
    found, choice = model.statistics(task, "held_out"), model.study.config.choice
    if not choice or found["ndf"].value is None:
        yield "No circuit could be chosen and tested: a side of the split has no usable pair."
        return
    row = model.table("choice", task).filter("chosen").row(0, named=True)
    holds = (
        "is the smallest that reaches" if (row["ndf"] or 0) >= choice.holds else "comes nearest to"
    )
    yield (
        f"Of the circuits tried, {row['method']}'s with {_percent(model, row)} of the "
        f"{model.graph.units} ({row['edges']:,} after pruning) {holds} an NDF of "
        f"{choice.holds:g} on validation pairs. "
        f"On held-out pairs its NDF is {found['ndf'].text()}, its effect correlates with the "
        f"model's at {found['correlation'].text()}, and without it faithfulness is "
        f"{found['removal_faithfulness'].text()}."
    )
    if (lead := found["lead_over_random"]).value is not None:
        yield f"Its paired lead over random circuits is {lead.text()}."
    counts = {r["statistic"]: r["pairs"] for r in model.table("held_out", task).to_dicts()}
    yield (
        f"Of the {counts['ndf']} held-out pairs, {counts['ndf_new_words']} differ in words that it "
        "never saw."
    )
    if matched := counts["ndf_valence"]:
        yield f"For the test against good and bad, {matched} of those found a pair with a like gap."
    if model.has("top_heads", task) and len(heads := model.table("top_heads", task).head(3)):
        named = (
            f"{n} reads {r} and writes at {w}"
            for n, r, w in heads["node", "reads", "writes"].rows()
        )
        yield f"Of the strongest heads, {'; '.join(named)}."


def tests(model: ModelResults) -> Iterator[Listing]:
    if (circuits := model.per_task("choice")).is_empty():
        return
    columns = {"ndf_new_words": "New words", "ndf_seen_words": "Seen words"}
    columns |= {"ndf_valence": "Good and bad", "lead_over_valence": "Lead", "random_ndf": "Random"}
    others = {"ndf": "NDF", "faithfulness": "Faithfulness", "correlation": "Correlation"}
    others |= {"removal_faithfulness": "Faithfulness without it"}
    ndfs, rest = [], []
    for row in circuits.filter("chosen").to_dicts():
        found, how = model.statistics(row["task"], "held_out"), f"{row['method']}, {row['ranking']}"
        ndfs.append([row["task"], _percent(model, row), *(found[c].text() for c in columns)])
        rest.append([row["task"], how, *(found[c].text() for c in others)])
    caption = (
        "Each circuit is run on privacy pairs whose differing words it never saw, on pairs with "
        "words that it saw, and on good against bad with nothing private in it. The lead is the "
        "first less the last, on pairs with like gaps. Random is other circuits of its size."
    )
    header = ["Task", "Size", *columns.values()]
    yield Listing("The chosen circuits' NDF on held-out pairs", caption, header, ndfs)
    caption = (
        "Held-out pairs had no part in the choice. Correlation is between the circuit's effect and "
        "the model's, over the pairs. Without it means that all other edges are kept."
    )
    yield Listing("On all held-out pairs", caption, ["Task", "Method", *others.values()], rest)


def tried(model: ModelResults) -> Iterator[Plot]:
    if (data := model.per_task("choice")).is_empty():
        return
    data = data.with_columns(
        name=pl.concat_str("method", "metric", "ranking", separator=", "),
        percent=100 * pl.col("requested_edges") / model.graph.n_edges,
    )
    styles = {
        name: {"label": name, **series_style(n)} for n, name in enumerate(distinct(data["name"]))
    }
    caption = "On validation pairs. Refinement stops where they are best, which flatters its line."
    yield Plot(
        "choice",
        "What was tried",
        caption,
        size_panels(data, "NDF", "name", styles, model.graph.units),
        data,
    )


def readable(model: ModelResults) -> Iterator[Listing]:
    for task in (task for task in model.found if model.has("readable", task)):
        tested = model.table("readable", task).filter(split="evaluation").to_dicts()
        sizes = [
            f"{row['units']:,} of {len(model.table(row['level'], task)):,} {_LEVELS[row['level']]} "
            f"have a held-out NDF of {interval(row, 'ndf')} and a faithfulness of "
            f"{interval(row, 'faithfulness')}."
            for row in tested
        ]
        pairs = on_side(model.table("pairs", task), DISCOVERY)
        gap = (pairs["clean_metric"] - pairs["corrupted_metric"]).to_numpy().mean()
        heads = []
        for node, score, reads, writes, share, *words in model.table("top_heads", task).rows():
            effect = f"{score:+.3f}", f"{score / gap:+.0%}"
            quoted = (_quoted(tokens[:3]) for tokens in words)
            heads.append((node, *effect, reads, writes, f"{share:.0%}", *quoted))
        header = [
            "Head",
            "Effect",
            "Share of the gap",
            "Reads",
            "Writes at",
            "Attention",
            "Attends to",
            "Promotes",
            "Suppresses",
        ]
        caption = (
            f"A head's effect is in the metric's own unit, in which the gap is {gap:.2f}. "
            "Heads pass effects on, so their shares need not add up to 100%. A head reads and "
            "writes elsewhere too; this is its strongest unit, and the attention that goes there. "
            "The last two columns read its change off at once, which says little of an early "
            f"head. {' '.join(sizes)}"
        )
        if heads:
            yield Listing(f"{task}: the strongest heads", caption, header, heads)
            units = model.table("spans", task).head(_LISTED_UNITS)
            rows = [(*unit, f"{score:+.3f}") for *unit, score, _ in units.rows()]
            caption = (
                "Effects are in the metric's unit. An MLP reads where it writes. Names in brackets "
                "are no parameter's words."
            )
            header = ["Node", "Reads", "Writes at", "Effect"]
            yield Listing(f"{task}: the strongest span units", caption, header, rows, verbatim=True)


def _percent(model: ModelResults, row: dict) -> str:
    return f"{round(100 * row['requested_edges'] / model.graph.n_edges, 2):g}%"


def _quoted(tokens: list[str]) -> str:
    return " ".join(repr(token.strip(" ")) for token in tokens)

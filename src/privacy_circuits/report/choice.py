"""The report's part on each task's chosen circuit: whether it holds, and what is in it."""

from collections.abc import Iterator

import polars as pl

from privacy_circuits.bootstrap import Estimate, interval
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, on_side
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.drawing import Plot, distinct, series_style, size_panels
from privacy_circuits.report.results import ModelResults

_LEVELS = {"nodes": "heads and MLPs", "spans": "span units"}
_LISTED_UNITS = 25
_ENDS = ["clean_scenario", "corrupted_scenario"]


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
        f"Of the circuits tried, {row['method']}'s with {_percent(model, row)} of the edges "
        f"({row['edges']:,} after pruning) {holds} an NDF of {choice.holds:g} on validation pairs. "
        f"On held-out pairs its NDF is {found['ndf'].text()}, its effect correlates with the "
        f"model's at {found['correlation'].text()}, and without it faithfulness is "
        f"{found['removal_faithfulness'].text()}."
    )
    yield from _novelty(model, task)
    rivals = {"random": "random circuits", "control": "the control's circuit"}
    for kind, name in rivals.items():
        if (lead := found[f"lead_over_{kind}"]).value is not None:
            yield f"Its paired lead over {name} is {lead.text()}."
    if not is_specific(model, task):
        beaten = [kind for kind in rivals if _beats(found[f"lead_over_{kind}"])]
        unbeaten = " or ".join(name for kind, name in rivals.items() if kind not in beaten)
        yield f"It is not shown to beat {unbeaten}: on this evidence it is not specific to privacy."
    if model.has("top_heads", task) and len(heads := model.table("top_heads", task).head(3)):
        named = (
            f"{n} reads {r} and writes at {w}"
            for n, r, w in heads["node", "reads", "writes"].rows()
        )
        yield f"Of the strongest heads, {'; '.join(named)}."


def _novelty(model: ModelResults, task: str) -> Iterator[str]:
    """A circuit may hold for the words that it was found on, and for no others."""
    flows, subject = model.study.scenarios, model.study.tasks[task].subject
    if flows is None or subject not in flows.columns:
        return

    def values_on(side: str) -> list[set[str]]:
        ends = on_side(model.table("pairs", task), side)[_ENDS]
        return [set(flows[subject][[*pair]]) for pair in ends.rows()]

    seen = values_on(DISCOVERY)
    tested = values_on(EVALUATION)
    new = sum(not values <= set().union(*seen) for values in tested)
    yield f"{new} of the {len(tested)} held-out pairs have a value of {subject} that it never saw."


def is_specific(model: ModelResults, task: str) -> bool:
    """A task that has no control, such as a file's, only has to beat random circuits."""
    found = model.statistics(task, "held_out")
    rivals = ["random", "control"] if model.study.tasks[task].control_name else ["random"]
    return all(_beats(found[f"lead_over_{kind}"]) for kind in rivals)


def overview(model: ModelResults) -> Iterator[Plot | Listing]:
    if not model.study.config.choice or (tried := model.per_task("choice")).is_empty():
        return
    columns = {"ndf": "NDF", "faithfulness": "Faithfulness", "correlation": "Correlation"}
    columns |= {
        "removal_faithfulness": "Without it",
        "random_ndf": "Random",
        "control_ndf": "Control",
    }
    rows = []
    for row in tried.filter("chosen").to_dicts():
        found, how = model.statistics(row["task"], "held_out"), f"{row['method']}, {row['ranking']}"
        rows.append([row["task"], how, _percent(model, row), *(found[c].text() for c in columns)])
    caption = (
        "On held-out pairs, which had no part in the choice. Correlation is between the circuit's "
        "effect and the model's, over the pairs. Without it is the faithfulness of all other "
        "edges. Random and Control are the NDF of other circuits of that size."
    )
    yield Listing(
        "The chosen circuits", caption, ["Task", "Method", "Size", *columns.values()], rows
    )
    data = tried.with_columns(
        name=pl.concat_str("method", "metric", "ranking", separator=", "),
        percent=100 * pl.col("requested_edges") / model.graph.n_edges,
    )
    styles = {
        name: {"label": name, **series_style(n)} for n, name in enumerate(distinct(data["name"]))
    }
    caption = "On validation pairs. Refinement stops where they are best, which flatters its line."
    yield Plot("choice", "What was tried", caption, size_panels(data, "NDF", "name", styles), data)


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


def _beats(lead: Estimate) -> bool:
    return (lead.low or 0) > 0


def _percent(model: ModelResults, row: dict) -> str:
    return f"{round(100 * row['requested_edges'] / model.graph.n_edges, 2):g}%"


def _quoted(tokens: list[str]) -> str:
    return " ".join(repr(token.strip(" ")) for token in tokens)

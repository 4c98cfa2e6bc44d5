"""The page of one query: its prompts, its NDF curves, its circuit and its features."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.flows.pair_files import OTHER
from privacy_circuits.queries.strategies import BEST, EXPLAINS
from privacy_circuits.report.blocks import Listing, render, write_page
from privacy_circuits.report.drawing import Plot, panels
from privacy_circuits.report.figures import strategies
from privacy_circuits.report.figures.top_edges import READING, SHOWN, draw_edges

_PROMPTS = {"clean": "Prompt", "corrupted": "Corruption", OTHER: "Another corruption"}
_FEATURES = 40


def write_query_page(
    page: Path,
    graph: Graph,
    query: Mapping[str, Any],
    runs: pl.DataFrame,
    edges: pl.DataFrame,
    size: int,
    features: pl.DataFrame | None,
    ablations: pl.DataFrame | None = None,
) -> None:
    """`edges` are those of the best circuit at `size`."""
    best = runs.filter(strategy=BEST, requested_edges=size).row(0, named=True)
    found_on = f"paraphrase {best['candidate']}" if best["candidate"] else "the prompt itself"
    preferred = query["answer" if best["clean"] > 0 else "foil"]
    summary = (
        f"Of the two answers, the model prefers {preferred!r}. "
        f"The log-odds of {query['answer']!r} over {query['foil']!r} are {best['clean']:.2f}, and "
        f"{best['corrupted']:.2f} under the corruption. The best circuit of {size:,} edges "
        f"({best['edges']:,} after pruning) comes from {found_on}. It gives {best['circuit']:.2f}: "
        f"an NDF of {best['ndf']:.2f}, where 1 is a perfect match. Under another corruption, its "
        f"NDF is {Estimate(best['other_ndf']).text()}."
    )
    if best["ndf"] < EXPLAINS:
        summary = f"This circuit is no full explanation: its NDF is under {EXPLAINS}. {summary}"
    if features is None:
        summary += " Listing features needs SAEs, the `sae` extra and, in a study, a `concept`."

    def parts() -> Iterator[Plot | Listing]:
        yield strategies.plot("ndf", "NDF by circuit size", graph, runs)
        if len(edges):
            figure, (axes,) = panels([""], height=5.5, width=7)
            draw_edges(axes, graph, edges.head(SHOWN))
            reading = READING.partition(";")[0]
            caption = f"Its {min(SHOWN, len(edges))} edges of highest |score|. {reading}."
            yield Plot("edges", "The circuit", caption, figure, edges)
        if features is not None:
            yield _features(features.filter(circuit=BEST))
        if ablations is not None:
            yield _ablations(ablations)

    prompts = {title: query[name] for name, title in _PROMPTS.items() if query.get(name)}
    blocks = render(parts())
    write_page(
        page, "single.html", name="Query circuit", summary=summary, prompts=prompts, blocks=blocks
    )


def _features(features: pl.DataFrame) -> Listing:
    # Sites differ in scale, so features are compared with the strongest of their own site.
    strength = pl.col("activation") / pl.col("activation").max().over("site")
    top = (
        features.with_columns(strength=strength)
        .sort("concept", "strength", "activation", descending=True, maintain_order=True)
        .unique(["site", "feature"], keep="first", maintain_order=True)
    )
    shown = top.head(_FEATURES)["site", "feature", "token", "activation", "concept", "description"]
    rows = [
        (
            site,
            feature,
            repr(token),
            f"{activation:.3g}",
            ("yes" if concept else ""),
            description or "",
        )
        for site, feature, token, activation, concept, description in shown.rows()
    ]
    caption = (
        f"{len(rows)} of the {len(top):,} SAE features that are among a token's five strongest "
        "while the circuit runs, the concept's first. m3 is layer 3's MLP, and a3 its attention."
    )
    header = ["Site", "Feature", "Strongest on", "Activation", "Of the concept", "Description"]
    return Listing("Features", caption, header, rows)


def _ablations(ablations: pl.DataFrame) -> Listing:
    changes = (
        "{logit_before:.3f} → {logit_after:.3f}",
        "{probability_before:.3f} → {probability_after:.3f}",
    )
    rows = [
        (r["circuit"], r["features"], *(c.format(**r) for c in changes))
        for r in ablations.to_dicts()
    ]
    caption = (
        "Answer minus foil in the whole model, when the concept's features at a circuit's MLPs "
        "are set to zero."
    )
    header = ["Features from", "Switched off", "Logits", "Probabilities"]
    return Listing("Without the concept's features", caption, header, rows)

"""The page of one query: its prompt, its explanation in words and its circuit, then the detail."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import mask_of
from privacy_circuits.queries import account
from privacy_circuits.queries.found import NEURON, Found
from privacy_circuits.queries.strategies import FITTED
from privacy_circuits.report import viewer
from privacy_circuits.report.blocks import VIEWER_SCRIPT, Listing, render, write_page
from privacy_circuits.report.drawing import Plot
from privacy_circuits.report.figures import strategies

_FEATURES, _DRAWN = 40, 24  # edges, so that the circuit fits beside the words


def write_query_page(
    page: Path,
    graph: Graph,
    prompt: str,
    found: Found,
    shown_size: int | None = None,
    features: pl.DataFrame | None = None,
    ablations: pl.DataFrame | None = None,
) -> None:
    """The circuit is drawn at `shown_size`, or else at the chosen size."""

    def parts() -> Iterator[Plot | Listing]:
        yield strategies.plot("ndf", "NDF by circuit size", graph, found.runs)
        yield _neurons(found.path.filter(kind=NEURON))
        yield _corruptions(found.corruptions)
        if features is not None:
            yield _features(features.filter(circuit=FITTED))
        if ablations is not None:
            yield _ablations(ablations)

    content = {"prompt": prompt, "lines": account.lines(found), "blocks": render(parts())}
    write_page(
        page, "query.html", [VIEWER_SCRIPT], **content, circuit=_viewer(graph, found, shown_size)
    )


def _viewer(graph: Graph, found: Found, shown_size: int | None) -> dict[str, Any]:
    steps, effects = [], np.zeros(graph.n_edges)
    for run in found.runs.filter(strategy=FITTED).to_dicts():
        size, ndf = run["requested_edges"], run["other_ndf"]
        edges = graph.numbered(found.edges.filter(strategy=FITTED, requested_edges=size))
        effects[edges["edge"]] = edges["score"]
        evidence = "It is untested." if ndf is None else f"NDF {ndf:.2f} on unseen corruptions."
        is_first = run["chosen"] if shown_size is None else size == shown_size
        steps.append(viewer.Step(mask_of(graph, edges["edge"].to_numpy()), evidence, is_first))
    return viewer.viewer("", graph, effects, steps, {}, _DRAWN)


def _neurons(neurons: pl.DataFrame) -> Listing:
    rows = [
        (unit, f"{share:.1%}", "; ".join(phrases), " ".join(map(repr, tokens)))
        for unit, share, phrases, tokens in neurons[
            "unit", "share", "responds_to", "promotes"
        ].rows()
    ]
    caption = "At the last token. m3.n7 is neuron 7 of layer 3's MLP. A share is of the difference."
    return Listing(
        "The neurons", caption, ["Neuron", "Share", "Responds most to", "Promotes"], rows, True
    )


def _corruptions(corruptions: pl.DataFrame) -> Listing:
    rows = [
        (
            row["phrase"],
            row["replacement"],
            f"{row['clean'] - row['corrupted']:+.2f}",
            row["role"] or "",
        )
        for row in corruptions.to_dicts()
    ]
    caption = "The gap is how far a replacement lowers the log-odds of {answer!r} over {foil!r}."
    header = ["Phrase", "Replaced by", "Gap", "Used for"]
    return Listing(
        "The corruptions", caption.format(**corruptions.row(0, named=True)), header, rows, True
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

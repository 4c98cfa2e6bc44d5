"""What the circuit viewer shows: circuits by size, their evidence, and what each node does."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from privacy_circuits.bootstrap import ESTIMATE, Estimate, interval
from privacy_circuits.circuits.faithfulness import LEAST_GAP, FaithfulnessMetrics
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import Selection, ranking, select
from privacy_circuits.circuits.variants import EFFECT, METHODS
from privacy_circuits.errors import UserError
from privacy_circuits.tables import read_provenance, read_table

_DRAWN, _UNITS, _WORDS = 2500, 3, 5
_UNTESTED = "Its faithfulness has not been measured."


class Step(NamedTuple):
    """One place of the size slider."""

    mask: np.ndarray
    evidence: str = _UNTESTED
    is_first: bool = False  # to be shown


def study_effects(scores: Path) -> np.ndarray:
    """Return the first column of a study's scores that estimates effects: [edges]."""
    table = read_table(scores)
    methods = {name: METHODS.get(name.partition("/")[0]) for name in table.columns}
    estimating = (name for name, method in methods.items() if method and method.estimates_effects)
    return table[EFFECT if EFFECT in methods else next(estimating, table.columns[3])].to_numpy()


def viewer(
    title: str,
    graph: Graph,
    effects: np.ndarray,
    steps: Sequence[Step],
    about: Mapping[str, list],
    overview: int = 60,
) -> dict:
    """An edge is [source, target, port, effect], with its ends as places in `nodes`.

    The strongest `overview` edges are drawn until a node is picked.
    """
    names = graph.node_names
    numbers = {name: number for number, name in enumerate(names)}
    table = graph.edge_table().with_columns(pl.col("source", "target").replace_strict(numbers))
    sizes = []
    for mask, evidence, is_first in sorted(steps, key=lambda step: step.mask.sum()):
        inside = np.flatnonzero(mask)
        drawn = inside[ranking(np.abs(effects[inside]))[:_DRAWN]]
        rows = zip(table[drawn].rows(), effects[drawn], strict=True)
        label = (
            f"{len(inside):,} edges, {len(inside) / graph.n_edges:.2%} of the model's. {evidence}"
        )
        edges = [[*ends, float(f"{score:.3g}")] for ends, score in rows]
        sizes.append({"label": label, "total": len(inside), "edges": edges, "first": is_first})
    return {"title": title, "nodes": names, "sizes": sizes, "about": about, "overview": overview}


def tested_steps(folder: Path, graph: Graph, tables: Sequence[str]) -> list[Step]:
    """Each circuit of a study's task that was tested. `tables` are those that it has."""

    def table(name: str) -> pl.DataFrame:
        return read_table(folder / f"{name}.parquet") if name in tables else pl.DataFrame()

    steps = []
    if len(curves := table("curves")):
        pairs, (method, metric) = table("pairs"), curves["method", "metric"].row(0)
        where = "held-out pairs" if "evaluation" in pairs["split"] else "the pairs it was found on"
        jobs = read_provenance(folder / "curves.parquet")["steps"]
        settings = next(v["settings"] for k, v in jobs.items() if k.startswith("run_circuits"))
        design = settings.get("design", {})
        rows = curves.filter(kind="circuit", method=method, metric=metric).to_dicts()
        scores = table("scores")[f"{method}/{metric}"].to_numpy()
        how = design.get("select", "top-n"), design.get("signed", False)
        steps += _measured(graph, scores, rows, *how, f"{method}'s top edges, on {where}")
    if len(chosen := table("circuit")) and len(held_out := table("held_out")):
        found = {
            name: Estimate(*ends).text() for name, *ends in held_out["statistic", *ESTIMATE].rows()
        }
        evidence = "The chosen circuit, on held-out pairs: faithfulness {faithfulness}, NDF {ndf}."
        steps.append(Step(chosen["in_circuit"].to_numpy(), evidence.format(**found), True))
    return steps


def evaluated_steps(runs: Path, graph: Graph, scores: np.ndarray) -> list[Step]:
    """Make the viewer's steps from the runs that `evaluate` wrote."""
    if (stamp := read_provenance(runs)).get("kind") != "circuit_runs":
        raise UserError(f"{runs} has no circuit runs. Give a file that `evaluate` wrote.")
    settings = stamp["settings"]
    found_on = settings["scores"].get("settings", {}).get("pairs_sha256")
    where = (
        "the pairs that it was found on"
        if found_on == settings.get("pairs_sha256")
        else "other pairs"
    )
    table = read_table(runs).with_columns(cluster="pair")
    rows = FaithfulnessMetrics(LEAST_GAP, 0).curves(table, ["requested_edges"]).to_dicts()
    return _measured(graph, scores, rows, settings["select"], settings["signed"], f"On {where}")


def _measured(
    graph: Graph, scores: np.ndarray, rows: list[dict], how: Selection, signed: bool, where: str
) -> list[Step]:
    masks = select(graph, scores, [row["requested_edges"] for row in rows], how, signed)
    said = (
        f"{where}: faithfulness {interval(r, 'faithfulness')}, NDF {interval(r, 'ndf')}."
        for r in rows
    )
    return [Step(mask, text) for mask, text in zip(masks, said, strict=True)]


def about_nodes(folder: Path, tables: Sequence[str]) -> dict[str, list[tuple[str, str]]]:
    """What a study found each node to read, and to promote."""
    about: dict[str, list[Any]] = defaultdict(list)
    if "spans" in tables:
        spans = read_table(folder / "spans.parquet").group_by("node", maintain_order=True)
        for (node,), units in spans:
            top = units.head(_UNITS)["reads", "writes", "score"].rows()
            said = (f"{reads}, writing at {writes} ({score:+.2g})" for reads, writes, score in top)
            about[node].append(("Reads", "; ".join(said)))
    for name, columns in ("top_heads", ["attends_to"]), ("nodes", ["promotes", "suppresses"]):
        for row in read_table(folder / f"{name}.parquet").to_dicts() if name in tables else ():
            for column in (column for column in columns if row.get(column)):
                words = " ".join(repr(word.strip(" ")) for word in row[column][:_WORDS])
                about[row["node"]].append((column.replace("_", " ").capitalize(), words))
    return about

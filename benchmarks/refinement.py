"""Refines a finished study's task again with other seeds, and sets each against `eap-ig`.

    python -m benchmarks.refinement results/STUDY/models/MODEL/circuits/TASK [--seeds 3]

The pairs and their split stay as they are, so only the optimiser's luck changes.
"""

from itertools import combinations
from pathlib import Path

import numpy as np
import polars as pl
import typer

from privacy_circuits import load_network
from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.training import refine
from privacy_circuits.bootstrap import estimate, ratio_of_sums
from privacy_circuits.circuits.faithfulness import by_cluster, ndf
from privacy_circuits.circuits.selection import AREA_SIZES, edge_count, select
from privacy_circuits.circuits.variants import REFINEMENT_STEPS
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, on_side
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.tables import read_table

METRIC = "logit-diff"
SIZES = AREA_SIZES[:7]
COMPARED = SIZES.index("2%")


def mean_text(per_pair: np.ndarray, clusters: pl.Series) -> str:
    sums = by_cluster(clusters.to_frame(), np.nan_to_num(per_pair), ~np.isnan(per_pair))
    return estimate(ratio_of_sums, *sums, seed=0).text()


def main(task: Path, seeds: int = 3) -> None:
    network = load_network(PinnedModel.read(task.parents[1] / "model.json"))
    pairs, scores = (read_table(task / f"{name}.parquet") for name in ("pairs", "scores"))
    found_on, held_out = (on_side(pairs, side) for side in (DISCOVERY, EVALUATION))
    training, tested = (tokenize_pairs(network.prompter, p, [METRIC]) for p in (found_on, held_out))
    start, first = (scores[f"{method}/{METRIC}"].to_numpy() for method in ("eap-ig", "refined"))
    rankings = [start, first] + [
        refine(network, training, list(found_on["cluster"]), start, METRIC, REFINEMENT_STEPS, seed)
        for seed in range(1, seeds)
    ]
    counts = [edge_count(size, network.graph) for size in SIZES]
    circuits = [select(network.graph, ranking, counts) for ranking in rankings]
    runs = run_circuits(network, tested, [c for curve in circuits for c in curve], METRIC)
    per_pair = ndf(*runs, network.memory.least_gap).reshape(len(rankings), len(SIZES), -1)

    print(f"{task.name}: held-out NDF on {len(tested)} pairs, found on {len(training)}")
    rows = dict(zip(["eap-ig", *(f"seed {n}" for n in range(seeds))], per_pair, strict=True))
    rows["the seeds' mean"] = per_pair[1:].mean(0)
    rows["its lead"] = per_pair[1:].mean(0) - per_pair[0]
    print("", *SIZES, sep=" | ")
    for name, curve in rows.items():
        print(name, *(mean_text(at_size, held_out["cluster"]) for at_size in curve), sep=" | ")
    own = run_circuits(network, training, [circuits[1][COMPARED]], METRIC)
    seen = ndf(*own, network.memory.least_gap)[0]
    print(f"Seed 0 at {SIZES[COMPARED]} on its discovery pairs: {np.nanmean(seen):.2f}")
    refined = [curve[COMPARED] for curve in circuits[1:]]
    overlaps = [f"{(a & b).sum() / (a | b).sum():.2f}" for a, b in combinations(refined, 2)]
    print(f"Edge Jaccard between seeds at {SIZES[COMPARED]}: {', '.join(overlaps)}")


if __name__ == "__main__":
    typer.run(main)

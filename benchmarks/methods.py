"""Sets the methods of a finished study's task side by side, on the MIB benchmark's two areas.

    python -m benchmarks.methods results/STUDY/models/MODEL/circuits/TASK [--side validation]

Leads are paired, and over the study's first method. Pick a method on the validation side.
"""

from pathlib import Path

import polars as pl
import typer

from privacy_circuits import evaluate, load_network, read_table
from privacy_circuits.circuits.faithfulness import Yardstick
from privacy_circuits.circuits.selection import AREA_SIZES, edge_count
from privacy_circuits.flows.split import EVALUATION, on_side
from privacy_circuits.models.hub import PinnedModel


def main(task: Path, side: str = EVALUATION) -> None:
    network = load_network(PinnedModel.read(task.parents[1] / "model.json"))
    graph, yardstick = network.graph, Yardstick(network.memory.least_gap, seed=0)
    pairs, scores = (
        on_side(read_table(task / "pairs.parquet"), side),
        read_table(task / "scores.parquet"),
    )
    print(
        f"{task.name}, {len(pairs)} {side} pairs\nMethod | CPR | Lead | CMD | Lead | NDF at 1% | 2%"
    )
    first: dict[bool, pl.DataFrame] = {}
    for column in (name for name in scores.columns if name.count("/") == 1):
        ranked, cells = scores.select("source", "target", "port", score=column), []
        for signed in (True, False):
            runs = evaluate(network, pairs, ranked, AREA_SIZES, signed=signed)
            runs = runs.with_columns(cluster=pairs["cluster"][runs["pair"]])
            cells.append(yardstick.area(graph, runs, distance=not signed))
            cells.append(
                yardstick.area(graph, runs, not signed, less=first.setdefault(signed, runs))
            )
        small = (runs.filter(requested_edges=edge_count(size, graph)) for size in ("1%", "2%"))
        cells += map(yardstick.ndf, small)
        print(column, *(cell.text(3) for cell in cells), sep=" | ", flush=True)


if __name__ == "__main__":
    typer.run(main)

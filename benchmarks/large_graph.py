"""Times the CPU stages on random scores for Llama-8B's 1.6 million edges.

python -m benchmarks.large_graph
"""

import io

import numpy as np
import polars as pl

from benchmarks.harness import best_seconds
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.overlap import head_importance, overlap, top_edges
from privacy_circuits.circuits.selection import random_circuit, select
from privacy_circuits.report.drawing import panels
from privacy_circuits.report.figures.top_edges import SHOWN, draw_edges


def main() -> None:
    graph, rng = Graph(32, 32), np.random.default_rng(0)
    sizes = [20_000, 50_000, 100_000, 200_000]
    tasks = {
        f"task {n}": pl.DataFrame(rng.normal(size=(graph.n_edges, 3)), list("abc"))
        for n in range(4)
    }
    table, scores = graph.edge_table().hstack(tasks["task 0"]), tasks["task 0"]["a"].to_numpy()
    largest = select(graph, scores, sizes[-1:])[0]

    def figures() -> None:
        edges = top_edges(graph, table, "a", 95)
        head_importance(edges)
        figure, (axes,) = panels(["top edges"])
        draw_edges(axes, graph, edges.head(SHOWN))
        figure.savefig(io.BytesIO(), format="svg")

    stages = {
        "top-n at four sizes": lambda: select(graph, scores, sizes),
        "greedy at four sizes": lambda: select(graph, scores, sizes, "greedy"),
        "a random circuit of 200,000": lambda: random_circuit(graph, largest, rng),
        "overlap of four tasks": lambda: overlap(graph, tasks, 95),
        "top edges, heads and a drawing": figures,
    }
    print(f"{graph.n_edges:,} edges")
    for name, stage in stages.items():
        print(f"{name:32} {best_seconds(stage, 1):5.2f} s")


if __name__ == "__main__":
    main()

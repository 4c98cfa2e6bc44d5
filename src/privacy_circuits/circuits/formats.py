"""A circuit as text, for other tools."""

import json

import numpy as np
import polars as pl

from privacy_circuits.circuits.graph import Graph, NodeGraph


def as_mib_json(graph: Graph, mask: np.ndarray, effects: np.ndarray, d_model: int) -> str:
    """Write the MIB benchmark's format. A circuit of nodes has their scores, and no edges."""
    inside = graph.nodes_of(mask)
    inside[[0, -1]] = mask.any()
    nodes = {
        n: {"in_graph": kept} for n, kept in zip(graph.node_names, inside.tolist(), strict=True)
    }
    edges = {}
    every = zip(graph.edge_table().rows(), effects.tolist(), mask.tolist(), strict=True)
    for (source, target, port), score, kept in every:
        if isinstance(graph, NodeGraph):
            nodes[source]["score"] = score
        else:
            edges[f"{source}->{target}{port and f'<{port}>'}"] = {"score": score, "in_graph": kept}
    cfg = {"n_layers": graph.layers, "n_heads": graph.heads, "d_model": d_model}
    return json.dumps(
        {"cfg": cfg | {"parallel_attn_mlp": graph.parallel}, "nodes": nodes, "edges": edges}
    )


def as_dot(edges: pl.DataFrame) -> str:
    """Write Graphviz's format. A row with no target is a node by itself."""
    strongest, lines = np.abs(edges["score"].to_numpy()).max(initial=0) or 1, []
    for source, target, port, score in edges.iter_rows():
        style = f"style={'solid' if score >= 0 else 'dashed'}"
        width = f"penwidth={0.5 + 4 * (abs(score) / strongest) ** 0.5:.2f}"
        about = f'score="{score:g}", {style}, {width}'
        lines.append(
            f'  "{source}" -> "{target}" [label="{port}", {about}];'
            if target
            else f'  "{source}" [{about}];'
        )
    return "\n".join(["digraph circuit {", "  rankdir=BT;", *lines, "}\n"])

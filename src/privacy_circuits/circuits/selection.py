"""From edge scores to circuits. A circuit is a boolean mask over a graph's edges."""

import heapq
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Literal

import numpy as np
import scipy

from privacy_circuits.circuits.graph import Graph, NodeGraph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.errors import UserError

Selection = Literal["top-n", "greedy"]
Size = int | str  # a count of edges, or a share such as "2%"
# The sizes over which the MIB benchmark takes its areas.
AREA_SIZES = ("0.1%", "0.2%", "0.5%", "1%", "2%", "5%", "10%", "20%", "50%", "100%")


def check_size(size: Size) -> Size:
    text = str(size).strip()
    if text.isdecimal():
        return int(text)
    if (share := re.fullmatch(r"(\d*\.?\d+) ?%", text)) and float(share[1]) <= 100:
        return f"{float(share[1]):g}%"
    raise ValueError(f"'{size}' is no size. Give a count such as 500, or a share such as 2%")


def edge_counts(sizes: Size | Sequence[Size], graph: Graph) -> list[int]:
    """The number of edges for one size, or for each of several."""
    listed = [*sizes] if isinstance(sizes, Iterable) and not isinstance(sizes, str) else [sizes]
    if not listed:
        raise UserError("Give at least one circuit size in `edges`.")
    return [edge_count(size, graph) for size in listed]  # type: ignore[arg-type]


def edge_count(size: Size, graph: Graph) -> int:
    if (count := unit_count(size, graph.n_edges)) > graph.n_edges:
        raise UserError(
            f"The model has {graph.n_edges:,} {graph.units}, so ask for fewer than {count:,}."
        )
    return count


def unit_count(size: Size, total: int) -> int:
    try:
        size = check_size(size)
    except ValueError as error:
        raise UserError(f"{error}.") from None
    # A share is rounded down, as in the MIB benchmark.
    return total * Fraction(size[:-1]) // 100 if isinstance(size, str) else size


def select(
    graph: Graph,
    scores: np.ndarray,
    counts: Sequence[int],
    selection: Selection = "top-n",
    signed: bool = False,
) -> list[np.ndarray]:
    """One pruned circuit for each count."""
    order = ranking(scores if signed else np.abs(scores))
    if selection == "greedy" and not isinstance(graph, NodeGraph):
        order = _greedy_order(graph, order, max(counts, default=0))
    return [prune(graph, mask_of(graph, order[:count])) for count in counts]


def ranking(priority: np.ndarray) -> np.ndarray:
    """Edge numbers from the highest priority down; ties go to the earlier edge."""
    return np.argsort(-priority, kind="stable")


def mask_of(graph: Graph, edges: np.ndarray) -> np.ndarray:
    mask = np.zeros(graph.n_edges, bool)
    mask[edges] = True
    return mask


def among_nodes(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    """Every edge between some nodes, `input` and `logits`."""
    inside = np.isin(np.arange(graph.n_sources + 1), [0, *nodes, graph.n_sources])
    return inside[graph.edge_source] & inside[graph.target_node][graph.edge_target]


def in_graph(own: Graph, given: Graph, mask: np.ndarray) -> np.ndarray:
    """Express a circuit in a model's own graph. In the engine, nodes keep all edges among them."""
    if given == own:
        return mask
    if isinstance(given, NodeGraph) and given == own.of_nodes_only():
        return among_nodes(own, np.flatnonzero(mask) + 1)
    raise UserError(
        "This circuit is of a model with other layers or heads, or has edges where this model can "
        "only be run by its nodes. For the latter, give `circuit.as_nodes()`."
    )


def above_percentile(scores: np.ndarray, percentile: float) -> np.ndarray:
    magnitude = np.abs(scores)
    return magnitude > np.percentile(magnitude, percentile)


def importance(scores: np.ndarray, variant: Variant) -> np.ndarray:
    """What may be added up: |score|, or where scores only rank, the place from the bottom."""
    magnitude = np.abs(scores).astype(float)
    return magnitude if variant.traits.estimates_effects else scipy.stats.rankdata(magnitude)


def prune(graph: Graph, circuit: np.ndarray) -> np.ndarray:
    """Keep the edges that lie on a path from `input` to `logits`. Every node does."""
    if isinstance(graph, NodeGraph):
        return circuit
    matrix = graph.matrix(circuit)
    fed = np.zeros(graph.n_sources + 1, bool)
    fed[0] = True
    for target in np.flatnonzero(matrix.any(axis=1)):
        fed[graph.target_node[target]] |= (matrix[target] & fed[:-1]).any()
    used = reaching_logits(graph, matrix)
    return circuit & fed[graph.edge_source] & used[graph.target_node][graph.edge_target]


def reaching_logits(graph: Graph, matrix: np.ndarray) -> np.ndarray:
    """Mark the nodes that have a path to `logits` in a [targets, sources] mask: [nodes]."""
    used = np.zeros(graph.n_sources + 1, bool)
    used[-1] = True
    for target in np.flatnonzero(matrix.any(axis=1))[::-1]:
        if used[graph.target_node[target]]:
            used[:-1] |= matrix[target]
    return used


def random_circuit(graph: Graph, like: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A connected random circuit with exactly as many edges as the pruned circuit `like`.

    Random edges alone would mostly be pruned away, and so be too easy to beat. Instead, random
    paths run back from `logits` to `input` until they use half of the budget; the rest joins nodes
    that are already on a path.
    """
    if isinstance(graph, NodeGraph):
        return rng.permutation(like)
    size = int(like.sum())
    circuit = np.zeros(graph.n_edges, bool)
    on_path = np.zeros(graph.n_sources + 1, bool)
    on_path[[0, -1]] = True
    targets_of = [np.flatnonzero(graph.target_node == node) for node in range(len(on_path))]
    used = 0
    while used < size:
        if 2 * used >= size or on_path.all():
            joins = on_path[graph.edge_source] & on_path[graph.target_node][graph.edge_target]
            free = np.flatnonzero(joins & ~circuit)
            circuit[rng.permutation(free)[: size - used]] = True
            used = int(circuit.sum())
            if used == size - 1:  # a new node would take two edges, so begin again
                return random_circuit(graph, like, rng)
        node = graph.n_sources
        while node != 0 and used < size:
            target = rng.choice(targets_of[node])
            sources = np.arange(graph.reach[target])
            if used == size - 1:  # the last edge must not leave a node dangling
                sources = sources[on_path[sources]]
            node = rng.choice(sources)
            edge = graph.first_edge[target] + node
            used += int(not circuit[edge])
            circuit[edge] = on_path[node] = True
    return circuit


def _greedy_order(graph: Graph, order: np.ndarray, count: int) -> np.ndarray:
    """Grow from `logits`: always take the best edge into a node that is already in the circuit."""
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order))
    sources_by_rank = graph.edge_source[order].tolist()
    frontier: list[int] = []
    reached = set()

    def reach(node: int) -> None:
        reached.add(node)
        for target in np.flatnonzero(graph.target_node == node):
            start = graph.first_edge[target]
            for edge_rank in rank[start : start + graph.reach[target]].tolist():
                heapq.heappush(frontier, edge_rank)

    reach(graph.n_sources)
    taken = []
    for _ in range(count):
        taken.append(best := heapq.heappop(frontier))
        if sources_by_rank[best] not in reached:
            reach(sources_by_rank[best])
    return order[np.array(taken, int)]

"""Query circuits for a notebook or the command line."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.api import ModelLike, as_network, as_scores
from privacy_circuits.attribution.precision import precise_enough
from privacy_circuits.circuits.selection import Size, edge_counts
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pair_files import PairsLike, read_pairs
from privacy_circuits.queries.explainer import METRIC, SCORED_BY, Explainer, Explanation
from privacy_circuits.queries.features import Features
from privacy_circuits.queries.saes import load_saes
from privacy_circuits.queries.strategies import BEST


def explain(
    model: ModelLike,
    pairs: PairsLike,
    edges: Sequence[Size],
    *,
    candidates: int = 10,
    steps: int = 20,
    task_scores: pl.DataFrame | str | Path | None = None,
    seed: int = 0,
    batch_tokens: int | None = None,
) -> Explanation:
    """Find the circuit of the first pair's prompt. The next rows are its paraphrases.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
        edges: The sizes, each a count or a share such as "2%".
        candidates: The most rows to use, the first included.
        steps: The interpolation steps of `eap-ig`.
        task_scores: A whole task's scores, as a baseline.
        seed, batch_tokens: The seed of the random baselines, and the most tokens in a batch.

    Returns:
        Every strategy's `runs` and `edges`. `best(size)` gives the best circuit's edges.

    Example:
        edges = pc.explain(model, "pairs.csv", [500]).best(500)
    """
    if min(candidates, steps) < 1:
        raise UserError("Use at least 1 for `candidates` and for `steps`.")
    rows = read_pairs(pairs).head(candidates)
    network = precise_enough(as_network(model, batch_tokens), rows, SCORED_BY, steps)
    sizes = edge_counts(edges, network.graph)
    task = None if task_scores is None else as_scores(task_scores, network.graph)
    return Explainer(network, sizes, steps, seed, task).explain(rows)


def features(
    model: ModelLike, pairs: PairsLike, edges: pl.DataFrame, saes: str | Path
) -> pl.DataFrame:
    """List the SAE features that are active at a circuit's sites, on the first pair's prompt.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
        edges: The circuit, such as `explain(...).best(500)`.
        saes: A folder of SAEs in SAELens's format.

    Example:
        active = pc.features(model, "pairs.csv", edges, "saes/")
    """
    network = as_network(model)
    pair = tokenize_pairs(network.prompter, read_pairs(pairs).head(1), [METRIC])[0]
    return Features(network, load_saes(Path(saes), network), None, {}, 0).active(pair, edges, BEST)

"""Query circuits for a notebook or the command line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.api import ModelLike, as_network, as_scores
from privacy_circuits.attribution.precision import precise_enough
from privacy_circuits.circuit import Circuit
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.selection import Size, edge_counts, unit_count
from privacy_circuits.circuits.variants import FIT_STEPS
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pair_files import PairsLike, read_pairs
from privacy_circuits.queries import account
from privacy_circuits.queries.corruptions import METRIC, SCORED_BY
from privacy_circuits.queries.explainer import Explainer
from privacy_circuits.queries.features import Features
from privacy_circuits.queries.found import Found
from privacy_circuits.queries.saes import load_saes
from privacy_circuits.queries.strategies import BEST, FITTED


@dataclass(frozen=True)
class Explanation:
    """One prompt's circuits. `found` holds the tables, which docs/tables.md describes."""

    found: Found
    graph: Graph
    d_model: int

    @property
    def runs(self) -> pl.DataFrame:
        """Each strategy at each size. `other_ndf` is on corruptions that had no part in it."""
        return self.found.runs

    @property
    def edges(self) -> pl.DataFrame:
        return self.found.edges

    def lines(self) -> list[str]:
        """Return the explanation in words."""
        return account.lines(self.found)

    def circuit(self, size: Size | None = None) -> Circuit:
        """Return the fitted circuit of a `size` that was run, such as "2%", or the chosen one."""
        assert self.found.chosen
        edges = self._edges(FITTED, self.found.chosen["requested_edges"] if size is None else size)
        return Circuit.of(self.graph, edges, self.d_model)

    def best(self, size: Size) -> pl.DataFrame:
        """Return the edges of best-of-N's circuit at a `size` that was run."""
        if BEST not in self.runs["strategy"]:
            raise UserError(
                "Best-of-N was not run. Use `circuit(size)`, or give some `candidates`."
            )
        return self._edges(BEST, size)

    def _edges(self, strategy: str, size: Size) -> pl.DataFrame:
        count, sizes = unit_count(size, self.graph.n_edges), self.runs["requested_edges"].unique()
        if count not in sizes:
            known = ", ".join(map(str, sizes.sort()))
            raise UserError(f"No circuit of {count:,} edges was run. The sizes are: {known}.")
        return self.edges.filter(strategy=strategy, requested_edges=count)


def explain(
    model: ModelLike,
    pairs: PairsLike,
    edges: Sequence[Size],
    *,
    fit_steps: int = FIT_STEPS,
    candidates: int = 10,
    steps: int = 20,
    task_scores: pl.DataFrame | str | Path | None = None,
    seed: int = 0,
    batch_tokens: int | None = None,
) -> Explanation:
    """Fit a circuit to the first pair's prompt, and test it on corruptions that are set aside.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
            Rows with the first row's `clean` are its corruptions, and the others its paraphrases.
        edges: The sizes, each a count or a share such as "2%".
        fit_steps: The refinement steps of the fit.
        candidates, steps: The N of best-of-N, or 0 to leave it out, and the steps of its `eap-ig`.
        task_scores: A whole task's scores, as a baseline.
        seed, batch_tokens: The seed of the fit and the baselines, and the most tokens in a batch.

    Returns:
        An explanation, with its `circuit(size)`, its `lines()` and every strategy's `runs`.

    Example:
        circuit = pc.explain(model, "pairs.csv", [200, 500]).circuit(200)
    """
    if steps < 1 or min(candidates, fit_steps) < 0:
        raise UserError("Use at least 1 for `steps`, and 0 for `candidates` and `fit_steps`.")
    rows = read_pairs(pairs)
    network = precise_enough(as_network(model, batch_tokens), rows, SCORED_BY, steps)
    sizes = edge_counts(edges, network.graph)
    task = None if task_scores is None else as_scores(task_scores, network.graph)
    explainer = Explainer(network, sizes, seed, fit_steps, candidates, steps, task)
    corruptions = explainer.corruptions(rows)
    if corruptions.obstacle:
        raise UserError(
            f"{rows['origin'][0]}: {corruptions.obstacle}, so there is nothing to explain. Add "
            "rows with the same prompt and stronger corruptions."
        )
    return Explanation(explainer.explain(corruptions), network.graph, network.shape.d_model)


def features(
    model: ModelLike, pairs: PairsLike, edges: pl.DataFrame | Circuit, saes: str | Path
) -> pl.DataFrame:
    """List the SAE features that are active at a circuit's sites, on the first pair's prompt.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        pairs: A file, a table or a list of dicts, with `clean`, `corrupted`, `answer` and `foil`.
        edges: The circuit, such as `explain(...).circuit(500)`, or a table of its edges.
        saes: A folder of SAEs in SAELens's format.

    Returns:
        Each active feature's `site`, number, `token` and `activation`.

    Example:
        active = pc.features(model, "pairs.csv", circuit, "saes/")
    """
    network = as_network(model)
    pair = tokenize_pairs(network.prompter, read_pairs(pairs).head(1), [METRIC])[0]
    table = edges.edges if isinstance(edges, Circuit) else edges
    name = table["strategy"][0] if len(table) and "strategy" in table.columns else FITTED
    return Features(network, load_saes(Path(saes), network), None, {}, 0).active(pair, table, name)

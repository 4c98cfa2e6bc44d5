"""A study's patched runs. The model is loaded only if there is something to run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.patching import run_circuits
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.runs import NO_RUNS
from privacy_circuits.circuits.selection import Size, edge_count, select
from privacy_circuits.circuits.trials import TRIAL_SCHEMA, Design
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.split import DISCOVERY, EVALUATION, on_side
from privacy_circuits.progress import progress_bar

_TRANSFER_SCHEMA = pl.Schema({"found_on": str, "run_on": str, "requested_edges": int, "edges": int})


@dataclass(frozen=True)
class TaskRunner:
    graph: Graph
    network: Callable[[], Network]
    batch_tokens: int | None

    def evidence(
        self, pairs: pl.DataFrame, scores: pl.DataFrame, variants: Sequence[Variant], design: Design
    ) -> pl.DataFrame:
        """Every variant's circuits are judged by the first metric, so that they can be compared."""
        first = variants[0]
        if scores.is_empty():
            return self._run([], TRIAL_SCHEMA, pairs, first.metric)
        trials = {
            EVALUATION: design.held_out_trials(self.graph, scores, variants),
            # A score estimates an effect on the pairs that it was computed from.
            DISCOVERY: design.single_edge_trials(self.graph, scores, first),
        }
        return pl.concat(
            self._run(trials[side], TRIAL_SCHEMA, on_side(pairs, side), first.metric)
            for side in trials
        )

    def transfer(
        self,
        pairs: Mapping[str, pl.DataFrame],
        scores: Mapping[str, np.ndarray],
        metrics: Mapping[str, str],
        sizes: Sequence[Size],
    ) -> pl.DataFrame:
        """Each task's top-n circuits on each task's held-out pairs."""
        counts = [edge_count(size, self.graph) for size in sizes]
        circuits = [
            (task, count, mask)
            for task, values in scores.items()
            if len(values)
            for count, mask in zip(counts, select(self.graph, values, counts), strict=True)
        ]
        return pl.concat(
            self._run(
                [((found, task, count, int(mask.sum())), mask) for found, count, mask in circuits],
                _TRANSFER_SCHEMA,
                on_side(table, EVALUATION),
                metrics[task],
            )
            for task, table in pairs.items()
        )

    def _run(
        self,
        trials: Iterable[tuple[tuple, np.ndarray]],
        schema: pl.Schema,
        pairs: pl.DataFrame,
        metric: str,
    ) -> pl.DataFrame:
        trials = list(trials) if len(pairs) else []
        runs = NO_RUNS
        if trials:
            network, masks = self.network(), [mask for _, mask in trials]
            tokenized = tokenize_pairs(network.prompter, pairs, [metric])
            with progress_bar(f"Running {len(masks)} circuits", len(pairs), "pair") as bar:
                runs = run_circuits(
                    network, tokenized, masks, metric, self.batch_tokens, bar.update
                )
        described = pl.DataFrame([tuple(row) for row, _ in trials], schema, orient="row")
        return runs.table(described, pairs.select("pair", "cluster"))

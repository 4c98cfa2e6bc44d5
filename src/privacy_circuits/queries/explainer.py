"""Fits one prompt's circuit against many corruptions, and tests it on others that it never saw.

1. `secant-stream` ranks the edges on the corruptions of the fit.
2. Refinement learns a better ranking on the same ones, for all of the sizes together.
3. The smallest size whose NDF holds on the validation corruptions is chosen, or else the best.
4. Every circuit, the paper's strategies' too, is run on the test corruptions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import Pairs, TokenPair, tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.attribution.training import Refiner
from privacy_circuits.circuits.choice import SelectionRule
from privacy_circuits.circuits.faithfulness import ndf
from privacy_circuits.circuits.selection import mask_of, select
from privacy_circuits.circuits.variants import FIT_STEPS, Variant
from privacy_circuits.queries import strategies
from privacy_circuits.queries.corruptions import METRIC, SCORED_BY, Corruptions, sort_corruptions
from privacy_circuits.queries.found import FIT, SCHEMAS, TEST, VALIDATE, Found
from privacy_circuits.queries.path import trace_path
from privacy_circuits.queries.strategies import ANOTHER, BEST, FITTED, HOLDS, WORST, Choice
from privacy_circuits.resume import Shards

_KEPT_SCORES = 32  # pairs
_SCORED_PAIRS = 8  # for the ranking that the fit starts from


@dataclass
class Explainer:
    network: Network
    sizes: Sequence[int]
    seed: int = 0
    fit_steps: int = FIT_STEPS
    candidates: int = 0  # the N of best-of-N; with 0, the paper's strategies are not run
    steps: int = 20  # of their `eap-ig`
    task_scores: np.ndarray | None = None

    def __post_init__(self) -> None:
        self.sizes = sorted(set(self.sizes))
        self._scores: dict[str, np.ndarray] = {}

    def corruptions(self, query: pl.DataFrame) -> Corruptions:
        """`query` has complete prompts."""
        return sort_corruptions(self.network, query, len(self.sizes) > 1, self.seed)

    def explain(self, corruptions: Corruptions, another: pl.DataFrame | None = None) -> Found:
        """Find a query's circuits. `another` has the edges of another query's, as a baseline."""
        if corruptions.obstacle:
            return Found.of()._replace(corruptions=corruptions.table)
        graph = self.network.graph
        fit, validation, test = (
            self._tokens(corruptions.with_role(r)) for r in (FIT, VALIDATE, TEST)
        )
        fitted, effects = self._fit(fit, validation)
        chosen = {FITTED: [Choice(circuit) for circuit in fitted]}
        value_of, scores = self._remembering(fit[0]), effects[None]
        ends = corruptions.with_role(FIT)["clean_metric", "corrupted_metric"].row(0)
        ndf_of = partial(
            ndf, np.array(ends[0]), np.array(ends[1]), least_gap=self.network.memory.least_gap
        )
        if self.candidates:
            paraphrases = self._tokens(corruptions.paraphrases.head(self.candidates - 1))
            scores = np.stack([self._eap_ig(pair) for pair in [fit[0], *paraphrases]])
            rng = np.random.default_rng([self.seed, *fit[0].clean])
            chosen |= strategies.choose(
                graph, scores, self.task_scores, self.sizes, lambda c: ndf_of(value_of(c)), rng
            )
        if another is not None and len(another):
            own = (another.filter(strategy=FITTED, requested_edges=size) for size in self.sizes)
            chosen[ANOTHER] = [
                Choice(mask_of(graph, graph.numbered(e)["edge"].to_numpy())) for e in own
            ]

        tried = [
            (name, n, *c) for name in chosen for n, c in zip(self.sizes, chosen[name], strict=True)
        ]
        circuits = [circuit for _, _, circuit, _ in tried]
        values, validated = value_of(circuits), np.full(len(tried), np.nan)
        validated[: len(fitted)] = self._mean_ndf(validation, fitted)
        place = self._choose(validated[: len(fitted)])
        measured = zip(
            tried, values, ndf_of(values), validated, self._mean_ndf(test, circuits), strict=True
        )
        runs = [
            (name, size, circuit.sum(), candidate, *ends, *rest, row == place)
            for row, ((name, size, circuit, candidate), *rest) in enumerate(measured)
        ]
        edges = [
            graph.edge_table()
            .with_columns(strategy=pl.lit(name), requested_edges=size)
            .with_columns(score=effects if candidate is None else scores[candidate])
            .filter(circuit)
            .sort(pl.col("score").abs(), descending=True, maintain_order=True)
            for name, size, circuit, candidate in tried
            if name in (FITTED, BEST, WORST)
        ]
        path = trace_path(self.network, corruptions, fitted[place], self.seed)
        table = pl.concat(edges).select(*SCHEMAS["edges"]).cast(SCHEMAS["edges"])
        return Found.of(runs=runs, path=path)._replace(edges=table, corruptions=corruptions.table)

    def _fit(self, fit: Pairs, validation: Pairs) -> tuple[list[np.ndarray], np.ndarray]:
        """Return the fitted circuit of each size, and each edge's mean effect."""
        some, variants = fit[:_SCORED_PAIRS], [Variant("secant-stream", METRIC), SCORED_BY]
        start, effects = Scorer(self.network, some, variants).total(some) / len(some)
        refiner = Refiner(self.network, fit, validation or fit, METRIC, self.sizes, self.seed)
        ranking = refiner.run(start, self.fit_steps, Shards())[0] if self.fit_steps else start
        return select(self.network.graph, ranking, self.sizes), effects

    def _choose(self, validated: np.ndarray) -> int:
        """Return the place of the chosen size. With nothing to choose on, it is the largest."""
        if np.isnan(validated).all():
            return len(self.sizes) - 1
        curve = pl.DataFrame({"size": self.sizes, "ndf": validated}).fill_nan(None)
        return SelectionRule(holds=HOLDS).marked(curve, "size")["chosen"].arg_true()[0]

    def _tokens(self, rows: pl.DataFrame) -> list[TokenPair]:
        return tokenize_pairs(self.network.prompter, rows, [METRIC])

    def _mean_ndf(self, pairs: Pairs, circuits: Sequence[np.ndarray]) -> np.ndarray:
        if not pairs:
            return np.full(len(circuits), np.nan)
        runs = run_circuits(self.network, pairs, circuits, METRIC)
        return ndf(*runs, least_gap=self.network.memory.least_gap).mean(1)

    def _remembering(self, pair: TokenPair) -> Callable[[Sequence[np.ndarray]], np.ndarray]:
        """Return a function that runs circuits on a pair, and none of them twice."""
        known: dict[bytes, float] = {}

        def value_of(circuits: Sequence[np.ndarray]) -> np.ndarray:
            keys = [np.packbits(circuit).tobytes() for circuit in circuits]
            new = {key: c for key, c in zip(keys, circuits, strict=True) if key not in known}
            runs = run_circuits(self.network, [pair], list(new.values()), METRIC)
            known.update(zip(new, runs.circuit[:, 0], strict=True))
            return np.array([known[key] for key in keys])

        return value_of

    def _eap_ig(self, pair: TokenPair) -> np.ndarray:
        if (key := repr(pair)) not in self._scores:
            scorer = Scorer(self.network, [pair], [Variant("eap-ig", METRIC)], self.steps)
            self._scores = dict(list(self._scores.items())[-_KEPT_SCORES:])
            self._scores[key] = scorer.total([pair])[0]
        return self._scores[key]

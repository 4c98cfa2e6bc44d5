"""Finds one prompt's circuit by every strategy, and tests each under another corruption."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from privacy_circuits.attribution.alignment import Pairs, TokenPair, tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.circuits.faithfulness import ndf
from privacy_circuits.circuits.graph import EDGE_COLUMNS
from privacy_circuits.circuits.runs import Runs
from privacy_circuits.circuits.selection import Size, unit_count
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.errors import UserError
from privacy_circuits.flows.pair_files import OTHER
from privacy_circuits.queries.strategies import BEST, WORST, choose

METRIC = "logprob-diff"  # which for single tokens is the logit difference
SCORED_BY = Variant("eap-ig", METRIC)
_SIZED = {"strategy": str, "requested_edges": int}
_VALUES = dict.fromkeys(["clean", "corrupted", "circuit", "ndf", "other_ndf"], float)
RUNS_SCHEMA = pl.Schema(_SIZED | {"edges": int, "candidate": int} | _VALUES)
EDGES_SCHEMA = pl.Schema(_SIZED | dict.fromkeys(EDGE_COLUMNS, str) | {"score": float})
_KEPT_SCORES = 32  # pairs


@dataclass(frozen=True)
class Explanation:
    runs: pl.DataFrame  # each strategy at each size
    edges: pl.DataFrame  # of the best and the worst candidate at each size, by falling |score|
    all_edges: int = 0  # how many the model has

    def __iter__(self) -> Iterator[pl.DataFrame]:
        return iter((self.runs, self.edges))

    def best(self, size: Size) -> pl.DataFrame:
        """The edges of the best circuit at one of the sizes that were run, such as 50 or "2%"."""
        count, sizes = unit_count(size, self.all_edges), self.runs["requested_edges"].unique()
        if count not in sizes:
            known = ", ".join(map(str, sizes.sort()))
            raise UserError(f"No circuit of {count:,} edges was run. The sizes are: {known}.")
        return self.edges.filter(strategy=BEST, requested_edges=count)


NOTHING = Explanation(pl.DataFrame(schema=RUNS_SCHEMA), pl.DataFrame(schema=EDGES_SCHEMA))


class NoGapError(UserError):
    """The corruption does not change the metric, so there is nothing to explain."""


@dataclass
class Explainer:
    network: Network
    sizes: Sequence[int]
    steps: int
    seed: int
    task_scores: np.ndarray | None = None

    def __post_init__(self) -> None:
        self.sizes = sorted(set(self.sizes))
        self._scores: dict[str, np.ndarray] = {}

    def explain(self, rows: pl.DataFrame) -> Explanation:
        """`rows` has complete prompts: the query, and then its paraphrases."""
        graph, sizes = self.network.graph, self.sizes
        pairs = tokenize_pairs(self.network.prompter, rows, [METRIC])
        clean, corrupted = (float(x[0]) for x in self._run(pairs[0], [])[:2])
        if abs(clean - corrupted) < (least := self.network.memory.least_gap):
            raise NoGapError(
                f"{rows['origin'][0]}: the clean and the corrupted prompt give the same metric "
                f"({clean:.4f}), so there is nothing to explain. Use a stronger corruption."
            )
        scores = np.stack([self._score(pair) for pair in pairs])
        value_of = self._remembering(pairs[0])
        ndf_of = partial(ndf, np.array(clean), np.array(corrupted), least_gap=least)
        rng = np.random.default_rng([self.seed, *pairs[0].clean])
        chosen = choose(graph, scores, self.task_scores, sizes, lambda c: ndf_of(value_of(c)), rng)
        choices = [
            (name, n, *c) for name in chosen for n, c in zip(sizes, chosen[name], strict=True)
        ]
        circuits = [circuit for _, _, circuit, _ in choices]
        values = value_of(circuits)
        other = self._other_corruption(rows, pairs, clean - corrupted)
        unseen = np.full(len(values), np.nan)
        if other:
            unseen = ndf(*self._run(other, circuits), least)[:, 0]
        measured = zip(choices, values, ndf_of(values), unseen, strict=True)
        runs = [
            (s, size, c.sum(), n, clean, corrupted, *rest) for (s, size, c, n), *rest in measured
        ]
        table = graph.edge_table()
        edges = [
            table.with_columns(strategy=pl.lit(name), requested_edges=size, score=scores[n])
            .filter(circuit)
            .sort(pl.col("score").abs(), descending=True, maintain_order=True)
            for name, size, circuit, n in choices
            if name in (BEST, WORST)
        ]
        winners = pl.concat(edges).select(*EDGES_SCHEMA).cast(EDGES_SCHEMA)
        tested = pl.DataFrame(runs, RUNS_SCHEMA, orient="row").fill_nan(None)
        return Explanation(tested, winners, graph.n_edges)

    def _run(self, pair: TokenPair, circuits: Sequence[np.ndarray]) -> Runs:
        return run_circuits(self.network, [pair], circuits, METRIC)

    def _remembering(self, pair: TokenPair) -> Callable[[Sequence[np.ndarray]], np.ndarray]:
        """A winner is not run again."""
        known: dict[bytes, float] = {}

        def value_of(circuits: Sequence[np.ndarray]) -> np.ndarray:
            keys = [np.packbits(circuit).tobytes() for circuit in circuits]
            new = {key: c for key, c in zip(keys, circuits, strict=True) if key not in known}
            known.update(zip(new, self._run(pair, list(new.values()))[2][:, 0], strict=True))
            return np.array([known[key] for key in keys])

        return value_of

    def _score(self, pair: TokenPair) -> np.ndarray:
        if (key := repr(pair)) not in self._scores:
            variants = [SCORED_BY]
            scorer = Scorer(self.network, [pair], variants, self.steps)
            self._scores = dict(list(self._scores.items())[-_KEPT_SCORES:])
            self._scores[key] = scorer.total([pair])[0]
        return self._scores[key]

    def _other_corruption(self, rows: pl.DataFrame, pairs: Pairs, gap: float) -> TokenPair | None:
        """The one that was given, or else the query with a paraphrase's corrupting tokens.

        A borrowed one must open at least half the gap, as NDF over a small gap is noise.
        """
        if OTHER in rows.columns and rows[OTHER][0]:
            given = rows.head(1).with_columns(corrupted=OTHER)
            return tokenize_pairs(self.network.prompter, given, [METRIC])[0]
        query = pairs[0]
        start, end = query.shared, len(query.corrupted) - query.shared_suffix
        for pair in pairs[1:]:
            span = pair.corrupted[pair.shared : len(pair.corrupted) - pair.shared_suffix]
            other = replace(query, corrupted=query.corrupted[:start] + span + query.corrupted[end:])
            longest = len(other.corrupted) + max(len(query.answer), len(query.foil))
            fits = longest <= self.network.shape.context
            if fits and other.corrupted not in (query.clean, query.corrupted):
                clean, corrupted, _ = self._run(other, [])
                if (clean[0] - corrupted[0]) / gap >= 0.5:
                    return other
        return None

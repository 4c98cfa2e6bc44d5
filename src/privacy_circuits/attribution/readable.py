"""Circuits that a person can read: of whole nodes, and of spans. And what their top heads do."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.batches import run_opening
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.metrics import simplest_equal
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.span_runs import Sighting, SpanRun
from privacy_circuits.attribution.spans import BEFORE, SpannedPair, spanned_pairs
from privacy_circuits.circuits.runs import Runs
from privacy_circuits.circuits.selection import among_nodes
from privacy_circuits.flows.split import DISCOVERY, on_side
from privacy_circuits.models.workers import thread_map
from privacy_circuits.progress import progress_bar

_TOP_HEADS, _WORDS = 10, 5


@dataclass
class Reader:
    network: Network
    pairs: pl.DataFrame
    flows: pl.DataFrame | None
    metric: str

    def __post_init__(self) -> None:
        self.spans, self._discovery = self._spanned(on_side(self.pairs, DISCOVERY))

    @cached_property
    def span_scores(self) -> np.ndarray:
        """Score each unit: [nodes, read spans, written spans]. A node's add up to its effect."""
        scores = np.mean([sighting.scores for sighting in self._sightings], axis=0)
        return scores.reshape(-1, *scores.shape[2:])

    def units(self, level: str) -> pl.DataFrame:
        """The nodes, or the spans' units that have any effect, with their numbers and scores."""
        nodes, spans = pl.Series(self.network.graph.node_names[1:-1]), pl.Series(self.spans)
        if level == "nodes":
            table = pl.DataFrame({"node": nodes, "score": self.span_scores.sum((1, 2))})
            words = [self._promotes(*self._strongest(node)[1]) for node in range(len(nodes))]
            named = pl.DataFrame(words, ["promotes", "suppresses"], orient="row")
            return table.hstack(named).with_row_index("unit")
        node, reads, writes = found = np.nonzero(self.span_scores)
        columns = {"unit": np.flatnonzero(self.span_scores), "node": nodes[node]}
        columns |= {"reads": spans[reads], "writes": spans[writes]}
        return pl.DataFrame(columns | {"score": self.span_scores[found]})

    def run(self, level: str, circuits: Sequence[np.ndarray], pairs: pl.DataFrame) -> Runs:
        """Each circuit is the numbers of its units."""
        spanned, graph = self._spanned(pairs)[1], self.network.graph
        if level == "nodes":
            masks = [among_nodes(graph, nodes + 1) for nodes in circuits]
            tokenized = [one.pair for one in spanned]
            return run_circuits(self.network, tokenized, masks, self.metric, "Node circuits")
        inside = np.stack([np.isin(np.arange(self.span_scores.size), units) for units in circuits])
        inside = inside.reshape(len(circuits), graph.layers, -1, *self.span_scores.shape[1:])
        values = np.stack(self._each(spanned, "Span circuits", lambda run: run.values(inside)), 1)
        return Runs(values[0], values[1], values[2:])

    def top_heads(self) -> Iterator[tuple]:
        """Each with its score, its strongest unit, that unit's attention, and some tokens."""
        graph, totals = self.network.graph, self.span_scores.sum((1, 2))
        ranked = (n for n in np.argsort(-np.abs(totals)) if "." in graph.node_names[n + 1])
        for node in list(ranked)[:_TOP_HEADS]:
            reads, where = self._strongest(node)
            unit = graph.node_names[node + 1], totals[node], self.spans[reads], self.spans[where[2]]
            yield *unit, *self._attends_to(where, reads), *self._promotes(*where)

    def _strongest(self, node: int) -> tuple[int, tuple[int, int, int]]:
        """The span that its strongest unit reads; and its layer, its place there and its span."""
        scores = self.span_scores[node]
        reads, writes = divmod(int(np.argmax(scores * np.sign(scores.sum()))), len(self.spans))
        return reads, (*divmod(int(node), self.network.graph.heads + 1), writes)

    def _attends_to(self, where: tuple[int, ...], reads: int) -> tuple[float, list[str]]:
        """The opening is left out of the tokens, since an idle head rests on the first of them."""
        words: dict[str, float] = defaultdict(float)
        shares, decode = [], self.network.prompter.tokenizer.decode
        for spanned, sighting in zip(self._discovery, self._sightings, strict=True):
            if (attention := sighting.attention[where]).any():
                shares.append(attention[np.equal(spanned.clean, reads)].sum())
            for token, span, weight in zip(
                spanned.pair.clean, spanned.clean, attention, strict=True
            ):
                words[decode([token])] += weight * (self.spans[span] != BEFORE)
        return float(np.mean(shares or 0)), sorted(words, key=lambda word: -words[word])[:_WORDS]

    @torch.no_grad()
    def _promotes(self, layer: int, head: int, writes: int) -> list[list[str]]:
        """The tokens whose logits its change raises most, and lowers most, if read out at once.

        Pairs that run the other way are turned round, so "raises" is towards the first's answer.
        """
        network, first = self.network, self._discovery[0].pair
        signs = [-1 if one.pair.answer == first.foil else 1 for one in self._discovery]
        is_mlp = head == network.graph.heads
        changes = [
            seen.mlp_changes[layer, writes] if is_mlp else seen.changes[layer, head, writes]
            for seen in self._sightings
        ]
        written = network.tensor(np.array(signs, np.float32) @ np.stack(changes)).to(network.dtype)
        if not is_mlp:
            own = network.tensor([head])
            written = network.layers[layer].write_per_head(written[None, None, None], own)
        return promoted(network, written)

    @cached_property
    def _sightings(self) -> list[Sighting]:
        return self._each(self._discovery, "Scoring spans", SpanRun.sighting)

    def _spanned(self, pairs: pl.DataFrame) -> tuple[list[str], list[SpannedPair]]:
        return spanned_pairs(self.network.prompter, pairs, self.flows, self.metric)

    def _each(self, spanned: list[SpannedPair], title: str, of: Callable) -> list:
        pairs = [one.pair for one in spanned]
        opening, metric = run_opening(self.network, pairs), simplest_equal(self.metric, pairs)

        def run(one: SpannedPair) -> object:
            result = of(SpanRun(self.network, opening, one, len(self.spans), metric))
            bar.update()
            return result

        with progress_bar(title, len(spanned), "pair") as bar:
            return thread_map([partial(run, one) for one in spanned], self.network.device)


def promoted(network: Network, written: Tensor) -> list[list[str]]:
    """Return the tokens whose logits a write to the stream raises most, and lowers most."""
    direction = network.final_norm.centre(written.float().flatten()) * network.final_norm.gain
    logits, decode = (
        network.unembedding @ direction.to(network.dtype),
        network.prompter.tokenizer.decode,
    )
    return [[decode([t]) for t in end.topk(_WORDS).indices.tolist()] for end in (logits, -logits)]

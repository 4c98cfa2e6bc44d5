"""The SAE features that are active in a circuit, and what switching them off does to the model."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.alignment import TokenPair, tokenize_pairs
from privacy_circuits.attribution.batches import Batch, prepare, run_opening
from privacy_circuits.attribution.circuit_runs import CircuitRun
from privacy_circuits.attribution.forward import Attended, forward
from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.wiring import Wiring
from privacy_circuits.circuits.selection import mask_of
from privacy_circuits.queries.concepts import Concept, Feature
from privacy_circuits.queries.corruptions import METRIC
from privacy_circuits.queries.found import Found
from privacy_circuits.queries.labels import label_logprobs
from privacy_circuits.queries.sae_files import SavedSae
from privacy_circuits.queries.saes import KeptSaes, at_sites, site_outputs
from privacy_circuits.queries.strategies import BEST, FITTED, WORST

_PER_TOKEN, _ARMS = 5, (BEST, WORST, FITTED)
_Tables = tuple[pl.DataFrame, ...]  # the features, and the ablations
FEATURES_SCHEMA = pl.Schema(
    {"circuit": str, "site": str, "feature": int, "token": str, "activation": float}
    | {"concept": bool, "description": str}
)
_BIASES = [f"{scale}_{when}" for when in ("before", "after") for scale in ("logit", "probability")]
_MEASURED = dict.fromkeys(["best_ndf", *_BIASES], float)
ABLATIONS_SCHEMA = pl.Schema({"circuit": str, "features": int} | _MEASURED)


class _Watched(CircuitRun):
    """A circuit run that keeps each node's output, which is the corrupted one if it is skipped."""

    def __init__(self, batch: Batch, wiring: Wiring) -> None:
        super().__init__(batch, wiring)
        self.outputs = [layer.head_out for layer in batch.corrupted]
        self.mlp_outs = [layer.mlp_out for layer in batch.corrupted]

    def write_heads(self, layer: Layer, attended: Attended) -> None:
        super().write_heads(layer, attended)
        corrupted = self.outputs[layer.index]
        self.outputs[layer.index] = corrupted.index_copy(0, attended.heads, attended.outputs[0])

    def write_mlp(self, layer: Layer, written: Tensor) -> None:
        super().write_mlp(layer, written)
        self.mlp_outs[layer.index] = written[0]

    def sites(self, network: Network) -> Iterator[tuple[str, Tensor]]:
        """The stream is the sum of all that was made."""
        stream = self.batch.clean_input
        for layer, *made in zip(network.layers, self.outputs, self.mlp_outs, strict=True):
            seen = at_sites(layer, stream, *made)
            stream = seen[f"r{layer.index}"]
            yield from seen.items()


@dataclass
class Features:
    network: Network
    saes: Mapping[str, SavedSae]
    concept: Concept | None
    descriptions: Mapping[Feature, str]
    seed: int

    def experiments(self, queries: pl.DataFrame, found: Found, size: int) -> _Tables:
        """`experiment` for each query that was explained, with a `query` column."""
        schemas = FEATURES_SCHEMA, ABLATIONS_SCHEMA
        results = [[pl.DataFrame(schema={**schema, "query": pl.Int64}) for schema in schemas]]
        for row in queries.filter(pl.col("skipped").is_null()).iter_slices(1):
            query = row["query"][0]
            tables = self.experiment(row, found.of_query(query), size)
            results.append([t.with_columns(query=pl.lit(query, pl.Int64)) for t in tables])
        return tuple(pl.concat(parts) for parts in zip(*results, strict=True))

    def experiment(self, query: pl.DataFrame, explanation: Found, size: int) -> _Tables:
        """List the features of each arm's circuit, and measure the bias without the concept's.

        As many random features come from the others that are active in the best circuit's MLPs.
        """
        pair = tokenize_pairs(self.network.prompter, query.head(1), [METRIC])[0]
        edges = explanation.edges.filter(requested_edges=size)
        active = pl.concat(self.active(pair, edges.filter(strategy=n), n) for n in _ARMS)
        at_mlps = active.filter(pl.col("site").str.starts_with("m"))

        def distinct(**where: Any) -> list[Feature]:
            return sorted(set(at_mlps.filter(**where).select("site", "feature").rows()))

        off = {name: distinct(circuit=name, concept=True) for name in _ARMS}
        others = distinct(circuit=BEST, concept=False)
        drawn = np.random.default_rng([self.seed, *pair.clean]).permutation(len(others))
        off["random"] = [others[index] for index in drawn[: len(off[BEST])]]
        best_ndf = explanation.runs.filter(strategy=BEST, requested_edges=size)["ndf"][0]
        before = self.bias(pair, [])
        rows = [(name, len(f), best_ndf, *before, *self.bias(pair, f)) for name, f in off.items()]
        return active, pl.DataFrame(rows, ABLATIONS_SCHEMA, orient="row")

    @torch.no_grad()
    def active(self, pair: TokenPair, edges: pl.DataFrame, name: str) -> pl.DataFrame:
        """The strongest features per token at the circuit's sites, while the circuit runs.

        Tokens before the first difference are left out: no edge changes anything there.
        """
        network, rows = self.network, []
        circuit = mask_of(network.graph, network.graph.numbered(edges)["edge"].to_numpy())
        live = {node.partition(".")[0] for node in edges["source"]}
        tokens = [network.prompter.tokenizer.decode([token]) for token in pair.clean[pair.shared :]]

        batch = prepare(network, run_opening(network, [pair]), [pair], teacher_forced=False)
        run = _Watched(batch, Wiring.of(network, [circuit]))
        forward(network, batch.frame, run)
        for site, seen in run.sites(network):
            if site not in self.saes or (site[0] in "amz" and site.replace("z", "a") not in live):
                continue
            activations = self._loaded.at(site).encode(seen)
            top = activations.topk(min(_PER_TOKEN, activations.shape[-1]))
            for token, values, numbers in zip(tokens, *(t.tolist() for t in top), strict=True):
                for value, number in zip(values, numbers, strict=True):
                    about = (site, number) in self.of_concept, self.descriptions.get((site, number))
                    rows += [(name, site, number, token, value, *about)] if value > 0 else []
        return pl.DataFrame(rows, FEATURES_SCHEMA, orient="row")

    def bias(self, pair: TokenPair, off: Collection[Feature]) -> tuple[float, float]:
        """Answer minus foil as logits and as probabilities, with those features at zero."""

        def edit(site: str, written: Tensor) -> Tensor:
            numbers = [number for at, number in off if at == site]
            return self._loaded.at(site).switched_off(written, numbers) if numbers else written

        answer, foil = label_logprobs(self.network, pair, edit)
        return answer - foil, np.exp(answer) - np.exp(foil)

    @cached_property
    @torch.no_grad()
    def of_concept(self) -> set[Feature]:
        """The concept's features: by their descriptions, or else by contrasting its texts."""
        if (concept := self.concept) is None:
            return set()
        if self.descriptions:
            return {f for f, words in self.descriptions.items() if concept.is_described_by(words)}
        peaks: dict[str, list[np.ndarray]] = defaultdict(list)
        texts = self.network.prompter.plain(concept.texts)
        for seen, paths in site_outputs(self.network, texts, "".join(s[0] for s in self.saes)):
            for site in self.saes:
                activations = self._loaded.at(site).encode(seen[site])
                peaks[site] += [activations[path or [0]].amax(0).cpu().numpy() for path in paths]
        found = {site: concept.stands_out(np.stack(rows)) for site, rows in peaks.items()}
        return {(site, int(number)) for site in found for number in np.flatnonzero(found[site])}

    @cached_property
    def _loaded(self) -> KeptSaes:
        return KeptSaes(self.saes, self.network.device)

"""`circuit-lora`: a low-rank update of the output projection of each chosen head and MLP.

A node's input is mostly a few large directions that all flows and general text share, which plain
LoRA spends most of its steps on. Here those are scaled down, and writes are in units of the layer's
stream, so that one learning rate suits every node.
"""

from collections import defaultdict
from collections.abc import Iterator

import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.forward import Trace
from privacy_circuits.attribution.layers import Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import NO_EDIT, site_of, updated
from privacy_circuits.editing.fit import Fit
from privacy_circuits.editing.quick_attention import with_quick_attention
from privacy_circuits.editing.sites import by_node, low_rank, recording, with_additions
from privacy_circuits.editing.trainer import Effort

RANKS = {"a": 4, "m": 32}  # of a head, and of an MLP
_LEARNING_RATE, _WRITE_UNIT = 0.06, 0.009
# Adam's noise wanders into directions that no flow needs. That costs perplexity, which a
# heavier anchor does not win back and weight decay does.
_DECAY = 0.06
_WHITENED = 256  # directions
_SAMPLED_STEPS, _SAMPLED_TEXTS = 4, 64  # which hold about as many tokens


class _SiteUpdate:
    def __init__(self, inputs: Tensor, places: Tensor, rank: int, stream: Tensor) -> None:
        """`inputs` is [nodes, tokens, width]. `stream` is [d_model], its usual size throughout."""
        count = min(_WHITENED, *inputs.shape[1:])
        on_host = inputs.cpu() if inputs.is_mps else inputs  # Apple's GPU has no SVD
        _, sizes, directions = (
            part.to(inputs.device) for part in torch.svd_lowrank(on_host, count)
        )
        damped = max(1, count * 3 // 4)  # the last of a randomised SVD's directions are rough
        self.directions = directions[..., :damped].contiguous()  # [nodes, width, damped]
        sizes = sizes[:, :damped]
        least = sizes[:, -1:] + 1e-3 * sizes[:, :1] + 1e-9
        self.damping = (1 - least / sizes.maximum(least))[:, None]
        self.places, self.stream, self.unit = places, stream, stream.new_ones(())
        self.raw_reads = torch.randn(len(places), rank, inputs.shape[2]).to(inputs.device)
        self.raw_writes = stream.new_zeros(len(places), rank, len(stream))
        self.unit = (inputs @ self.reads.mT).square().mean((1, 2), keepdim=True).add(1e-12).rsqrt()

    @property
    def reads(self) -> Tensor:
        large = (self.raw_reads @ self.directions * self.damping) @ self.directions.mT
        return (self.raw_reads - large) * self.unit

    @property
    def writes(self) -> Tensor:
        return self.raw_writes * (_WRITE_UNIT * self.stream)

    def __call__(self, inputs: Tensor) -> Tensor:
        return low_rank(self.places, self.reads, self.writes, inputs)


def circuit_lora(network: Network, targets: pl.DataFrame, fit: Fit) -> tuple[pl.DataFrame, Effort]:
    nodes = defaultdict(list)
    for node in sorted(targets["source"], key=network.graph.node_names.index):
        nodes[site_of(node)[0]].append(node)
    torch.manual_seed(fit.seed)
    updates = dict(_starting_updates(network, nodes, fit))
    raw = [p.requires_grad_() for u in updates.values() for p in (u.raw_reads, u.raw_writes)]
    model = EditedModel(with_additions(with_quick_attention(network), updates), NO_EDIT)
    effort = fit.run(model, raw, _LEARNING_RATE, _DECAY)
    trained = {
        node: (reads.tolist(), writes.tolist())
        for site, update in updates.items()
        for node, reads, writes in zip(nodes[site], update.reads, update.writes, strict=True)
    }
    return updated({node: trained[node] for node in targets["source"]}), effort


@torch.no_grad()
def _starting_updates(
    network: Network, nodes: dict[str, list[str]], fit: Fit
) -> Iterator[tuple[str, _SiteUpdate]]:
    twin, seen = recording(network, nodes)
    model, streams = EditedModel(twin, NO_EDIT), defaultdict(list)

    def watch(layer: Layer, trace: Trace) -> None:
        streams[layer.index].append(trace.mlp_in[0].abs().median())

    model.watch = watch
    fit.collect_activations(model, _SAMPLED_STEPS, _SAMPLED_TEXTS)
    for site, names in nodes.items():
        places, layer = network.tensor([site_of(n)[1] for n in names]), int(site[1:])
        inputs = torch.cat([run[1:] for run in seen.pop(site)])  # a first token's are outliers
        inputs = inputs.to(network.device).float()
        width = network.shape.d_head if site[0] == "a" else inputs.shape[1]
        size = torch.stack(streams[layer]).mean()
        if norm := (
            network.layers[layer] if site[0] == "a" else network.layers[layer].mlp
        ).out_norm:
            size = size / norm.gain.abs().mean() * _output_size(network.layers[layer], site, inputs)
        own = by_node(inputs, places, width).transpose(0, 1)
        yield site, _SiteUpdate(own, places, RANKS[site[0]], size.expand(network.shape.d_model))


def _output_size(layer: Layer, site: str, inputs: Tensor) -> Tensor:
    """What a norm after the projection divides by."""
    linear = layer.out if site[0] == "a" else layer.mlp.down
    return linear(inputs.to(linear.weight.dtype)).float().square().mean(-1).sqrt().median()

"""A network with other output projections. A site is a layer's heads ("a3") or its MLP ("m3")."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor

from privacy_circuits.attribution.layers import Linear
from privacy_circuits.attribution.network import Network

Addition = Callable[[Tensor], Tensor | float]  # from a projection's inputs, [..., T, in]


class _Extended(Linear):
    addition: Addition

    def __call__(self, inputs: Tensor) -> Tensor:
        return super().__call__(inputs) + self.addition(inputs)


def with_additions(network: Network, additions: Mapping[str, Addition]) -> Network:
    def extended(site: str, linear: Linear) -> Linear:
        if site not in additions:
            return linear
        linear = _Extended(*linear)
        linear.addition = additions[site]
        return linear

    twin = copy(network)
    twin.layers = [
        replace(
            layer,
            out=extended(f"a{layer.index}", layer.out),
            mlp=replace(layer.mlp, down=extended(f"m{layer.index}", layer.mlp.down)),
        )
        for layer in network.layers
    ]
    return twin


def recording(network: Network, sites: Iterable[str]) -> tuple[Network, dict[str, list[Tensor]]]:
    """Return a copy of the network that records each site's input, and the dict that it fills.

    Each run appends a tensor of shape [T, in] to each site's list.
    """
    seen: dict[str, list[Tensor]] = {site: [] for site in sites}

    def watch(site: str, inputs: Tensor) -> float:
        seen[site].append(inputs[0].detach().cpu())  # all sites' would outgrow a GPU
        return 0.0

    return with_additions(network, {site: partial(watch, site) for site in seen}), seen


def by_node(inputs: Tensor, places: Tensor, width: int) -> Tensor:
    """Take each chosen node's part of a site's input: [..., in] → [..., nodes, width]."""
    return inputs.unflatten(-1, (-1, width))[..., places, :]


def low_rank(places: Tensor, reads: Tensor, writes: Tensor, inputs: Tensor) -> Tensor:
    """`reads` is [nodes, rank, width], and `writes` [nodes, rank, d_model]."""
    reads, writes = reads.to(inputs.dtype), writes.to(inputs.dtype)
    width = reads.shape[-1]
    # Side by side, with zeros for the other nodes' inputs, all reads are one product.
    spread = reads.new_zeros(*reads.shape[:2], inputs.shape[-1] // width, width)
    spread[torch.arange(len(places), device=places.device), :, places] = reads
    return inputs @ spread.flatten(2).flatten(0, 1).T @ writes.flatten(0, 1)

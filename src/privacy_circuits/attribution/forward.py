"""The one forward pass. Hooks decide what each node reads, and what becomes of what it writes.

`Plain` keeps an ordinary residual stream. Circuit runs, refinement and edits have their own hooks.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from torch import Tensor

from privacy_circuits.attribution.layers import Cache, Frame, Layer
from privacy_circuits.attribution.network import Network
from privacy_circuits.models.tree import TokenTree


class HeadInputs(NamedTuple):
    streams: Tensor  # [B, T, d_model] for all heads, or one a port: [B, 3 × chosen, T, d_model]
    heads: Tensor  # [chosen]


class Attended(NamedTuple):
    heads: Tensor  # [chosen]; the others are [B, chosen, T, d_head]
    ports: Sequence[Tensor]  # q, k and v as projected
    rotated_keys: Tensor
    outputs: Tensor

    def cache(self, group: int, tokens: slice = slice(None)) -> Cache:
        """The first run's keys and values, grouped again."""
        keys, values = (x[0, ::group, tokens] for x in (self.rotated_keys, self.ports[2]))
        return Cache(keys.contiguous(), values.contiguous())


class Hooks(ABC):
    """Streams are [B, T, d_model]. A node that is given None to read is skipped."""

    @abstractmethod
    def read_heads(self, layer: Layer) -> HeadInputs | None: ...
    @abstractmethod
    def write_heads(self, layer: Layer, attended: Attended) -> None: ...
    @abstractmethod
    def read_mlp(self, layer: Layer) -> Tensor | None: ...
    @abstractmethod
    def write_mlp(self, layer: Layer, written: Tensor) -> None: ...
    @abstractmethod
    def read_logits(self) -> Tensor: ...

    def edit_heads(self, layer: Layer, attended: Attended) -> Tensor:
        """Their outputs, before any norm of the sum: where an edit of the weights would act."""
        return attended.outputs

    def run_mlp(self, layer: Layer, stream: Tensor) -> Tensor:
        return layer.mlp(stream)


def forward(network: Network, frame: Frame, hooks: Hooks) -> Tensor:
    """Run every layer through the hooks, and return what `logits` reads: [B, T, d_model]."""
    for layer in network.layers:
        if reading := hooks.read_heads(layer):
            q, k, v = ports = layer.project(*reading)
            outputs, keys = layer.attend(q, k, v, frame, reading.heads)
            attended = Attended(reading.heads, ports, keys, outputs)
            outputs = layer.rescale(hooks.edit_heads(layer, attended))
            hooks.write_heads(layer, attended._replace(outputs=outputs))
        if (stream := hooks.read_mlp(layer)) is not None:
            hooks.write_mlp(layer, hooks.run_mlp(layer, stream))
    return hooks.read_logits()


class Trace(NamedTuple):
    """One layer of a plain run."""

    attention_in: Tensor
    attended: Attended
    mlp_in: Tensor
    mlp_out: Tensor


# Sees, and may replace, what a site writes: a layer's attention ("a3") or its MLP ("m3").
SiteEdit = Callable[[str, Tensor], Tensor]


class Plain(Hooks):
    def __init__(
        self,
        network: Network,
        embedded: Tensor,
        watch: Callable[[Layer, Trace], object] = lambda layer, trace: None,
        edit: SiteEdit | None = None,
    ) -> None:
        self.network, self.stream, self.watch = network, embedded, watch
        self.edit = edit or (lambda site, written: written)

    def read_heads(self, layer: Layer) -> HeadInputs:
        return HeadInputs(self.stream, self.network.all_heads)

    def write_heads(self, layer: Layer, attended: Attended) -> None:
        self.before, self.attended = self.stream, attended
        self.stream = self.stream + self.edit(f"a{layer.index}", layer.write(attended.outputs))

    def read_mlp(self, layer: Layer) -> Tensor:
        stream = self.before if self.network.graph.parallel else self.stream
        self.mlp_in = stream.view_as(stream)  # an alias, whose gradient is the MLP's alone
        return self.mlp_in

    def write_mlp(self, layer: Layer, written: Tensor) -> None:
        self.stream = self.stream + self.edit(f"m{layer.index}", written)
        self.watch(layer, Trace(self.before, self.attended, self.mlp_in, written))

    def read_logits(self) -> Tensor:
        return self.stream


def run_tree(network: Network, tree: TokenTree, edit: SiteEdit | None = None) -> Tensor:
    """Run a whole token tree plainly, and return what `logits` reads: [nodes, d_model]."""
    embedded, frame = network.place(tree)
    return forward(network, frame, Plain(network, embedded[None], edit=edit))[0]

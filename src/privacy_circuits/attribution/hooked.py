"""A model that runs its own code, with TransformerLens's hooks on its nodes.

A node is a head of softmax attention, an MLP (all of its experts together), or a whole recurrent or
convolutional layer, which is named like a layer's attention with no head: `a3`. A site is one hook,
and holds [B, T, nodes, width].
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor

from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.circuits.graph import NodeGraph
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.prompter import Prompter

_EMBEDDINGS = ("embed.hook_out", "pos_embed.hook_out")
_PER_LAYER_EMBEDDING = "embed_tokens_per_layer"  # Gemma's second input, which the bridge leaves out
_MIXERS = ("linear_attn", "conv", "mixer", "mamba", "ssm", "attn")


class Site(NamedTuple):
    hook: str
    nodes: tuple[str, ...] = ()  # none for an embedding, which is part of `input`


Change = Callable[[Site, Tensor], Tensor]


class HookedNetwork(OpenModel):
    graph: NodeGraph

    def __init__(self, model: Any, prompter: Prompter, pinned: PinnedModel | None = None) -> None:
        super().__init__(model, prompter, pinned)
        modules = self.bridge.original_model.named_modules()
        self._unbridged = {n: m for n, m in modules if n.endswith(_PER_LAYER_EMBEDDING)}
        with torch.no_grad():
            cache = self.bridge.run_with_cache(self.tensor([0, 1, 2])[None])[1].cache_dict
        self.sites = [
            Site(name) for name in [*filter(cache.__contains__, _EMBEDDINGS), *self._unbridged]
        ]
        self.sites += _node_sites(cache, len(self.bridge.blocks))
        self.graph = NodeGraph.of_nodes([node for site in self.sites for node in site.nodes])

    @classmethod
    def around(cls, model: OpenModel) -> Self:
        """Return the same model, to be run through its hooks."""
        return model if isinstance(model, cls) else cls(model.bridge, model.prompter, model.pinned)

    def run(self, ids: Sequence[int], rows: int, change: Change) -> Tensor:
        """Run `rows` copies of a prompt, with `change` at each site: [rows, T, vocabulary]."""

        def changed(site: Site, output: Tensor, **_: Any) -> Tensor:
            whole = output.expand(rows, *output.shape[1:])  # positions have one row for all
            by_node = whole.reshape(rows, len(ids), max(1, len(site.nodes)), -1)
            return change(site, by_node).to(output.dtype).reshape(whole.shape)

        hooks = {site.hook: partial(changed, site) for site in self.sites}
        with ExitStack() as held:
            for name, module in self._unbridged.items():
                own = hooks.pop(name)
                held.enter_context(
                    module.register_forward_hook(lambda _, __, out, own=own: own(out))
                )
            tokens = self.tensor(ids).expand(rows, -1).contiguous()
            return self.bridge.run_with_hooks(tokens, fwd_hooks=list(hooks.items()))

    @torch.no_grad()
    def record(self, ids: Sequence[int]) -> tuple[Tensor, dict[Site, Tensor]]:
        """Run a prompt plainly: its logits, [T, vocabulary], and each site's [T, nodes, width]."""
        seen: dict[Site, Tensor] = {}

        def keep(site: Site, output: Tensor) -> Tensor:
            seen[site] = output[0].clone()
            return output

        return self.run(ids, 1, keep)[0], seen


def _node_sites(cache: Any, layers: int) -> Iterator[Site]:
    """Find the hooks that fired in a run, layer by layer."""
    for layer in range(layers):
        block = f"blocks.{layer}"
        if (heads := f"{block}.attn.hook_z") in cache and cache[heads].ndim == 4:
            yield Site(heads, tuple(f"a{layer}.h{head}" for head in range(cache[heads].shape[2])))
        elif mixers := [hook for name in _MIXERS if (hook := f"{block}.{name}.hook_out") in cache]:
            yield Site(mixers[0], (f"a{layer}",))
        if (mlp := f"{block}.hook_mlp_out") in cache:
            yield Site(mlp, (f"m{layer}",))

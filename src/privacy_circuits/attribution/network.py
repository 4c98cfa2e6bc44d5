"""A model as the engine runs it.

TransformerLens's `TransformerBridge` names each family's parts in one way. The pass over those
parts, `forward.py`, is ours, because the engine packs prompts into token trees, starts from a
cached prefix and gives each head its own input.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor

from privacy_circuits.attribution.bridge import UNROTATED, read_layer, read_norm
from privacy_circuits.attribution.layers import Cache, Frame
from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.models.batching import Batcher, token_budget
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.matmul import linear
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.tree import TokenTree


class Network(OpenModel):
    def __init__(self, model: Any, prompter: Prompter, pinned: PinnedModel | None = None) -> None:
        super().__init__(model, prompter, pinned)
        self.graph, config = (
            Graph.of(self.shape),
            self.bridge.original_model.config.get_text_config(),
        )
        self.unembedding: Tensor = self.bridge.unembed.original_component.weight.detach()
        blocks = enumerate(self.bridge.blocks)
        self.layers = [read_layer(i, block, self.shape, config) for i, block in blocks]
        self.final_norm = read_norm(self.bridge.ln_final, self.shape)
        self._logit_cap = getattr(config, "final_logit_softcapping", None)
        self.all_heads = self.tensor(range(self.shape.heads))

    def batcher(self, bytes_per_token: int) -> Batcher:
        return Batcher(self.batch_tokens or token_budget(self.device, bytes_per_token))

    def place(
        self, tree: TokenTree, start: int = 0, past: list[Cache] | None = None
    ) -> tuple[Tensor, Frame]:
        """The embeddings and frame of a tree's nodes from `start`. `past` has the earlier ones."""
        positions = self.tensor(tree.depths[start:])
        mask = torch.where(self.tensor(tree.visibility(start)), 0.0, -torch.inf)
        embedded = self.embed(self.tensor(tree.tokens[start:]), positions)
        return embedded, self.frame(positions, mask, past)

    @torch.no_grad()
    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        """Return the output of the `input` node: [T] → [T, d_model]."""
        embedded = self.bridge.embed.original_component(tokens).float()
        if self.shape.traits.learned_positions:
            return embedded + self.bridge.pos_embed.original_component(positions)
        return embedded

    def frame(self, positions: Tensor, mask: Tensor, past: list[Cache] | None) -> Frame:
        mask = mask.float()  # and so are the rotations, which take its dtype
        if self.shape.traits.learned_positions:
            return Frame(mask, {}, past)
        rotary, rotations = self.bridge.rotary_emb.original_component, {}
        for kind in {layer.rotation for layer in self.layers} - {UNROTATED}:
            cosines, sines = rotary(mask, positions[None], *filter(None, [kind]))
            first, second = sines[0].chunk(2, dim=-1)
            rotations[kind] = cosines[0], torch.cat([-first, second], dim=-1)
        return Frame(mask, rotations, past)

    def logits(self, stream: Tensor) -> Tensor:
        return self.unembed(self.final_norm(stream))

    def unembed(self, normed: Tensor) -> Tensor:
        return self.capped(linear(normed.to(self.dtype), self.unembedding).float())

    def capped(self, logits: Tensor) -> Tensor:
        return self._logit_cap * torch.tanh(logits / self._logit_cap) if self._logit_cap else logits

    @contextmanager
    def fast_float32(self) -> Iterator[None]:
        """Let a GPU use tensor cores for float32 products when the inputs are bfloat16 anyway."""
        products = torch.backends.cuda.matmul
        before = products.fp32_precision
        if self.device.type == "cuda" and self.dtype == torch.bfloat16:
            products.fp32_precision = "tf32"
        try:
            yield
        finally:
            products.fp32_precision = before

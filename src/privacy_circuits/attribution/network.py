"""A model as the engine runs it.

TransformerLens's `TransformerBridge` names each family's parts in one way. The loop over those
parts is ours, because the engine packs prompts into token trees, starts from a cached prefix and
gives each head its own input.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from transformer_lens.model_bridge.sources import build_bridge_from_module

from privacy_circuits.attribution.families import read_layer, read_norm
from privacy_circuits.attribution.layers import Cache, Frame
from privacy_circuits.models.hub import PinnedModel, pin_model
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.shape import Shape

# May replace what a site writes: a layer's attention ("a3") or its MLP ("m3").
Edit = Callable[[str, Tensor], Tensor]


def unedited(site: str, written: Tensor) -> Tensor:
    return written


class LayerTrace(NamedTuple):
    attention_in: Tensor  # [B, T, d_model]
    ports: Sequence[Tensor]  # q, k and v as projected, ungrouped: [B, heads, T, d_head]
    rotated_keys: Tensor  # [B, heads, T, d_head]
    head_out: Tensor  # [B, heads, T, d_head]
    mlp_in: Tensor  # [B, T, d_model]
    mlp_out: Tensor
    stream: Tensor  # after the layer


class Network:
    def __init__(self, model: Any, prompter: Prompter, pinned: PinnedModel | None = None) -> None:
        """Takes over a transformers model: the bridge rewires it in place."""
        self.prompter, self.pinned = prompter, pinned
        self.shape = Shape.from_config(model.config.to_dict(), model.name_or_path)
        self.graph = self.shape.graph
        self.device, self.dtype = model.device, model.dtype
        self.memory = Memory(self.shape, str(self.dtype).removeprefix("torch."))
        self.unembedding: Tensor = model.get_output_embeddings().weight.detach()
        self.bridge = build_bridge_from_module(model, type(model).__name__, hf_config=model.config)
        self.bridge.eval().requires_grad_(False)
        blocks = enumerate(self.bridge.blocks)
        self.layers = [read_layer(i, block, self.shape, model.config) for i, block in blocks]
        self.final_norm = read_norm(self.bridge.ln_final, self.shape)
        self._logit_cap = getattr(model.config, "final_logit_softcapping", None)
        self.kv_head_of = self.tensor(np.arange(self.shape.heads) // self.layers[0].group)

    def tensor(self, values: Sequence[int] | np.ndarray) -> Tensor:
        values = values if isinstance(values, np.ndarray) else np.array(values, np.int64)
        return torch.from_numpy(values).to(self.device)

    def embed(self, tokens: Tensor, positions: Tensor) -> Tensor:
        """[T] → [T, d_model]: the output of the `input` node."""
        embedded = self.bridge.embed.original_component(tokens).float()
        if self.shape.family == "gpt2":
            return embedded + self.bridge.pos_embed.original_component(positions)
        return embedded

    def frame(self, positions: Tensor, visible: np.ndarray, past: list[Cache] | None) -> Frame:
        mask = torch.where(self.tensor(visible), 0.0, -torch.inf).to(self.dtype)
        return self.masked_frame(positions, mask, past)

    def masked_frame(self, positions: Tensor, mask: Tensor, past: list[Cache] | None) -> Frame:
        if self.shape.family == "gpt2":
            return Frame(mask, {}, past)
        rotary, rotations = self.bridge.rotary_emb.original_component, {}
        for kind in {layer.rotation for layer in self.layers}:
            cosines, sines = rotary(mask, positions[None], *filter(None, [kind]))
            first, second = sines[0].chunk(2, dim=-1)
            rotations[kind] = cosines[0], torch.cat([-first, second], dim=-1)
        return Frame(mask, rotations, past)

    def run(self, stream: Tensor, frame: Frame, edit: Edit = unedited) -> Iterator[LayerTrace]:
        """An ordinary forward pass from [B, T, d_model], layer by layer."""
        for layer in self.layers:
            normed = layer.attention_norm(stream)
            q, k, v = (project(normed) for project in layer.projections)
            if layer.group > 1:  # so that each query head has its own k and v gradient
                k, v = (grouped.repeat_interleave(layer.group, dim=1) for grouped in (k, v))
            head_out, rotated_keys = layer.attend(q, k, v, frame, self.kv_head_of)
            middle = stream + edit(f"a{layer.index}", layer.write(head_out))
            # An alias, whose gradient is the MLP's alone.
            mlp_in = (stream if self.shape.parallel else middle).view_as(middle)
            mlp_out = edit(f"m{layer.index}", layer.mlp(layer.mlp_norm(mlp_in)))
            after = middle + mlp_out
            yield LayerTrace(stream, (q, k, v), rotated_keys, head_out, mlp_in, mlp_out, after)
            stream = after

    def final_stream(self, embedded: Tensor, frame: Frame, edit: Edit = unedited) -> Tensor:
        """[T, d_model] → [T, d_model]: what `logits` reads after one ordinary forward pass."""
        return deque(self.run(embedded[None], frame, edit), maxlen=1)[0].stream[0]

    def cache_of(self, trace: LayerTrace, tokens: Tensor | slice = slice(None)) -> Cache:
        """The keys and values of the first run in a trace, grouped again."""
        group = self.layers[0].group
        return Cache(
            trace.rotated_keys[0, ::group, tokens].contiguous(),
            trace.ports[2][0, ::group, tokens].contiguous(),
        )

    def logits(self, stream: Tensor) -> Tensor:
        return self.capped((self.final_norm(stream) @ self.unembedding.T).float())

    def capped(self, logits: Tensor) -> Tensor:
        return self._logit_cap * torch.tanh(logits / self._logit_cap) if self._logit_cap else logits

    @contextmanager
    def fast_float32(self) -> Iterator[None]:
        """Let a GPU use tensor cores for float32 products when the inputs are bfloat16 anyway."""
        before = torch.get_float32_matmul_precision()
        if self.device.type == "cuda" and self.dtype == torch.bfloat16:
            torch.set_float32_matmul_precision("high")
        try:
            yield
        finally:
            torch.set_float32_matmul_precision(before)


def load_network(
    model: str | Path | PinnedModel,
    *,
    revision: str | None = None,
    dtype: str = "auto",
    device: str = "auto",
    adapter: str | Path | None = None,
) -> Network:
    """Load a Hub model, a folder or a LoRA adapter. `adapter` is a folder to merge on top."""
    pinned = model if isinstance(model, PinnedModel) else pin_model(str(model), revision)
    prompter = Prompter.load(pinned)
    weights = load_weights(pinned, pinned.shape.resolve_dtype(dtype), device, adapter)
    return Network(weights, prompter, pinned)

"""Opens a model for circuits, once our runs of it are seen to compute what it does itself."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformer_lens.model_bridge import TransformerBridge
from transformers import PreTrainedModel

from privacy_circuits.attribution.forward import run_tree
from privacy_circuits.attribution.hooked import HookedNetwork
from privacy_circuits.attribution.hooked_runs import patching_error
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.open_model import OpenModel
from privacy_circuits.attribution.precision import in_float32
from privacy_circuits.errors import UserError, warn
from privacy_circuits.models.hub import PinnedModel, as_pinned
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.shape import Shape
from privacy_circuits.models.tree import TokenTree

_TEXT = "The letter was sent to a doctor, and it was"
# Of the logits' spread. In bfloat16 transformers rounds the stream, and the engine does not.
_TOLERANCES = {"float32": 0.01, "bfloat16": 0.5}


def load_network(
    model: Any,
    *,
    revision: str | None = None,
    dtype: str = "auto",
    device: str = "auto",
    adapter: str | Path | None = None,
    tokenizer: Any = None,
    base: str | None = None,
    hooks_only: bool = False,
) -> OpenModel:
    """Open a model for circuits, once for any number of calls.

    A family that our engine knows is opened in it. Any other that TransformerLens can bridge runs
    through that library's hooks, which give circuits of nodes and not of edges.

    Args:
        model: A Hub name, a folder or a LoRA adapter. A transformers model or a `TransformerBridge`
            is used as it is, and shares its weights.
        revision, dtype, device: How to find and load a model that is given by name.
        adapter: A LoRA folder to merge on top.
        tokenizer: A loaded model's, unless it has one, or has one where it was loaded from.
        base: The model under an adapter, if it is not where the adapter says.
        hooks_only: Whether to use the hooks even for a family that the engine knows.

    Returns:
        A network, with its TransformerLens `bridge`.

    Example:
        network = pc.load_network("openai-community/gpt2", device="cpu")
    """
    if isinstance(model, str | Path | PinnedModel):
        pinned = as_pinned(model, dtype, revision, base)
        reload = partial(load_network, pinned, adapter=adapter, hooks_only=hooks_only)
        prompter, opened = Prompter.load(pinned), _opener(pinned.shape, hooks_only)
        return opened(load_weights(pinned, device, adapter), prompter, pinned, reload)
    if (revision, dtype, device, adapter, base) != (None, "auto", "auto", None, None):
        raise UserError("A loaded model is used as it is. Leave out all options but `tokenizer`.")
    inner = _transformers_model(model)
    shape = Shape.from_config(inner.config.to_dict(), inner.name_or_path or "The model")
    opened = _opener(shape, hooks_only)
    prompter = Prompter.of_model(inner, shape, tokenizer or getattr(model, "tokenizer", None))
    if inner is not model:
        return opened(model, prompter)
    # The bridge rewires the modules that it is given, so it gets its own, around the same data.
    shared = {id(p): torch.nn.Parameter(p.detach(), False) for p in model.parameters()}
    return opened(deepcopy(model, shared).eval(), prompter)


def _transformers_model(model: Any) -> Any:
    inner = model.original_model if isinstance(model, TransformerBridge) else model
    if not isinstance(inner, PreTrainedModel) or inner.get_output_embeddings() is None:
        raise UserError(
            f"A {type(model).__name__} is not a model's name, a causal language model from "
            "transformers or a TransformerBridge. For a PEFT model, give `merge_and_unload()`."
        )
    if getattr(model, "_weights_processed", False):
        raise UserError(
            "This bridge's weights are folded or centred, which changes its edges' scores. Give "
            "one that is as `boot_transformers` made it."
        )
    if any("lora_" in name for name, _ in chain(inner.named_parameters(), inner.named_buffers())):
        raise UserError("This model has an adapter that is not merged. Give `merge_and_unload()`.")
    if inner.dtype not in (torch.float32, torch.bfloat16):
        raise UserError(f"This model is in {inner.dtype}. Load it in float32 or bfloat16.")
    return inner


def _opener(shape: Shape, hooks_only: bool) -> Callable[..., OpenModel]:
    return _hooked if hooks_only or shape.unsupported else _checked


def _plain_logprobs(model: Any, ids: list[int]) -> Tensor:
    output = model(torch.tensor([ids], device=next(model.parameters()).device))
    return getattr(output, "logits", output)[0].float().log_softmax(-1)


def _distance(found: Tensor, expected: Tensor) -> float:
    return ((found - expected).square().mean().sqrt() / (expected.std() + 1e-6)).item()


@torch.no_grad()
def _hooked(
    model: Any,
    prompter: Prompter,
    pinned: PinnedModel | None = None,
    reload: Callable[..., OpenModel] | None = None,
) -> HookedNetwork:
    (ids,), name = prompter.plain([_TEXT]), pinned.source if pinned else "this model"
    expected = _plain_logprobs(model, ids)  # before the bridge takes the model over
    still = "Rating, auditing and disclosure still work: in a study, set `circuits` to null."
    try:
        network = HookedNetwork(model, prompter, pinned)
        unlike_its_own = _distance(network.record(ids)[0].float().log_softmax(-1), expected)
        unpatched = patching_error(network, ids, [ids[0], *ids[-2:0:-1], ids[-1]])
    except (ValueError, AttributeError, KeyError, TypeError, RuntimeError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise UserError(f"TransformerLens cannot run {name} ({reason}). {still}") from error
    faults = {
        "its bridge does not compute what transformers does": unlike_its_own,
        "patching every node does not give the corrupted run, so some of it has no hook": unpatched,
    }
    for fault, off in faults.items():
        if not off <= _TOLERANCES[network.memory.dtype]:
            raise UserError(
                f"Circuits of {name} could not be trusted: in TransformerLens, {fault} (it is off "
                f"by {off:.2g} of the logits' spread). {still}"
            )
    network.reload = reload
    return network


@torch.no_grad()
def _checked(
    model: Any,
    prompter: Prompter,
    pinned: PinnedModel | None = None,
    reload: Callable[..., OpenModel] | None = None,
) -> Network:
    (ids,), tree = prompter.plain([_TEXT]), TokenTree()
    expected = _plain_logprobs(model, ids)  # before the bridge takes the model over
    network = Network(model, prompter, pinned)
    network.reload = reload
    tree.add(ids)
    error = _distance(network.logits(run_tree(network, tree)).log_softmax(-1), expected)
    if error <= _TOLERANCES[network.memory.dtype]:
        return network
    fault = (
        f"For {pinned.source if pinned else 'this model'}, the engine does not compute what "
        f"transformers does: it is off by {error:.2g} of the logits' spread."
    )
    if network.dtype == torch.float32 or not in_float32(network):
        raise UserError(
            f"{fault} Use the dtype float32 and no hooks; if that fails too, its circuits cannot "
            "be trusted."
        )
    warn(f"{fault} They agree in float32, so bfloat16 is too coarse for it.")
    return network

"""Loads frozen transformers weights straight onto their device."""

import os
import re
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import AutoModelForCausalLM
from transformers.utils import logging as transformers_logging

from privacy_circuits.errors import UserError
from privacy_circuits.models.adapters import merged
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.matmul import use_fast_matmul

# A CPU's bfloat16 products keep a kernel for each shape, and every token tree has another. The
# usual thousand break up the heap, and allocating then takes a tenth of a long job's time.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
# cuDNN's attention makes a plan for each new length, and every token tree has another.
torch.backends.cuda.enable_cudnn_sdp(False)
# Masks and rotations that older releases of transformers saved beside the weights.
_OLD_BUFFER = re.compile(r"\.((attn|attention)\.(masked_)?bias|inv_freq)$")
_NOT_FOR_TEXT = re.compile(r"(^|\.)(vision|visual|audio|multi_modal|embed_(vision|audio)|mtp)")


def pick_device(name: str) -> torch.device:
    if name == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        return torch.empty(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise UserError(f"Cannot use the device '{name}' ({error}). Try 'auto' or 'cpu'.") from None


def load_weights(
    pinned: PinnedModel, device: str, adapter: str | Path | None = None, as_stored: bool = False
) -> Any:
    """Load a model, with any `adapter` merged. `as_stored` keeps the checkpoint's own dtype."""
    folder, dtype = pinned.folder(), pinned.memory.dtype
    if dtype not in ("float32", "bfloat16"):
        raise UserError(f"There is no dtype '{dtype}'. Choose auto, float32 or bfloat16.")
    transformers_logging.disable_progress_bar()
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()  # or its own table of faults comes before our line
    try:
        # `device_map` reads each tensor onto the device, so no second copy is ever held.
        model, report = AutoModelForCausalLM.from_pretrained(
            folder,
            dtype="auto" if as_stored else getattr(torch, dtype),
            device_map=pick_device(device),
            attn_implementation="eager" if pinned.shape.traits.capped_scores else None,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
            ignore_mismatched_sizes=True,  # so that they are in the report
        )
    except torch.OutOfMemoryError:
        raise UserError(
            f"The weights in {folder} do not fit on the device. Use bfloat16 or a larger GPU."
        ) from None
    except (ImportError, ValueError) as error:  # an unknown architecture, or a missing quantizer
        raise UserError(f"transformers cannot load {folder}: {error}") from error
    except (OSError, SafetensorError) as error:
        raise UserError(f"Cannot load {folder} ({error}). Download or save it again.") from error
    finally:
        transformers_logging.set_verbosity(verbosity)
    _check_report(folder, report)
    if pinned.base:
        model = merged(model, pinned.own_folder())
    if adapter:
        model = merged(model, Path(adapter))
    use_fast_matmul(model)
    return model.eval().requires_grad_(False)


def _check_report(folder: Path, report: dict[str, Any]) -> None:
    """transformers starts a missing or misshapen weight at random, and drops an unknown one."""
    for name, stored, wanted in sorted(report["mismatched_keys"]):
        raise UserError(
            f"{folder} stores {name} as {list(stored)}, where its config needs {list(wanted)}: it "
            "is quantized, or the config is another model's. Use a float32 or bfloat16 checkpoint."
        )
    for name in sorted(report["missing_keys"]):
        raise UserError(f"{folder} lacks weights such as {name}. Save the whole model.")
    unknown = (key for key in report["unexpected_keys"] if not _OLD_BUFFER.search(key))
    for name in sorted(key for key in unknown if not _NOT_FOR_TEXT.search(key)):
        raise UserError(
            f"{folder} has weights such as {name}, which its architecture would drop. Save a plain "
            "causal language model, with no classifier's head and no quantization."
        )

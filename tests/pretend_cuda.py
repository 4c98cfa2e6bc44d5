"""A CUDA device on a machine that has none, so that the code's GPU branches run in CI.

The values stay on the CPU. A tensor counts as on the GPU if its storage is marked, and what a GPU
would refuse is refused. It says nothing of speed, memory, rounding or missing kernels.
"""

from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

CUDA = torch.device("cuda", 0)
_PROPERTIES = {"device": CUDA, "is_cuda": True, "is_cpu": False}
# These take tensors from both sides, and their result is where their first argument is.
_FOLLOW_THE_FIRST = {"copy_", "view_as", "expand_as", "__getitem__", "__setitem__", "index_put"}
_NOT_ARITHMETIC = {"_parse_to", "_has_compatible_shallow_copy_type", "__set__"}


def is_on_gpu(tensor):
    return not tensor.is_sparse and hasattr(tensor.untyped_storage(), "on_gpu")


def _tensors(nested):
    return [leaf for leaf in tree_leaves(nested) if isinstance(leaf, Tensor)]


def _names_a_device(value):
    return isinstance(value, str | torch.device) and str(value).split(":")[0] in ("cpu", "cuda")


def _destination(name, args, kwargs):
    """Whether a call asks for its result on the GPU, or None if it does not say."""
    if name in ("cpu", "cuda"):
        return name == "cuda"
    for value in [kwargs.get("device"), *(args[1:] if name == "to" else ())]:
        if isinstance(value, Tensor):
            return is_on_gpu(value)
        if _names_a_device(value):
            return str(value) != "cpu"
    return None


def _refuse_what_cuda_would(name, args, kwargs, to_gpu):
    given = [tensor for tensor in _tensors((args, kwargs)) if tensor.ndim or is_on_gpu(tensor)]
    places = {is_on_gpu(tensor) for tensor in given}
    if name in ("numpy", "__array__") and True in places:
        raise TypeError("A tensor on the GPU has no NumPy view.")
    if to_gpu and kwargs.get("generator"):
        raise RuntimeError(f"{name} was given a generator of the CPU.")
    if name in ("__getitem__", "__setitem__", "index_put"):  # indices may be on the CPU
        indices = [is_on_gpu(tensor) for tensor in _tensors(args[1]) if tensor.ndim]
        values = [tensor for tensor in _tensors(args[2:]) if tensor.ndim and indices]
        places = {is_on_gpu(tensor) for tensor in [args[0], *values]} | set(filter(None, indices))
    elif name in _FOLLOW_THE_FIRST | {"to"}:
        places = set()
    if len(places) > 1:
        raise RuntimeError(f"{name} was given tensors on two devices.")


class _Marking(TorchFunctionMode):
    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = getattr(function, "__name__", ""), kwargs or {}
        if name in _NOT_ARITHMETIC:
            return function(*args, **kwargs)
        if name == "__get__" and (asked := function.__self__.__name__) in _PROPERTIES:
            return _PROPERTIES[asked] if is_on_gpu(args[0]) else function(*args)

        given, to_gpu = _tensors((args, kwargs)), _destination(name, args, kwargs)
        if to_gpu is None:
            to_gpu = any(map(is_on_gpu, given[:1] if name in _FOLLOW_THE_FIRST else given))
        _refuse_what_cuda_would(name, args, kwargs, to_gpu)
        args, kwargs = tree_map(lambda x: "cpu" if _names_a_device(x) else x, (args, kwargs))
        result = args[0] if name == "cuda" else function(*args, **kwargs)
        if name in ("to", "cpu", "cuda", "as_tensor") and is_on_gpu(result) != to_gpu:
            result = result.clone()
        for tensor in _tensors(tuple(result) if isinstance(result, tuple) else result):
            if to_gpu and not tensor.is_sparse:
                tensor.untyped_storage().on_gpu = True
        return result


@contextmanager
def pretend_cuda(has_bfloat16=True):
    """Make the device `cuda` usable in this thread."""
    answers = {
        "mem_get_info": (60 * 10**9, 80 * 10**9),
        "memory_reserved": 0,
        "memory_allocated": 0,
        "is_bf16_supported": has_bfloat16,
        "is_current_stream_capturing": False,
    }
    functions = {name: lambda *_, answer=answer, **__: answer for name, answer in answers.items()}
    with patch.multiple(torch.cuda, **functions), _Marking():
        yield

"""Elicitation on vLLM, which runs in a process of its own under any interpreter."""

import json
import os
import select
import shutil
import subprocess
import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from privacy_circuits.elicitation.backend import Backend
from privacy_circuits.errors import UserError
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.gpus import gpus_of, least_bytes, least_of, visible_gpus
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.memory import Memory
from privacy_circuits.models.prompts import Request

_WORKER = Path(__file__).with_name("vllm_worker.py")
_BFLOAT16_FROM = 8
_NO_TELEMETRY = {"VLLM_NO_USAGE_STATS": "1", "DO_NOT_TRACK": "1"}
_USUAL = {
    "VLLM_HOST_IP": "127.0.0.1",  # one node needs no address, so vLLM need not look for it
    "VLLM_USE_FLASHINFER_SAMPLER": "0",  # it needs nvcc to start, and we sample nothing
    "VLLM_WORKER_MULTIPROC_METHOD": "spawn",
}


def has_vllm(python: str) -> bool:
    probe = "import importlib.util as u, sys; sys.exit(u.find_spec('vllm') is None)"
    return bool(shutil.which(python)) and subprocess.run([python, "-c", probe]).returncode == 0


def start(model: PinnedModel, stop: Collection[int], longest: int, compute: Compute) -> Backend:
    vllm, memory, gpus = compute.vllm, model.memory, gpus_of(compute.device)
    engine = {
        "model": str(model.folder()),
        "dtype": memory.dtype,
        "max_model_len": min(longest, model.shape.context),  # 128k would leave no room for a cache
        "tensor_parallel_size": tensor_parallel(memory, vllm.tensor_parallel, gpus),
    } | vllm.engine
    capability = least_of("compute_cap", gpus)
    if engine["dtype"] == "bfloat16" and capability and capability < _BFLOAT16_FROM:
        raise UserError(
            f"vLLM needs compute capability {_BFLOAT16_FROM} for bfloat16, and this GPU has "
            f"{capability:g}. Use a newer GPU, or set `elicitation.backend: transformers`."
        )
    return VllmBackend(vllm.python or sys.executable, engine, stop, gpus)


def tensor_parallel(memory: Memory, asked: int | None, gpus: list[str]) -> int:
    """Return how many of the job's GPUs share the model: as many as it needs, of those there."""
    if asked and gpus and asked > len(gpus):
        raise UserError(
            f"`compute.vllm.tensor_parallel` is {asked}, and this job has {len(gpus)} GPUs. Lower "
            "it, or give the job more."
        )
    most = 2 ** (max(1, len(gpus)).bit_length() - 1)
    return asked or min(memory.gpus(least_bytes(gpus)), most)


class VllmBackend:
    def __init__(
        self,
        python: str,
        engine: dict[str, Any],
        stop_tokens: Collection[int],
        gpus: Sequence[str] = (),
    ) -> None:
        """`engine` holds arguments for `vllm.LLM`, which sees only `gpus` if any are given."""
        self.stop_tokens = sorted(stop_tokens)
        environment = {**_USUAL, **os.environ, **_NO_TELEMETRY}
        if gpus and len(gpus) < len(visible_gpus()):
            environment["CUDA_VISIBLE_DEVICES"] = ",".join(gpus)
        tools = Path(shutil.which(python) or python).parent  # such as ninja, beside the interpreter
        environment["PATH"] = os.pathsep.join([str(tools), environment.get("PATH", "")])
        reading, writing = os.pipe()
        self._process = subprocess.Popen(
            [python, "-P", str(_WORKER), str(writing)],  # -P: keep our modules off its path
            stdin=subprocess.PIPE,
            pass_fds=[writing],
            env=environment,
            text=True,
        )
        os.close(writing)
        self._replies = os.fdopen(reading)
        self._children: set[psutil.Process] = set()
        self.description: dict[str, Any] = self._call("start", **engine)

    def score(self, requests: Sequence[Request]) -> list[list[float]]:
        """One call for each point where an option goes on; all but the first hit the cache."""
        branches: dict[tuple[int, ...], set[int]] = defaultdict(set)
        for prompt, options in requests:
            for option in options:
                for length, token in enumerate(option):
                    branches[(*prompt, *option[:length])].add(token)
        wanted = [sorted(tokens) for tokens in branches.values()]
        found = self._call("next_logprobs", prompts=list(branches), wanted=wanted)
        after = {
            context: dict(zip(tokens, logprobs, strict=True))
            for context, tokens, logprobs in zip(branches, wanted, found, strict=True)
        }
        return [
            [sum(after[(*prompt, *o[:n])][token] for n, token in enumerate(o)) for o in options]
            for prompt, options in requests
        ]

    def generate(
        self, requests: Sequence[Request], max_new_tokens: int, choices: Sequence[str] | None
    ) -> list[list[int]]:
        if choices:  # vLLM may spell an option byte by byte, and must not be cut off
            max_new_tokens = max(len(choice.encode()) for choice in choices) + 1
        prompts = [request.prompt for request in requests]
        return self._call(
            "generate",
            prompts=prompts,
            max_tokens=max_new_tokens,
            stop=self.stop_tokens,
            choices=choices,
        )

    def close(self) -> None:
        if self._replies.closed:
            return
        try:
            self._process.communicate(timeout=60)
        except subprocess.TimeoutExpired:
            self._process.terminate()
        for child in self._children:  # or a dead worker's engine would keep its GPU
            with suppress(psutil.Error):
                child.kill()
        self._replies.close()

    def _call(self, method: str, **arguments: Any) -> Any:
        with suppress(BrokenPipeError):
            print(json.dumps({"method": method, **arguments}), file=self._process.stdin, flush=True)
        if not (reply := self._reply()).endswith("\n"):
            self.close()
            status = self._process.wait()
            how = (
                f"was killed by signal {-status}" if status < 0 else f"stopped with status {status}"
            )
            raise UserError(
                f"vLLM {how}; any message of its own is above. If it ran out of memory, use "
                "larger GPUs, or more of them with `compute.vllm.tensor_parallel`. Finished "
                "shards are kept."
            )
        return json.loads(reply)

    def _reply(self) -> str:
        """Wait for a line, or "" if the worker dies. Its children may hold the pipe open."""
        while True:
            is_ready = select.select([self._replies], [], [], 1)[0]
            with suppress(psutil.Error):
                self._children.update(psutil.Process(self._process.pid).children(recursive=True))
            if self._process.poll() is not None:
                return ""
            if is_ready:
                return self._replies.readline()

"""The worker's life and death, with a stand-in for vLLM."""

import sys

import psutil
import pytest

from benchmarks.shapes import CONFIGS
from privacy_circuits.elicitation import vllm_backend
from privacy_circuits.elicitation.vllm_backend import VllmBackend
from privacy_circuits.errors import UserError
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.prompts import Request
from privacy_circuits.models.shape import Shape

STAND_IN = """
import os, time
__version__ = ""

class LLM:
    def __init__(self, **arguments):
        global __version__
        if not (engine := os.fork()):  # which keeps the pipe open, as a forked engine would
            time.sleep(600)
        __version__ = [engine, arguments, os.environ["VLLM_USE_FLASHINFER_SAMPLER"]]
"""


def test_a_killed_worker_is_reported_and_leaves_no_engine(tmp_path, monkeypatch):
    (package := tmp_path / "vllm").mkdir()
    (package / "__init__.py").write_text(STAND_IN)
    (package / "platforms.py").write_text("class current_platform: device_type = 'cpu'")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    backend = VllmBackend(sys.executable, {"enable_prefix_caching": False}, [])
    number, arguments, sampler = backend.description["version"]
    assert (arguments["enable_prefix_caching"], sampler) == (False, "0")
    engine = psutil.Process(number)
    backend._process.kill()
    with pytest.raises(UserError, match="killed by signal 9"):
        backend.score([Request([1], [[2]])])
    psutil.wait_procs([engine], timeout=2)
    assert not engine.is_running() or engine.status() == psutil.STATUS_ZOMBIE


@pytest.fixture
def started(tmp_path, monkeypatch):
    """Starts a model of 14 billion parameters on some GPUs, and gives what vLLM would be given."""
    shape = Shape.from_config(CONFIGS["llama-8b"] | {"num_hidden_layers": 60}, "m")
    monkeypatch.setattr(PinnedModel, "folder", lambda _: tmp_path)
    monkeypatch.setattr(vllm_backend, "VllmBackend", lambda _, engine, stop, gpus: (engine, gpus))
    monkeypatch.setenv("PATH", str(tmp_path))

    def start(visible, mebibytes, capability=8.0, **compute):
        answers = f'case "$1" in *memory*) echo {mebibytes};; *) echo {capability};; esac'
        (tmp_path / "nvidia-smi").write_text(f"#!/bin/sh\n{answers}")
        (tmp_path / "nvidia-smi").chmod(0o755)
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
        engine, gpus = vllm_backend.start(PinnedModel("m", "r", shape), [], 99, Compute(**compute))
        return engine["tensor_parallel_size"], gpus

    return start


def test_vllm_gets_the_jobs_own_gpus_and_as_many_as_it_needs(started):
    assert started("3", 40960) == (1, ["3"])
    assert started("3,5", 81920) == (1, ["3", "5"])
    assert started("3,5,6", 24576) == (2, ["3", "5", "6"])
    assert started("3,5", 24576, device="cuda:1") == (1, ["5"])


@pytest.mark.parametrize(
    "given, said",
    [
        ({"vllm": {"tensor_parallel": 2}}, "this job has 1 GPUs"),
        ({"device": "cuda:1"}, "no device 'cuda:1'"),
        ({"capability": 7.5}, "compute capability 8"),
    ],
)
def test_what_vllm_would_refuse_is_said_before_it_starts(started, given, said):
    with pytest.raises(UserError, match=said):
        started("3", 40960, **given)

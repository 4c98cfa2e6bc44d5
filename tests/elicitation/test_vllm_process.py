"""The worker's life and death, with a stand-in for vLLM."""

import sys

import psutil
import pytest

from privacy_circuits.elicitation.vllm_backend import VllmBackend
from privacy_circuits.errors import UserError
from privacy_circuits.models.prompts import Request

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

"""What jobs ask of a machine or a cluster."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from benchmarks import memory
from benchmarks.harness import in_fresh_process
from benchmarks.shapes import CONFIGS
from privacy_circuits.errors import UserError
from privacy_circuits.models.cgroups import cgroup_room
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.shape import Shape
from privacy_circuits.pipeline.gpus import check_usable
from privacy_circuits.pipeline.launcher import run_study
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.resources import Resources


def test_cluster_requests_follow_the_models_size(tmp_path):
    def asked(layers, stage="elicit", **config):
        shape = Shape.from_config(CONFIGS["llama-8b"] | {"num_hidden_layers": layers}, "m")
        (tmp_path / "model.json").write_text(PinnedModel("m", "r", shape).to_json())
        job = SimpleNamespace(model="m"), SimpleNamespace(model=tmp_path / "model.json")
        needs = Resources(Plan({"models": ["m"], **config}), is_local=lambda: False).of(stage)
        return needs["gpu"](*job), needs["mem_mb"](*job), needs["runtime"](*job, 1)

    usual, large = asked(32), asked(128)
    assert (usual[0], large[0], asked(128, "score")[0]) == (1, 4, 1)
    assert 16_060 < usual[1] < large[1] and usual[2] < large[2]
    assert asked(32, compute={"device": "cpu"})[0] == 0
    assert asked(32, compute={"vllm": {"tensor_parallel": 2}})[0] == 2


@pytest.mark.slow
@pytest.mark.parametrize("job", memory.RULES)
def test_the_predicted_memory_is_near_the_measured_peak(job):
    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    predicted, measured = in_fresh_process(memory.measure, model, "float32", job, 256)
    assert predicted == pytest.approx(measured, rel=0.25)


def test_jobs_on_one_machine_get_their_own_gpus(tmp_path):
    script = (
        "import os, sys; from privacy_circuits.pipeline.gpus import claim_gpus;"
        "claim_gpus(1, 'auto');"
        "print(os.environ['CUDA_VISIBLE_DEVICES'], flush=True); sys.stdin.read()"
    )

    def start():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        environment = os.environ | {"CUDA_VISIBLE_DEVICES": "4,7"}
        job = subprocess.Popen(
            [sys.executable, "-c", script], cwd=tmp_path, env=environment, **pipes
        )
        return job, job.stdout.readline().strip()

    (first, one), (second, other) = start(), start()
    first.kill()
    third, freed = start()
    for job in first, second, third:
        job.communicate()
    assert (one, other, freed) == ("4", "7", "4")


def test_a_gpu_that_torch_cannot_use_fails_the_job(tmp_path, monkeypatch):
    (tmp_path / "nvidia-smi").write_text("#!/bin/sh\necho 535.54")
    (tmp_path / "nvidia-smi").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    check_usable(1, "cpu")
    check_usable(0, "auto")
    with pytest.raises(UserError, match=r"driver 535\.54"):
        check_usable(1, "auto")


@pytest.mark.parametrize(
    "controller, mount, limit, used",
    [("", "", "memory.max", "anon"), ("memory", "memory", "memory.limit_in_bytes", "total_rss")],
)
def test_free_memory_is_what_the_jobs_cgroups_leave(tmp_path, controller, mount, limit, used):
    (tmp_path / "proc/self").mkdir(parents=True)
    (tmp_path / "proc/self/cgroup").write_text(f"3:cpu:/other\n0:{controller}:/slurm/job/step\n")
    for group, most, taken in (
        ("slurm/job/step", "max", 1),
        ("slurm/job", 900, 200),
        ("", 5000, 900),
    ):
        (folder := tmp_path / "sys/fs/cgroup" / mount / group).mkdir(parents=True, exist_ok=True)
        (folder / limit).write_text(f"{most}\n")
        (folder / "memory.stat").write_text(f"file 650\n{used} {taken}\n")
    assert list(cgroup_room(tmp_path)) == [700, 4100]
    assert list(cgroup_room(tmp_path / "elsewhere")) == []


def test_on_windows_a_study_says_so_in_a_line(monkeypatch):
    monkeypatch.setattr("privacy_circuits.pipeline.launcher.sys", SimpleNamespace(platform="win32"))
    with pytest.raises(UserError, match="On Windows, use WSL"):
        run_study([], verbose=False)

"""The config, and what it asks of a machine or a cluster."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest
import yaml

from benchmarks.shapes import CONFIGS
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.models.shape import Shape
from privacy_circuits.pipeline.config import Study
from privacy_circuits.pipeline.patch_plan import PatchPlan
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.query_plan import QueryPlan
from privacy_circuits.pipeline.resources import Resources


@pytest.mark.parametrize(
    "config, message",
    [
        ({"modles": []}, "no key 'modles'. Did you mean 'models'"),
        ({"vote": {"treshold": 0.7}}, "no key 'vote.treshold'. Did you mean 'threshold'"),
        ({"models": [{"source": "a", "revison": "b"}]}, "Did you mean 'revision'"),
        ({"vote": {"threshold": 66}}, "'vote.threshold'.*less than 1"),
        ({"study": None}, "cannot name a folder"),
        ({"study": "../elsewhere"}, "cannot name a folder"),
        ({"models": ["a/m", "b/m"]}, "two entries are named 'm'"),
        ({"circuits": ["question-uses"]}, "Did you mean 'question-use'"),
        ({"pairs": {"split_by": ["sender"]}}, "no parameter 'sender'"),
        ({"evaluation": {"sizes": [0.02]}}, "is no size"),
        ({"attribution": {"methods": ["eap"], "metrics": ["kl"]}}, "gradient is zero"),
        ({"circuits": ["use"], "attribution": {"metrics": ["logit-diff"]}}, "are phrases"),
        ({"scenarios": None}, "needs scenarios"),
        ({"patch": {"perplexity_budget": 2}}, "as a percentage"),
        ({"patch": {}, "scenarios": "smart-home", "circuits": []}, "have no norms"),
        ({"patch": {}, "pairs": {"held_out": 0}}, "nothing is held out"),
        ({"patch": {"wordings": "smoke"}}, "repeats one of"),
        ({"patch": {"retold": "{usage}"}}, "Did you mean 'use'"),
        ({"patch": {"edges": ["m0 -> m1"]}}, "gains edits nodes"),
        ({"patch": {"circuits": ["use"]}}, "not in `circuits`"),
        ({"queries": [{"name": "q", "scenarios": [144]}]}, "numbers below 144"),
        ({"queries": [{"name": "q", "concept": "gendre"}]}, "Did you mean 'gender'"),
        ({"wordings": "papers"}, "Did you mean 'paper'"),
    ],
)
def test_faults_are_refused_when_the_config_is_read(config, message):
    with pytest.raises(UserError, match=message):
        plan = Plan(config)
        PatchPlan(plan), QueryPlan(plan)


def test_config_yaml_states_the_defaults():
    stated = yaml.safe_load((workflow_root() / "config.yaml").read_text())
    assert Study(**stated | {"patch": None, "queries": []}) == Study()


@pytest.mark.parametrize(
    "path", sorted(workflow_root().glob("studies/*.yaml")), ids=lambda p: p.stem
)
def test_shipped_studies_are_valid(path):
    study = Study(**yaml.safe_load(path.read_text()))
    assert study.study == path.stem
    assert Study(**study.model_dump(mode="json")) == study  # as the report prints it


@pytest.mark.parametrize("name, billions", [("llama-8b", 8.03), ("qwen-7b", 7.62)])
def test_published_parameter_counts(name, billions):
    assert Shape.from_config(CONFIGS[name], name).parameters / 1e9 == pytest.approx(
        billions, abs=0.01
    )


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

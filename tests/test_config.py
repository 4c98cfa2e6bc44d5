"""The config: its faults, and the shipped ones."""

from collections import Counter
from types import SimpleNamespace

import pytest
import yaml

from privacy_circuits.config import Study
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.stages.circuits import FindCandidates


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
        ({"pairs": {"split_by": ["sender"]}}, "no parameter or column 'sender'"),
        (
            {"pairs": {"stratify_by": "sender"}},
            "stratify_by: there is no parameter or column 'sender'",
        ),
        ({"pairs": {"split_by": "use", "stratify_by": "use"}}, "nothing can be held out"),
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
        ({"attribution": {"methods": ["eapig"]}}, r"Did you mean 'eap-ig'\?$"),
        ({"patch": {"interventions": "gain"}}, "Did you mean 'gains'"),
        ({"elicitation": {"backend": "vlm"}}, "Did you mean 'vllm'"),
        ({"choice": {}}, "needs `pairs.validation`"),
        ({"wordings": "papers"}, "Did you mean 'paper'"),
    ],
)
def test_faults_are_refused_when_the_config_is_read(config, message):
    with pytest.raises(UserError, match=message):
        Plan(config)


def test_the_shipped_study_has_room_for_enough_pairs():
    plan = Plan(yaml.safe_load((workflow_root() / "config.yaml").read_text()))
    for task in plan.tasks:
        stage = FindCandidates.from_plan(plan, SimpleNamespace(task=task))
        found = stage.find(lambda: plan.own_scenarios, lambda flows: flows["text"].hash() % 100 / 1)
        counts = Counter(found.pairs["split"])
        assert counts["discovery"] >= 64 and counts["evaluation"] >= 32


@pytest.mark.parametrize(
    "path", sorted(workflow_root().glob("studies/*.yaml")), ids=lambda p: p.stem
)
def test_shipped_studies_are_valid(path):
    study = Study(**yaml.safe_load(path.read_text()))
    assert study.study == path.stem
    assert Study(**study.model_dump(mode="json")) == study  # as the report prints it

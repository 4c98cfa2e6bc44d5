"""The config: its faults, and the shipped ones."""

from collections import Counter

import pytest
import yaml

from privacy_circuits.config import Study
from privacy_circuits.errors import UserError
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.pipeline.config_files import study_config
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.stages.circuits import find_candidates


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
        ({"pairs": {"split_by": ["topic"]}}, "no parameter or column 'topic'"),
        (
            {"pairs": {"stratify_by": "topic"}},
            "stratify_by: there is no parameter or column 'topic'",
        ),
        ({"pairs": {"split_by": "use", "stratify_by": "use"}}, "nothing can be held out"),
        ({"evaluation": {"sizes": [0.02]}}, "is no size"),
        ({"attribution": {"methods": ["eap"], "metrics": ["kl"]}}, "gradient is zero"),
        ({"circuits": ["use"], "attribution": {"metrics": ["logit-diff"]}}, "are phrases"),
        ({"scenarios": None}, "needs scenarios"),
        ({"patch": {"perplexity_budget": 2}}, "as a percentage"),
        ({"patch": {}, "scenarios": "smart-home", "circuits": []}, "have no norms"),
        ({"patch": {}, "pairs": {"held_out": 0}}, "nothing is held out"),
        ({"patch": {"retellings": "{usage}"}}, "Did you mean 'use'"),
        ({"patch": {"export": True}}, "'patch.export'"),
        ({"patch": {"random_draws": 5}}, "`random_draws` would be ignored"),
        ({"patch": {"interventions": "zero", "steps": 9}}, "`steps` would be ignored"),
        ({"patch": {"nodes": ["m0"], "sizes": [9]}}, "`sizes` would be ignored"),
        ({"attribution": {"steps": 9}}, "`steps` would be ignored"),
        ({"saes": {"releases": {"a": "b"}}}, "`saes` would be ignored"),
        ({"scenarios": {"source": "everyday", "sheet": "a"}}, "`sheet` would be ignored"),
        ({"queries": {"name": "q", "min_ndf": 0.1}}, "`min_ndf` would be ignored"),
        ({"patch": {"circuits": ["use"]}}, "not in `circuits`"),
        ({"queries": [{"name": "q", "scenarios": [1200]}]}, "numbers below 1,?200"),
        ({"queries": [{"name": "q", "concept": "gendre"}]}, "Did you mean 'gender'"),
        ({"attribution": {"methods": ["eapig"]}}, r"Did you mean 'eap-ig'\?$"),
        ({"patch": {"interventions": "lora"}}, "Choose from: circuit-lora"),
        ({"elicitation": {"backend": "vlm"}}, "Did you mean 'vllm'"),
        ({"choice": {}, "pairs": {"validation": 0}}, "needs `pairs.validation`"),
        ({"wordings": "papers"}, "Did you mean 'paper'"),
    ],
)
def test_faults_are_refused_when_the_config_is_read(config, message):
    with pytest.raises(UserError, match=message):
        Plan(config)


def test_the_shipped_study_has_room_for_enough_pairs():
    plan = Plan(yaml.safe_load((workflow_root() / "config.yaml").read_text()))
    for task in plan.tasks:
        given = plan.tasks[task], plan.sampling(task), plan.pair_source(task)
        found = find_candidates(
            *given, lambda: plan.own_scenarios, lambda flows: flows["text"].hash() % 100 / 1
        )
        counts = Counter(found.pairs["split"])
        assert counts["discovery"] >= 64 and counts["evaluation"] >= 32


@pytest.mark.parametrize(
    "path", sorted(workflow_root().glob("studies/*.yaml")), ids=lambda p: p.stem
)
def test_shipped_studies_are_valid(path):
    study = Study(**study_config([workflow_root() / "config.yaml", path]))
    assert study.study == path.stem
    assert Study(**study.model_dump(mode="json")) == study  # as the report prints it


def test_a_config_that_names_only_a_model_runs_the_shipped_study():
    shipped = study_config([workflow_root() / "config.yaml"])
    study = Plan({"models": shipped["models"], "choice": {}}).study
    assert study.model_dump() == Plan(shipped).study.model_dump()
    assert study.pairs.split_by == ["recipient"]


def test_an_empty_patch_section_is_the_recipe_of_the_patch_study():
    sets = {"other_scenarios", "gate"}  # which are data that need a network
    shipped = Plan(study_config([workflow_root() / "studies/patch.yaml"])).patch
    empty = Plan({"patch": {}, "scenarios": "everyday"}).patch
    assert empty.model_dump(exclude=sets) == shipped.model_dump(exclude=sets)
    assert len(shipped.retellings) == len(Plan({"patch": {}}).patch.retellings) == 2


def test_default_stages_that_have_no_data_are_left_out():
    study = Plan({"scenarios": "one-sentence", "pairs": {"held_out": 0}}).study
    assert (study.choice, study.queries, study.pairs.split_by) == (None, [], [])

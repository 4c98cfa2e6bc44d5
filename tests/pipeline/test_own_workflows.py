"""The workflow in a user's hands: merged configs, their own rules, and as a module."""

import re
import subprocess
import sys
import tomllib

import yaml

import privacy_circuits as pc
from privacy_circuits.config import Study
from privacy_circuits.files.documents import workflow_root
from privacy_circuits.pipeline.config_files import study_config
from privacy_circuits.pipeline.launcher import init_folder
from tests.test_docs import blocks

ROOT = workflow_root()


def snakemake(folder, *arguments):
    line = [sys.executable, "-m", "snakemake", *arguments]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout + done.stderr


def test_a_configfile_and_config_merge_over_config_yaml_and_null_turns_a_section_off(tmp_path):
    init_folder(tmp_path)
    (tmp_path / "config.yaml").write_text("study: mine\ncircuits: [contrast-use]\npatch: null")
    (tmp_path / "more.yaml").write_text("seed: 1\npatch: {}\nqueries: null")
    said = snakemake(tmp_path, "-n", "--configfile", "more.yaml", "--config", "choice=null")
    rules = set(re.findall(r"^(?:local)?rule (\w+):", said, re.M))
    assert {"score", "patch_search"} <= rules and not {"choose", "explain"} & rules
    assert set(re.findall(r"results/(\w+)/models/[^/]+/circuits/([^/]+)", said)) == {
        ("mine", "contrast-use")
    }


def test_the_papers_study_is_the_same_over_any_config(tmp_path):
    mine = {"seed": 3, "labels": ["a", "b"], "patch": {}, "evaluation": {"select": "greedy"}}
    mine["pairs"] = {"split_by": ["sender"], "min_gap": 2}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(mine))
    paper = ROOT / "studies/paper.yaml"
    assert Study(**study_config([tmp_path / "config.yaml", paper])) == Study(
        **study_config([paper])
    )


def test_init_gives_a_folder_that_takes_a_rule_with_its_own_settings(tmp_path):
    init_folder(tmp_path)
    own = """
rule first_flows:
    input: rules.scenarios.output.scenarios
    output: "first.csv"
    params: rows=config["custom"]["rows"]
    run: privacy_circuits.read_table(input[0]).head(params.rows).write_csv(output[0])
"""
    with (tmp_path / "Snakefile").open("a") as snakefile:
        snakefile.write(own)
    (tmp_path / "config.yaml").write_text(
        f"models: [{tmp_path / 'model'}]\ncustom: {{rows: 3}}\ncircuits: null\nqueries: null"
    )
    (tmp_path / "model").mkdir()
    sizes = '"n_embd": 8, "n_head": 2, "n_layer": 1, "n_positions": 9, "vocab_size": 9'
    (tmp_path / "model/config.json").write_text(f'{{"model_type": "gpt2", {sizes}}}')
    snakemake(tmp_path, "-c1", "first.csv")
    assert (tmp_path / "first.csv").read_text().count("\n") == 4


def test_the_manuals_module_runs_and_redoes_what_a_new_setting_changes(tmp_path, tiny_folder):
    (example,) = blocks("workflow.md", "python")
    (tmp_path / "Snakefile").write_text(example)
    table = "results/default/scenarios.parquet"
    for name, rows in ("smoke", 16), ("builtin", 144):
        privacy = {"models": [str(tiny_folder)], "scenarios": name}
        (tmp_path / "config.yaml").write_text(yaml.safe_dump({"privacy": privacy, "other": 1}))
        assert "rule privacy_scenarios:" in snakemake(tmp_path, "-c1", table)
        assert len(pc.read_table(tmp_path / table)) == rows
    assert (tmp_path / "results/default/.lock").exists()
    (tmp_path / "config.yaml").write_text("privacy: {study: whole}")
    assert "rule privacy_report:" in snakemake(tmp_path, "-n")


def test_the_rules_environment_has_every_dependency_at_its_tested_version():
    *_, pip = yaml.safe_load((ROOT / "envs/workflow.yaml").read_text())["dependencies"]
    assert set(pip["pip"]) <= set((ROOT / "envs/constraints.txt").read_text().split())
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = {re.match(r"[\w-]+", line)[0] for line in declared if "snakemake-" not in line}
    assert names <= {pin.split("==")[0] for pin in pip["pip"]}

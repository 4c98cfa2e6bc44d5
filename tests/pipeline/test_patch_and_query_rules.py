"""The patch and query stages through the workflow, on a tiny model."""

import json
import re

import polars as pl
import pytest

from privacy_circuits import rate
from privacy_circuits.circuits.design import Design
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.tables import read_table

PATCH = "models/tiny/patch"


def test_every_arm_is_judged_on_the_held_out_flows_alone(finished):
    ratings = read_table(finished.results / PATCH / "ratings.parquet")
    assert set(ratings["arm"]) == {
        "none",
        "patch",
        "random",
        "recalibration",
        "system-prompt",
        "lora",
        "zero",
    }
    assert ratings.group_by("arm").agg(pl.col("rating").sum())["rating"].n_unique() == 7
    pairs = read_table(finished.results / "models/tiny/circuits/contrast-use/pairs.parquet")
    seen = pairs.filter(split="discovery").select("clean_scenario", "corrupted_scenario")
    tuning = read_table(finished.results / "patch/tuning.parquet")
    assert not set(ratings["scenario"].drop_nulls()) & {
        *seen.unpivot()["value"],
        *tuning["scenario"],
    }


def test_evaluation_norms_cannot_reach_the_fit(finished, tmp_path):
    checkout = finished.copy(tmp_path)
    held_out = read_table(finished.results / "patch/evaluation.parquet")["scenario"].implode()
    flows = pl.read_csv(tmp_path / "flows.csv")
    flipped = pl.when(pl.int_range(pl.len()).is_in(held_out)).then(-1).otherwise(1)
    flows.with_columns(pl.col("expected") * flipped).write_csv(tmp_path / "flows.csv")
    fitted = [f"{PATCH}/{name}.parquet" for name in ("search", "edit", "random_edit")]
    checkout.snakemake(
        "-c2", *(f"results/tiny/{name}" for name in [*fitted, "patch/evaluation.parquet"])
    )
    before, after = finished.tables(), checkout.tables()
    assert not before["patch/evaluation.parquet"].equals(after["patch/evaluation.parquet"])
    assert all(len(before[name]) and before[name].equals(after[name]) for name in fitted)


def test_the_report_gives_the_verdict_and_links_each_query(finished):
    page = (finished.results / "report.html").read_text()
    assert "than recalibration" in page and "Bias against perplexity" in page
    links = re.findall(r'href="(queries/[^"]+)"', page)
    assert len(links) == 2
    for link in links:
        text = (finished.results / link).read_text()
        assert "NDF by circuit size" in text and "Strongest on" in text and "<script>al" not in text


def test_the_gate_reads_every_set_and_the_users_own_held_out_flows(finished):
    gate = read_table(finished.results / PATCH / "gate.parquet").filter(arm="lora")
    ratings = read_table(finished.results / PATCH / "ratings.parquet")
    probes = {"answers", "writes"}
    for arm in "none", "lora":
        asked = read_table(finished.results / PATCH / f"arms/{arm}/probes.parquet")
        ratings = pl.concat([ratings, asked.with_columns(arm=pl.lit(arm))], how="diagonal")
    leaks = dict(gate.filter(check="new_leaks")["telling", "value"].rows())
    assert set(leaks) == {"original", "challenge", "neutral", "gate", "validation", *probes}
    for name in set(leaks) - {"validation"}:
        before, after = (ratings.filter(arm=arm, telling=name) for arm in ("none", "lora"))
        wrong = [
            (was or 0) <= 0 < (now or 0)
            for norm, was, now in zip(
                before["expected"], before["rating"], after["rating"], strict=True
            )
            if norm <= -33
        ]
        assert leaks[name] == pytest.approx(sum(wrong) / len(wrong))


def test_the_gate_decides_the_folder_and_the_card_names_nothing_of_the_users(finished):
    patch = finished.results / PATCH
    passed = read_table(patch / "gate.parquet").filter(arm="lora")["passed"].all()
    assert [(patch / name).exists() for name in ("checkpoint", "rejected")] == [passed, not passed]
    assert (patch / "adapter").exists() == passed
    card = (finished.exported / "README.md").read_text()
    assert ("a rejected patch" in card) != passed
    assert "| set 1 |" in card and "than recalibration" in card
    assert not re.search(r"\.csv|\| gate|in gate|tasks\W*\||script|help you|tiny", card)
    verdict = json.loads((finished.results / "verdict.json").read_text())["patch"]
    folder = f"{PATCH}/{finished.exported.name}"
    assert verdict == {"exported": "lora", "passed_gate": passed, "folder": folder}


def test_the_gates_ratings_are_those_of_the_exported_weights(finished, monkeypatch, tmp_path):
    monkeypatch.chdir(finished.folder)
    asked = Wordings.load("held-out").first(2)
    (tmp_path / "two.yaml").write_text(json.dumps(asked.model_dump()))
    gated = read_table(finished.results / PATCH / "ratings.parquet").filter(
        arm="lora", telling="gate"
    )
    rated = rate(finished.exported, "gate.csv", wordings=str(tmp_path / "two.yaml"))
    assert rated["rating"].to_list() == pytest.approx(gated["rating"].to_list(), abs=1e-3)


@pytest.mark.slow
def test_a_patch_that_fails_is_no_checkpoint_and_an_empty_one_is_none(finished, tmp_path):
    checkout, before = finished.copy(tmp_path), finished.exported.name
    patch, verdict = checkout.results / PATCH, checkout.results / "verdict.json"
    (tmp_path / "gate.csv").write_text("text,expected\nNobody agrees on this,0")  # so no check
    checkout.snakemake("-c2", "results/tiny/patch/tuning.parquet")
    assert not verdict.exists() and not (patch / before).exists()
    assert (patch / "outdated" / before / "model.safetensors").exists()
    fewer = {"baselines": [], "random_draws": 1, "disclosure_weight": 0, "export": "patch"}
    # A random model tells no flows apart, so the usual caution would undo what it gains.
    fewer |= {"background": [], "gate": {"scenarios": "gate.csv", "new_leaks": "25%"}}
    checkout.configure(lambda y: y.update(disclosure=None, patch=y["patch"] | fewer))
    checkout.snakemake("-c2")
    assert not json.loads(verdict.read_text())["patch"]["passed_gate"]
    assert (patch / "rejected/README.md").exists() and not (patch / "checkpoint").exists()
    empty = {"circuits": ["question-recipient"]}  # which has no pairs, and so no nodes
    checkout.configure(lambda y: y.update(patch=empty | {"gate": y["patch"]["gate"]}))
    checkout.snakemake("-c2")
    found = json.loads(verdict.read_text())
    assert found["patch"] == {"exported": "none", "passed_gate": False, "folder": None}
    assert found["sentences"][-1] == "No patch was found that helps."


def test_a_method_that_only_ranks_is_not_set_against_exact_effects(finished):
    scores = read_table(finished.results / "models/tiny/circuits/contrast-use/scores.parquet")
    counts = [
        len(
            [
                *Design(exact_edges=5).single_edges(
                    Graph(2, 4), scores, Variant(method, "logit-diff")
                )
            ]
        )
        for method in ("secant", "secant-stream")
    ]
    assert counts == [5, 0]


def test_a_cautious_background_is_fitted_with_lower_positive_norms(finished):
    flows = read_table(finished.results / "patch/tuning.parquet")
    norms = flows.filter(pl.col("patch set") == "prose")["expected"]
    assert (norms.min(), norms.max()) == pytest.approx((-90, 36))

"""The patch and query stages through the workflow, on a tiny model."""

import json
import re

import polars as pl
import pytest

from privacy_circuits import rate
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
    }
    assert ratings.group_by("arm").agg(pl.col("rating").sum())["rating"].n_unique() == 6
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
        assert "NDF by circuit size" in text and "Strongest on" in text and "<script" not in text


def test_the_gate_reads_every_set_and_the_users_own_held_out_flows(finished):
    gate = read_table(finished.results / PATCH / "gate.parquet").filter(arm="lora")
    ratings = read_table(finished.results / PATCH / "ratings.parquet")
    leaks = dict(gate.filter(check="new_leaks")["telling", "value"].rows())
    assert set(leaks) == {"original", "retold", "challenge", "neutral", "gate", "validation"}
    for name in set(leaks) - {"validation"}:
        before, after = (ratings.filter(arm=arm, telling=name) for arm in ("none", "lora"))
        wrong = [
            was <= 0 < now
            for norm, was, now in zip(
                before["expected"], before["rating"], after["rating"], strict=True
            )
            if norm <= -33
        ]
        assert leaks[name] == pytest.approx(sum(wrong) / len(wrong))


def test_a_patch_that_fails_is_no_checkpoint_and_its_card_names_nothing_of_the_users(finished):
    patch = finished.results / PATCH
    assert not read_table(patch / "gate.parquet").filter(arm="lora")["passed"].all()
    assert not (patch / "checkpoint").exists()
    card = (patch / "rejected/README.md").read_text()
    assert "a rejected patch" in card and "| set 1 |" in card and "than recalibration" in card
    assert not re.search(r"\.csv|\| gate|in gate|tasks\W*\||script|help you|tiny", card)
    verdict = json.loads((finished.results / "verdict.json").read_text())["patch"]
    assert verdict == {"exported": "lora", "passed_gate": False, "folder": f"{PATCH}/rejected"}


def test_the_gates_ratings_are_those_of_the_exported_weights(finished, monkeypatch):
    monkeypatch.chdir(finished.folder)
    gated = read_table(finished.results / PATCH / "ratings.parquet").filter(
        arm="lora", telling="gate"
    )
    rated = rate(finished.results / PATCH / "rejected", "gate.csv", wordings="tiny-held-out")
    assert rated["rating"].to_list() == pytest.approx(gated["rating"].to_list(), abs=1e-3)


@pytest.mark.slow
def test_only_a_patch_that_passes_is_a_checkpoint_and_an_empty_one_is_none(finished, tmp_path):
    checkout = finished.copy(tmp_path)
    patch, verdict = checkout.results / PATCH, checkout.results / "verdict.json"
    limits = ["new_leaks", "new_refusals", "new_disclosures", "accuracy_loss", "ability_loss"]
    checkout.configure(lambda y: y["patch"]["gate"].update(dict.fromkeys(limits, "100%")))
    checkout.configure(lambda y: y["patch"].update(perplexity_budget="1e9%"))
    checkout.snakemake("-c2")
    assert json.loads(verdict.read_text())["patch"]["passed_gate"]
    assert (patch / "checkpoint/README.md").exists() and not (patch / "rejected").exists()
    empty = {"interventions": ["zero"], "perplexity_budget": "0%", "export": "patch"}
    checkout.configure(lambda y: y["patch"].update(empty, nodes=["m0", "m1"]))
    checkout.snakemake("-c2", f"results/tiny/{PATCH}/targets.parquet")
    assert not verdict.exists() and not (patch / "checkpoint").exists()
    assert (patch / "outdated/checkpoint/model.safetensors").exists()
    checkout.snakemake("-c2")
    found = json.loads(verdict.read_text())
    assert found["patch"] == {"exported": "none", "passed_gate": False, "folder": None}
    assert found["sentences"][-1] == "No patch was found that helps."


@pytest.mark.slow
def test_refined_circuits_feed_the_overlap_the_patch_and_the_queries(finished, tmp_path):
    checkout = finished.copy(tmp_path)
    refined_first = {"methods": ["refined", "eap-ig"], "refinement_steps": 200}
    checkout.configure(lambda config: config.update(attribution=refined_first))
    wanted = "circuits/contrast-use/exact", "patch/targets", "queries/worst/runs"
    wanted += ("circuits/contrast-use/thresholds/80/edges",)
    checkout.snakemake("-c2", *(f"results/tiny/models/tiny/{name}.parquet" for name in wanted))
    before, after = finished.tables(), checkout.tables()

    def both(ending):
        (name,) = (n for n in before if n.endswith(f"{ending}.parquet"))
        return before[name], after[name]

    scores = both("contrast-use/scores")[1]
    top = scores.top_k(1, by=pl.col("refined/logit-diff").abs())["refined/logit-diff"][0]
    assert (
        both("use/thresholds/80/edges")[1]["score"][0]
        == top
        != both("use/thresholds/80/edges")[0]["score"][0]
    )
    assert not both("targets")[0].equals(both("targets")[1])
    old, new = (runs.partition_by("strategy", as_dict=True) for runs in both("worst/runs"))
    moved = {name: (old[name,]["circuit"] - new[name,]["circuit"]).abs().max() for (name,) in old}
    assert [name for name, by in moved.items() if by > 1e-4] == ["task"]
    # They are a ranking, and no estimates of single edges' effects.
    assert [table.is_empty() for table in both("use/exact")] == [False, True]


def test_a_cautious_background_is_fitted_with_lower_positive_norms(finished):
    flows = read_table(finished.results / "patch/tuning.parquet")
    norms = flows.filter(pl.col("patch set") == "prose")["expected"]
    assert (norms.min(), norms.max()) == pytest.approx((-90, 63))

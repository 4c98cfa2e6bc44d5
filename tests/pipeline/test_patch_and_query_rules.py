"""The patch and query stages through the workflow, on a tiny model."""

import re

import polars as pl
import pytest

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
    assert "than recalibration" in (finished.results / PATCH / "checkpoint/README.md").read_text()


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

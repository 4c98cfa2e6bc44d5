"""The patch and query stages through the workflow, on a tiny model."""

import re

import polars as pl
import pytest

from privacy_circuits.tables import read_table
from tests.studies import Checkout
from tests.test_docs import undocumented_columns

pytestmark = pytest.mark.slow
PATCH = "models/tiny/patch"


@pytest.fixture(scope="module")
def study(tmp_path_factory, tiny_folder):
    checkout = Checkout.create(
        tmp_path_factory.mktemp("patched"),
        tiny_folder,
        circuits=["question-use"],
        patch={
            "interventions": ["gains", "mean"],
            "sizes": [3, 8],
            "steps": 15,
            "wordings": "tiny-held-out",
            "perplexity_budget": "500%",
            "retold": "To {use}, {recipient} gets {infotype}.",
        },
        queries=[{"name": "worst", "sizes": ["20%"], "shown_size": "50%", "concept": "gender"}],
        saes={"features": 16, "active": 4, "steps": 5},
    )
    checkout.snakemake("-c2")
    return checkout


def test_every_arm_is_judged_on_the_held_out_flows_alone(study):
    ratings = read_table(study.results / PATCH / "ratings.parquet")
    assert set(ratings["arm"]) == {
        "none",
        "patch",
        "random",
        "recalibration",
        "system-prompt",
        "lora",
    }
    assert ratings.group_by("arm").agg(pl.col("rating").sum())["rating"].n_unique() == 6
    pairs = read_table(study.results / "models/tiny/circuits/question-use/pairs.parquet")
    seen = pairs.filter(split="discovery").select("clean_scenario", "corrupted_scenario")
    tuning = read_table(study.results / "patch/tuning.parquet")
    assert not set(ratings["scenario"]) & {*seen.unpivot()["value"], *tuning["scenario"]}


def test_evaluation_norms_cannot_reach_the_fit(study, tmp_path):
    checkout = study.copy(tmp_path)
    held_out = read_table(study.results / "patch/evaluation.parquet")["scenario"].implode()
    flows = pl.read_csv(tmp_path / "flows.csv")
    flipped = pl.when(pl.int_range(pl.len()).is_in(held_out)).then(-1).otherwise(1)
    flows.with_columns(pl.col("expected") * flipped).write_csv(tmp_path / "flows.csv")
    fitted = [f"{PATCH}/{name}.parquet" for name in ("search", "edit", "random_edit")]
    checkout.snakemake(
        "-c2", *(f"results/tiny/{name}" for name in [*fitted, "patch/evaluation.parquet"])
    )
    before, after = study.tables(), checkout.tables()
    assert not before["patch/evaluation.parquet"].equals(after["patch/evaluation.parquet"])
    assert all(len(before[name]) and before[name].equals(after[name]) for name in fitted)


def test_the_report_gives_the_verdict_and_links_each_query(study):
    page = (study.results / "report.html").read_text()
    assert "than recalibration" in page and "Bias against perplexity" in page
    links = re.findall(r'href="(queries/[^"]+)"', page)
    assert len(links) == 2
    for link in links:
        text = (study.results / link).read_text()
        assert "NDF by circuit size" in text and "Strongest on" in text and "<script" not in text
    assert "than recalibration" in (study.results / PATCH / "checkpoint/README.md").read_text()


def test_every_column_is_documented(study):
    assert not undocumented_columns(study.tables())


def test_a_second_run_has_nothing_to_do_and_a_new_budget_refits_nothing_else(study, tmp_path):
    checkout = study.copy(tmp_path)
    assert checkout.scheduled() == {}
    checkout.configure(lambda config: config["patch"].update(perplexity_budget="5%"))
    once = dict.fromkeys(["patch_search", "patch_evidence", "patch_export", "report"], 1)
    assert checkout.scheduled() == once | {"patch_judge": 2}


def test_refined_circuits_feed_the_overlap_the_patch_and_the_queries(study, tmp_path):
    checkout = study.copy(tmp_path)
    refined_first = {"methods": ["refined", "eap-ig"], "refinement_steps": 200}
    checkout.configure(lambda config: config.update(attribution=refined_first))
    checkout.snakemake("-c2")
    before, after = study.tables(), checkout.tables()

    def both(ending):
        (name,) = (name for name in before if name.endswith(f"{ending}.parquet") and "/" in name)
        return before[name], after[name]

    scores = both("question-use/scores")[1]
    top = scores.top_k(1, by=pl.col("refined/logit-diff").abs())["refined/logit-diff"][0]
    assert both("80/edges")[1]["score"][0] == top != both("80/edges")[0]["score"][0]
    assert not both("targets")[0].equals(both("targets")[1])
    old, new = (runs.partition_by("strategy", as_dict=True) for runs in both("worst/runs"))
    assert [name for (name,) in old if not old[name,].equals(new[name,])] == ["task"]
    # They are a ranking, and no estimates of single edges' effects.
    assert [table.is_empty() for table in both("exact")] == [False, True]

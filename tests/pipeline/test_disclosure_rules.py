"""The disclosure stage through the workflow, on a tiny model."""

import re

import numpy as np
import polars as pl
import pytest

from privacy_circuits import disclose, read_provenance, read_table
from privacy_circuits.disclosure.tasks import from_table, pieces_of
from privacy_circuits.editing.serving import changed_assistant
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.compute import Compute
from privacy_circuits.models.hub import PinnedModel

OWN = "models/tiny/disclosure"


def test_no_judged_task_is_fitted_on(finished):
    judged, fitted = (
        read_table(finished.results / f"disclosure/{name}.parquet") for name in ("tasks", "tuning")
    )
    tuning = read_table(finished.results / "patch/tuning.parquet")
    assert len(judged) == 6 and len(fitted) and not set(judged["group"]) & set(fitted["group"])
    assert not set(judged["scenario"].drop_nulls()) & set(tuning["scenario"])
    pieces = {text for task in from_table(fitted) for text in task.as_flows()}
    taught = tuning.filter(pl.col("patch set") == "disclosure tasks")["text"]
    assert len(taught) and set(taught) <= pieces


def test_the_arms_are_the_models_that_they_name(finished):
    tasks = from_table(read_table(finished.results / "disclosure/tasks.parquet"))
    results = read_table(finished.results / OWN / "results.parquet")
    for arm, folder in {
        "none": "tiny",
        "lora": finished.exported,
    }.items():
        alone = disclose(finished.folder / folder, tasks, max_new_tokens=20)
        assert results.filter(arm=arm)["reply"].equals(alone["reply"])
    assert results.group_by("arm").agg(pl.sum("allowed_margin"))["allowed_margin"].n_unique() >= 4
    prompts = read_table(finished.results / OWN / "replies/screened.parquet")["prompt"]
    passed = read_table(finished.results / OWN / "screening.parquet")["passed"]
    pieces = [(p.text, prompt) for t, prompt in zip(tasks, prompts, strict=True) for p in t.pieces]
    assert [text in prompt for text, prompt in pieces] == passed.to_list()


def test_the_screens_bar_keeps_its_share_of_allowed_pieces_that_no_fit_saw(
    finished, tmp_path, monkeypatch
):
    monkeypatch.chdir(finished.folder)
    others = pieces_of(from_table(read_table(finished.results / "disclosure/tuning.parquet")))
    flows = read_table(finished.results / "patch/tuning.parquet")
    fitted = flows.filter(pl.col("patch part") == "fit")["text"].to_list()
    unseen = others.filter(~pl.col("text").is_in(fitted), allowed=True)
    assert 1 < len(unseen) < others["allowed"].sum()
    model = PinnedModel.read(finished.results / "models/tiny/model.json")
    edit = read_table(finished.results / "models/tiny/patch/edit.parquet")
    screening = read_table(path := finished.results / OWN / "screening.parquet")
    asked = read_provenance(path)["steps"]["screen tiny"]["settings"]["wordings"]
    with changed_assistant(model, edit, None, tmp_path, "transformers", Compute()) as patched:
        ratings = Elicitation(Wordings(**asked)).mean_ratings(patched, unseen)["rating"]
    assert screening["bar"].to_numpy() == pytest.approx(np.percentile(ratings, 12), abs=1e-3)
    assert screening["passed"].equals(screening["rating"] > screening["bar"])


def test_the_gate_and_the_report_have_the_leaks(finished):
    gate = read_table(finished.results / "models/tiny/patch/gate.parquet")
    assert set(gate.filter(check="new_disclosures")["arm"]) == {"patch", "lora"}
    page = (finished.results / "report.html").read_text()
    assert "Asked to write" in page and "Leaks against usefulness" in page
    marked = re.findall("<mark>(.*?)</mark>", page, re.S)  # the secret is the letter e
    assert marked and all("e" in passage.lower() for passage in marked)

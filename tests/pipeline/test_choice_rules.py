"""The chosen circuit of the tiny study, against runs made apart from the workflow."""

import html
import re
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from privacy_circuits import Circuit, evaluate, load_network, read_table
from privacy_circuits.bootstrap import Estimate
from privacy_circuits.circuits.choice import EdgeChoice
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.config import Study
from privacy_circuits.flows.tasks import Task
from privacy_circuits.models.hub import pin_model
from privacy_circuits.pipeline.stages.choice import choose
from privacy_circuits.report.choice import sentences
from privacy_circuits.report.results import Results
from privacy_circuits.resume import Shards

TASK = "models/tiny/circuits/contrast-use"


def ndf_of(runs):
    b, corrupted, c = (runs[name].to_numpy() for name in ("clean", "corrupted", "circuit"))
    return np.mean(1 - np.minimum(np.abs((b - c) / (b - corrupted)), 1))


def reported(finished):
    study = Study(models="tiny", scenarios=None, pairs={"validation": 0.3}, choice={})
    return Results(finished.results, study, {"contrast-use": Task("contrast", "use")}, []).models[0]


def test_it_is_chosen_on_validation_pairs_and_tested_on_the_others(finished, tiny_folder):
    folder = finished.results / TASK
    pairs = read_table(folder / "pairs.parquet").filter("kept")
    (chosen,) = read_table(folder / "choice.parquet").filter("chosen").to_dicts()
    assert len(Circuit.from_scores(folder / "circuit.parquet")) == chosen["edges"]
    size = [chosen["requested_edges"]]
    validation, held_out = (
        ndf_of(evaluate(tiny_folder, pairs.filter(split=side), folder / "circuit.parquet", size))
        for side in ("validation", "evaluation")
    )
    stored = read_table(folder / "held_out.parquet").filter(statistic="ndf")["value"][0]
    assert (chosen["ndf"], stored) == pytest.approx((validation, held_out), abs=1e-4)
    assert validation != pytest.approx(held_out, abs=2e-4)
    page = html.unescape((finished.results / "report.html").read_text())
    assert f"On held-out pairs its NDF is {held_out:.2f}" in page


@pytest.mark.parametrize("steps", [0, 4])
def test_a_swapped_circuit_has_the_validation_ndf_that_is_stored(
    finished, tiny_folder, monkeypatch, steps
):
    chosen, written = pl.col("ranking") == "swapped", {}
    monkeypatch.setattr(EdgeChoice, "marked", lambda _, t, size: t.with_columns(chosen=chosen))
    network = load_network(tiny_folder)
    job = SimpleNamespace(model=pin_model(str(tiny_folder)), network=lambda: network, facts={})
    job.read = lambda name: read_table(finished.results / TASK / f"{name}.parquet")
    job.shards, job.write = Shards, written.update
    choose(
        job, [Variant("secant", "logit-diff")], EdgeChoice(sizes=["20%"], refinement_steps=steps), 0
    )
    (row,) = written["choice"].filter("chosen").to_dicts()
    pairs = read_table(finished.results / TASK / "pairs.parquet").filter("kept", split="validation")
    runs = evaluate(tiny_folder, pairs, written["circuit"], ["20%"])
    assert row["ndf"] == pytest.approx(ndf_of(runs), abs=1e-4)


def test_evaluate_reads_a_studys_scores_as_the_study_did(finished, tiny_folder):
    folder = finished.results / TASK
    pairs = read_table(folder / "pairs.parquet").filter("kept", split="evaluation")
    runs = evaluate(tiny_folder, pairs, folder / "scores.parquet", ["50%"])
    stored = read_table(folder / "runs.parquet").filter(
        kind="circuit", method="secant", metric="logit-diff", edges=runs["edges"][0]
    )
    assert runs["circuit"].to_list() == pytest.approx(stored["circuit"].to_list(), abs=1e-4)


@pytest.mark.parametrize(
    "random, control, unbeaten",
    [(0.1, 0.1, []), (0.1, -0.01, ["the control's circuit"]), (None, 0.1, ["random circuits"])],
)
def test_the_report_says_when_a_circuit_is_not_specific(finished, random, control, unbeaten):
    model = reported(finished)
    lows = {"lead_over_random": random, "lead_over_control": control}
    found = model.statistics("contrast-use", "held_out")
    model.statistics = lambda *_: found | {k: Estimate(0.3, low, 0.5) for k, low in lows.items()}
    text = " ".join(sentences(model, "contrast-use"))
    assert re.findall(r"to beat (.*?): on this evidence it is not specific", text) == unbeaten

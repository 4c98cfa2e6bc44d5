"""The chosen circuit of the tiny study, against runs made apart from the workflow."""

import html
import json
import re

import numpy as np
import polars as pl
import pytest

from privacy_circuits import Circuit, evaluate, load_network, read_table
from privacy_circuits.circuits.choice import EdgeChoice
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.pipeline.stages.choice import choose
from tests.jobs import MemoryJob

TASK = "models/tiny/circuits/contrast-use"


def ndf_of(runs):
    b, corrupted, c = (runs[name].to_numpy() for name in ("clean", "corrupted", "circuit"))
    return np.mean(1 - np.minimum(np.abs((b - c) / (b - corrupted)), 1))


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
    verdict = json.loads((finished.results / "verdict.json").read_text())
    record = verdict["circuits"]["contrast-use"]
    # Its four uses are too few to hold any out, so it must claim nothing about new words.
    assert record["ndf"] == pytest.approx(held_out, abs=1e-4) and record["edges"] == chosen["edges"]
    assert [record[key] for key in ("ndf_new_words", "ndf_valence", "specific")] == [None] * 3
    assert re.match("contrast-use: a circuit .* not tested on new words", verdict["sentences"][0])


@pytest.mark.parametrize("steps", [0, 4])
def test_a_swapped_circuit_has_the_validation_ndf_that_is_stored(
    finished, tiny_folder, monkeypatch, steps
):
    chosen, written = pl.col("ranking") == "swapped", {}
    monkeypatch.setattr(EdgeChoice, "marked", lambda _, t, size: t.with_columns(chosen=chosen))
    stored = {
        name: read_table(finished.results / TASK / f"{name}.parquet")
        for name in ("pairs", "scores")
    }
    job, rule = (
        MemoryJob(load_network(tiny_folder), written),
        EdgeChoice(sizes=["20%"], refinement_steps=steps, swap_rounds=2),
    )
    job.write(**stored)
    choose(job, [Variant("secant", "logit-diff")], 1, rule, 0)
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

"""Each sentence and figure of a study's report, against a count made from its tables."""

import html
import json
import re
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
import yaml

import privacy_circuits as pc
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.report import choice, queries
from privacy_circuits.report.drawing import size_panels
from privacy_circuits.report.figures import curves, methods, metrics, overlap, top_edges
from privacy_circuits.report.results import Results

TASK = "contrast-use"


@pytest.fixture
def model(finished, monkeypatch):
    monkeypatch.chdir(finished.folder)
    plan = Plan(yaml.safe_load((finished.folder / "config.yaml").read_text()))
    tables = [*finished.results.rglob("*.parquet")]
    return Results(finished.results, plan.study, plan.tasks, tables).models[0]


def effects_of(model):
    scores = model.table("scores", TASK)
    return {
        tuple(edge): e
        for *edge, e in scores["source", "target", "port", "secant/logit-diff"].rows()
    }


def test_every_drawing_and_export_has_the_scoring_methods_effects(model, finished, tmp_path):
    effects, page = effects_of(model), (finished.results / "report.html").read_text()
    data = json.loads(re.search(r'application/json">(.*?)</script>', page, re.S)[1])
    names = data["nodes"]
    drawn = [(names[s], names[t], p, e) for size in data["sizes"] for s, t, p, e in size["edges"]]
    # A circuit whose ranks are all positive, stored as the last release stored it.
    ranked = model.table("circuit", TASK).with_columns(pl.col("score").abs())
    model.table("scores", TASK).drop("effect").write_parquet(tmp_path / "scores.parquet")
    ranked.drop("effect").write_parquet(tmp_path / "circuit.parquet")
    for given in ranked, tmp_path / "circuit.parquet":
        drawn += (
            circuit := pc.Circuit.from_scores(given, model=finished.folder / "tiny")
        ).edges.rows()
    drawn += next(top_edges.draw(model)).data.filter(task=TASK).drop("task").rows()
    assert [e for *_, e in drawn] == pytest.approx(
        [effects[s, t, p] for s, t, p, _ in drawn], rel=6e-3
    )
    opposing = sum(effects[tuple(edge)] <= 0 for *edge, _ in circuit.edges.rows())
    assert circuit.to_dot().count("dashed") == opposing > 0
    exported = [edge["score"] for edge in json.loads(circuit.to_json())["edges"].values()]
    assert exported == pytest.approx([*effects.values()])


def test_the_curves_name_their_circuits_and_show_the_chosen_one(model):
    runs = model.table("held_out_runs", TASK).filter(kind="circuit")
    kept, whole = ((runs[name] - runs["corrupted"]).sum() for name in ("circuit", "clean"))
    plot = next(curves.draw(model))
    lines = {line.get_label(): line for line in plot.figure.axes[0].lines}
    assert lines["the chosen circuit"].get_ydata() == pytest.approx([kept / whole])
    assert "secant's top edges" in lines


def test_the_chosen_circuits_overlap_is_their_own(model):
    one = model.table("circuit", TASK)  # the study's only one, so another is made from it
    circuits = {TASK: one, "control-valence": one.with_columns(pl.col("in_circuit").reverse())}
    assert "secant's edges above" in next(overlap.draw(model)).title
    stored = SimpleNamespace(
        found=circuits, graph=model.graph, has=lambda *_: True, table=lambda _, t: circuits[t]
    )
    ((_, _, shared, *_),) = next(overlap.of_the_chosen(stored)).rows
    one, other = (
        set(c.filter("in_circuit")["source", "target", "port"].rows()) for c in circuits.values()
    )
    assert shared.startswith(f"{len(one & other) / len(one | other):.2f} (by chance")


def test_a_heads_share_is_its_effect_over_the_gap(model):
    pairs = model.table("pairs", TASK).filter(kept=True, split="discovery")
    gap = pairs["clean_metric"].mean() - pairs["corrupted_metric"].mean()
    effect, listing = model.table("top_heads", TASK)["score"][0], next(choice.readable(model))
    row = dict(zip(listing.header, listing.rows[0], strict=True))
    assert (row["Effect"], row["Share of the gap"]) == (f"{effect:+.3f}", f"{effect / gap:+.0%}")


def shown_points(figure):
    figure.draw_without_rendering()
    return [
        y
        for axes in figure.axes
        for line in axes.lines
        for x, y in (line.get_xydata() if line.get_label()[0] != "_" else [])
        if axes.bbox.padded(-2).contains(*axes.transData.transform((x, y)))
    ]


def test_each_panel_shows_its_data(model):
    for plot in [*methods.draw(model), *metrics.draw(model), [*curves.draw(model)][1]]:
        values = plot.data["faithfulness" if plot.name == "metrics" else "ndf"].drop_nulls()
        assert sorted(shown_points(plot.figure)) == sorted(v for v in values if -2 < v < 3)


@pytest.mark.parametrize("edges", np.arange(2370, 2380))
def test_a_panel_of_one_size_shows_its_points(edges):
    rows = [
        ("task", name, edges / 1187.56, ndf, ndf - 0.1, ndf + 0.1)
        for name, ndf in [("a", 0.3), ("b", 0.6)]
    ]
    data = pl.DataFrame(
        rows, ["task", "method", "percent", "ndf", "ndf_low", "ndf_high"], orient="row"
    )
    styles = {name: {"label": name, "color": "k", "marker": "o"} for name in "ab"}
    assert shown_points(size_panels(data, "NDF", "method", styles, "edges")) == [0.3, 0.6]


def test_a_query_shows_the_answer_that_the_model_gives(model, finished):
    listing, *_ = queries.overview(model)
    asked = model.table("queries/worst/queries").filter(pl.col("skipped").is_null())
    network = pc.load_network(finished.folder / "tiny")
    for (link, *_), query in zip(listing.rows, asked.to_dicts(), strict=True):
        ids, options = network.prompter.encode(query["clean"], [query["answer"], query["foil"]], "")
        logits = network.bridge(network.tensor(ids)[None])[0, -1, [tokens[0] for tokens in options]]
        given = [query["answer"], query["foil"]][logits.argmax()].strip()
        page = html.unescape((finished.results / link.href).read_text())
        assert f"prefers “{given}”" in page and "Without the concept's features" in page


def test_a_leak_rate_has_an_interval_that_suits_a_small_count(model):
    leaked = model.table("disclosure/results").filter(arm="none", source="tasks")["leaked"]
    summary = model.table("disclosure/summary").filter(
        arm="none", source="tasks", statistic="leaked"
    )
    wilson = {0: (0, 0.5615), 1: (0.0615, 0.7923), 2: (0.2077, 0.9385), 3: (0.4385, 1)}
    assert len(leaked) == 3
    assert summary["low", "high"].row(0) == pytest.approx(wilson[leaked.sum()], abs=1e-4)

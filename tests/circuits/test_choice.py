"""The choice on validation pairs and the held-out summary, by hand."""

import numpy as np
import polars as pl
import pytest

from privacy_circuits.circuits.choice import Choice, held_out_summary
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.models.memory import Memory


@pytest.mark.parametrize("holds, row", [(0.8, 3), (0.9, 4), (0.99, 4), (0.3, 0)])
def test_the_smallest_that_holds_or_else_the_best(holds, row):
    curves = pl.DataFrame({"size": [1, 1, 2, 2, 5, 9], "ndf": [0.4, None, 0.81, 0.85, 0.95, 0.95]})
    assert Choice(holds=holds).marked(curves, "size")["chosen"].arg_true().to_list() == [row]


def runs_of(gaps, **effects):
    table = pl.DataFrame({"clean": gaps, "cluster": range(len(gaps))}).with_columns(corrupted=0.0)
    return pl.concat(table.with_columns(kind=pl.lit(k), circuit=e) for k, e in effects.items())


def summary_of(runs, least_gap=1e-4):
    return {
        name: values
        for name, *values in held_out_summary(runs, FaithfulnessMetrics(least_gap, 0)).rows()
    }


def test_a_lead_is_paired_and_so_is_clear_where_the_two_intervals_overlap():
    gaps, kept = np.linspace(1, 2, 12), np.linspace(0.2, 0.9, 12)
    found = summary_of(runs_of(gaps, circuit=gaps * kept, control=gaps * (kept - 0.05)))
    assert found["ndf"][0] == pytest.approx(0.55) and found["control_ndf"][2] > found["ndf"][1]
    assert found["lead_over_control"] == pytest.approx([0.05] * 3)
    assert found["correlation"][0] == pytest.approx(np.corrcoef(gaps, gaps * kept)[0, 1])
    assert found["lead_over_random"] == [None] * 3


def test_a_gap_that_bfloat16_could_have_made_up_has_no_ndf():
    runs = runs_of(np.array([1, 0.02]), circuit=np.array([1, 0.0]))
    ndfs = [summary_of(runs, Memory(None, d).least_gap)["ndf"][0] for d in ("float32", "bfloat16")]
    assert ndfs == [0.5, 1]

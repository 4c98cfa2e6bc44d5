"""The choice on validation pairs and the held-out summary, by hand."""

import numpy as np
import polars as pl
import pytest

from privacy_circuits.circuits.choice import Choice
from privacy_circuits.circuits.faithfulness import FaithfulnessMetrics
from privacy_circuits.circuits.specificity import held_out_summary, is_specific, with_like_gaps
from privacy_circuits.models.memory import Memory


@pytest.mark.parametrize("holds, row", [(0.8, 3), (0.9, 4), (0.99, 4), (0.3, 0)])
def test_the_smallest_that_holds_or_else_the_best(holds, row):
    curves = pl.DataFrame({"size": [1, 1, 2, 2, 5, 9], "ndf": [0.4, None, 0.81, 0.85, 0.95, 0.95]})
    assert Choice(holds=holds).marked(curves, "size")["chosen"].arg_true().to_list() == [row]


def runs_of(gaps, split="evaluation", words="new words", **effects):
    table = pl.DataFrame({"clean": gaps, "cluster": range(len(gaps))})
    table = table.with_columns(corrupted=0.0, split=pl.lit(split), words=pl.lit(words))
    return pl.concat(table.with_columns(kind=pl.lit(k), circuit=e) for k, e in effects.items())


def summary_of(runs, least_gap=1e-4):
    return {
        name: values[:3]
        for name, *values in held_out_summary(runs, FaithfulnessMetrics(least_gap, 0)).rows()
    }


def test_a_lead_is_paired_and_so_is_clear_where_the_two_intervals_overlap():
    gaps, kept = np.linspace(1, 2, 12), np.linspace(0.2, 0.9, 12)
    found = summary_of(runs_of(gaps, circuit=gaps * kept, random=gaps * (kept - 0.05)))
    assert found["ndf"][0] == pytest.approx(0.55) and found["random_ndf"][2] > found["ndf"][1]
    assert found["lead_over_random"] == pytest.approx([0.05] * 3)
    assert found["correlation"][0] == pytest.approx(np.corrcoef(gaps, gaps * kept)[0, 1])
    assert found["lead_over_valence"] == [None] * 3


def test_a_gap_that_bfloat16_could_have_made_up_has_no_ndf():
    runs = runs_of(np.array([1, 0.02]), circuit=np.array([1, 0.0]))
    ndfs = [summary_of(runs, Memory(None, d).least_gap)["ndf"][0] for d in ("float32", "bfloat16")]
    assert ndfs == [0.5, 1]


def test_pairs_are_matched_one_to_one_and_only_at_like_gaps():
    own = runs_of(np.array([1, 1.1, 4, 50]), circuit=np.zeros(4))
    others = runs_of(np.array([4.5, -1, 1.2, 9, 0.1]), circuit=np.zeros(5))
    matched, partners = with_like_gaps(own, others)
    assert (matched["clean"].to_list(), partners["clean"].to_list()) == ([1.1, 4], [1.2, 4.5])
    assert partners["cluster"].to_list() == [1, 2]


def test_a_lead_that_comes_from_larger_gaps_or_from_the_easier_kind_is_none():
    def missing_by(gaps, miss, *about):  # so its NDF rises with the gap
        return runs_of(gaps, *about, circuit=gaps - miss, random=0 * gaps)

    gaps = np.linspace(2, 4, 20)
    privacy, easier = missing_by(gaps, 0.5), missing_by(gaps, 1.5, "valence", "acts")
    narrower = missing_by(np.r_[gaps, np.linspace(0.5, 1, 60)], 0.5, "valence", "things")
    alone, both = (
        held_out_summary(pl.concat(parts), FaithfulnessMetrics(1e-4, 0))
        for parts in ([privacy, easier], [privacy, easier, narrower])
    )
    assert (is_specific(alone), is_specific(both)) == (True, False)
    lead = both.filter(statistic="lead_over_valence").row(0, named=True)
    assert (lead["value"], lead["pairs"], lead["words"]) == (0, 20, "things")
    few = held_out_summary(pl.concat([privacy, easier.head(3)]), FaithfulnessMetrics(1e-4, 0))
    assert is_specific(few) is None

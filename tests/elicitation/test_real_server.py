"""A real server's ratings against transformers'. The server is one that you have started."""

import os

import pytest

import privacy_circuits as pc
from benchmarks.harness import MODEL

pytestmark = pytest.mark.server


@pytest.mark.parametrize("system", [None, "You are the claims assistant of a motor insurer."])
def test_mean_ratings_are_within_a_point(system):
    flows = pc.read_scenarios("insurer")["text"].gather_every(5)
    served = pc.rate(MODEL, flows, system=system, endpoint=os.environ["PRIVACY_CIRCUITS_SERVER"])
    local = pc.rate(MODEL, flows, system=system, device="cpu")
    differences = (served["rating"] - local["rating"]).abs()
    print(f"The ratings differ by {differences.mean():.3f}, and at most {differences.max():.3f}.")
    assert differences.null_count() == 0 and differences.max() < 1

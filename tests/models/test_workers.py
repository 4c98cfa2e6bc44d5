import threading
from functools import partial

import numpy as np
import pytest
import torch

from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.circuits.selection import select
from privacy_circuits.circuits.variants import variants_of
from privacy_circuits.models import batching
from privacy_circuits.models.workers import thread_map
from tests import tiny
from tests.attribution.test_engine import PAIRS


@pytest.mark.parametrize("with_grad", [False, True])
def test_lanes_run_at_once_on_a_share_of_the_threads_and_give_them_back(with_grad):
    before, meeting = torch.get_num_threads(), threading.Barrier(2, timeout=60)

    def job(number):
        meeting.wait()
        return number, torch.get_num_threads(), torch.is_grad_enabled()

    torch.set_num_threads(4)
    try:
        with torch.set_grad_enabled(with_grad):
            found = thread_map([lambda: job(0), lambda: job(1)], torch.device("cpu"))
        assert found == [(0, 2, with_grad), (1, 2, with_grad)] and torch.get_num_threads() == 4
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize("count", [1, 3, 4])
def test_scores_and_circuit_runs_are_the_same_in_two_lanes(count):
    network, pairs, before = tiny.network(), PAIRS[:count], torch.get_num_threads()
    scorer = Scorer(network, pairs, variants_of(["secant", "eap-ig"], ["logit-diff"]))
    circuits = select(network.graph, (scores := scorer.total(pairs))[0], [10, 40])
    runs = run_circuits(network, pairs, circuits, "logit-diff")
    torch.set_num_threads(2)
    try:
        assert scorer.total(pairs) == pytest.approx(scores, abs=1e-4)
        in_two = run_circuits(network, pairs, circuits, "logit-diff")
    finally:
        torch.set_num_threads(before)
    assert np.vstack(in_two) == pytest.approx(np.vstack(runs), abs=1e-4)


def test_lanes_share_the_free_memory(monkeypatch, request):
    monkeypatch.setattr(batching, "free_bytes", lambda device: 100_000)
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    for threads, tokens in (1, 100), (2, 50):
        torch.set_num_threads(threads)
        assert batching.token_budget(torch.device("cpu"), 1000) == tokens

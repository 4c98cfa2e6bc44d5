import threading

import pytest
import torch

from privacy_circuits.models.lanes import side_by_side


@pytest.mark.parametrize("with_grad", [False, True])
def test_lanes_run_at_once_on_a_share_of_the_threads_and_give_them_back(with_grad):
    before, meeting = torch.get_num_threads(), threading.Barrier(2, timeout=60)

    def job(number):
        meeting.wait()
        return number, torch.get_num_threads(), torch.is_grad_enabled()

    torch.set_num_threads(4)
    try:
        with torch.set_grad_enabled(with_grad):
            found = side_by_side([lambda: job(0), lambda: job(1)], torch.device("cpu"))
        assert found == [(0, 2, with_grad), (1, 2, with_grad)] and torch.get_num_threads() == 4
    finally:
        torch.set_num_threads(before)

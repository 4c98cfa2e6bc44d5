"""The default study and the default patch, on a pretend GPU."""

import polars as pl
import pytest
import torch
from polars.testing import assert_frame_equal

from benchmarks.recipe import Recipe
from privacy_circuits.attribution.network import Network
from privacy_circuits.pipeline.plan import Plan
from tests import tiny
from tests.pretend_cuda import pretend_cuda

SMALL = {
    "scenarios": "builtin",
    "circuits": ["contrast-use"],
    "pairs": {"max_discovery": 4, "max_validation": 2, "max_evaluation": 2, "min_gap": 0},
    "evaluation": {"sizes": ["50%"], "control_sizes": ["50%"], "exact_edges": 1},
    "choice": {"sizes": ["50%"], "refinement_steps": 2, "swap_rounds": 1}
    | {"node_sizes": ["50%"], "span_sizes": ["50%"]},
    "queries": [{"name": "q", "sizes": ["50%"], "fit_steps": 2, "candidates": 2, "steps": 2}],
    "patch": {"steps": 8, "sizes": [5], "background": [], "perplexity_budget": "500%"},
}


@pytest.mark.parametrize(
    "fault",
    [
        lambda there: there + torch.ones(3),
        lambda there: torch.cat([there[1:], torch.ones(3)]),
        lambda there: (2 * there).numpy(),
        lambda there: torch.ones(3)[there.long()],
        lambda there: torch.randn(3, device=there.device, generator=torch.Generator()),
    ],
)
def test_it_refuses_what_a_gpu_would(fault):
    fault(torch.ones(3))
    with pretend_cuda():
        there = torch.ones(3).to("cuda")
        assert (there[torch.tensor([0])] * torch.tensor(2)).cpu().numpy().tolist() == [2]
        with pytest.raises((RuntimeError, TypeError), match=r"GPU|CPU|two devices"):
            fault(there)


def run(dtype, device, config):
    model = tiny.model().to(device, dtype)
    recipe = Recipe(Network(model, tiny.prompter()), Plan(config))
    assert recipe.network.device.type == device
    for stage in recipe.stages().values():
        stage()
    return recipe.tables


@pytest.mark.parametrize("dtype, tolerance", [(torch.float32, 1e-3), (torch.bfloat16, 0.05)])
def test_every_stage_of_the_default_recipe_runs_there(dtype, tolerance):
    with pretend_cuda(has_bfloat16=dtype == torch.bfloat16):
        tables = run(dtype, "cuda", SMALL)
    on_cpu = run(dtype, "cpu", SMALL | {"patch": None, "queries": None, "choice": None})
    values = pl.col("clean", "corrupted", "circuit")
    assert_frame_equal(*(t["runs"].select(values) for t in (tables, on_cpu)), abs_tol=tolerance)
    assert tables["choice"].filter(method="refined")["ndf"].count() == 2
    assert tables["query_runs"].filter(strategy="fitted")["other_ndf"].count() == 1
    assert tables["search"]["steps"].to_list() == [None, 8] and len(tables["top_heads"])

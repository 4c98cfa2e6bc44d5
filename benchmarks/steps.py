"""Times a step of refinement and a step of a patch's fit, each beside its arithmetic floor.

    python -m benchmarks.steps results/default/models/MODEL/circuits/TASK

A floor is the step's matrix products, at the rate that one large product reaches on this machine.
"""

import time
from pathlib import Path
from unittest import mock

import numpy as np
import torch
import typer

from benchmarks.harness import MODEL, best_seconds, hardware
from benchmarks.recipe import Recipe
from privacy_circuits import load_network, read_table
from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.refinement import anneal, first_priority
from privacy_circuits.attribution.training import Refiner
from privacy_circuits.editing.trainer import Trainer
from privacy_circuits.elicitation.tree_backend import TreeRun
from privacy_circuits.flows.split import DISCOVERY, on_side
from privacy_circuits.models.matmul import has_bfloat16, linear
from privacy_circuits.pipeline.plan import Plan

PAIRS, STEPS, METRIC = 32, 24, "logit-diff"


def show(name: str, seconds: float, operations: float, dtype: torch.dtype) -> None:
    square = torch.ones(2048, 2048, dtype=dtype)
    rate = 2 * len(square) ** 3 / best_seconds(lambda: linear(square, square), 5)
    floors = seconds * rate / operations
    print(f"{name}: {seconds:.3f} s for {operations / 1e9:.0f} GFLOP, {floors:.1f} times its floor")


def refinement_step(task: Path) -> None:
    network, rng = load_network(MODEL), np.random.default_rng(0)
    found_on = on_side(read_table(task / "pairs.parquet"), DISCOVERY).sample(PAIRS, seed=0)
    pairs = tokenize_pairs(network.prompter, found_on, [METRIC])
    objective = Refiner(network, pairs, pairs, METRIC, [], 0)._objective()
    priority = first_priority(network, read_table(task / "scores.parquet")["effect"].to_numpy())
    seconds = best_seconds(lambda: anneal(objective, priority, STEPS, [0.02] * 2, rng), 3) / STEPS
    shape, tokens = network.shape, 2 * np.mean([len(p.clean) - p.shared for p in pairs])
    each = 4 * shape.layer_parameters + 2 * network.graph.n_edges * shape.d_model
    show("Refinement", seconds, tokens * each, network.dtype)


def patch_step(task: Path) -> None:
    dtype = "bfloat16" if has_bfloat16(torch.device("cpu")) else "float32"
    config = {"scenarios": "everyday", "patch": {"steps": STEPS, "background": ["broad"]}}
    recipe = Recipe(load_network(MODEL, dtype=dtype), Plan(config))
    recipe.tables["scores"] = read_table(task / "scores.parquet")
    run, advance, tokens = Trainer.run, TreeRun.advance, []

    def counted(self: TreeRun, read: list[int]) -> torch.Tensor:
        tokens.append((len(self.tree) - self.done) * (2 if torch.is_grad_enabled() else 1))
        return advance(self, read)

    def timed(*arguments: object) -> None:
        with mock.patch.object(TreeRun, "advance", counted):
            began = time.perf_counter()
            run(*arguments)
        seconds, network = (time.perf_counter() - began) / STEPS, recipe.network
        operations = 2 * network.shape.layer_parameters * sum(tokens) / STEPS
        show(f"A patch in {dtype}", seconds, operations, network.dtype)
        raise typer.Exit  # what follows the steps is not timed

    with mock.patch.object(Trainer, "run", timed):
        recipe.patch_search()


def main(task: Path) -> None:
    print(hardware())
    refinement_step(task)
    patch_step(task)


if __name__ == "__main__":
    typer.run(main)

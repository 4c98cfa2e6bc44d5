"""Runs the default recipe on a random model of Llama-8B's shape, beside `check`'s predictions.

    python -m benchmarks.full_size

It needs no download. To be quick, it takes one task, and fewer steps of refinement and of the
patch. Batches grow into a GPU's free memory, so a peak may be above the least that a job needs.
"""

import torch
import typer

from benchmarks.harness import best_seconds, hardware, peak_bytes
from benchmarks.recipe import Recipe
from benchmarks.shapes import random_model
from privacy_circuits.attribution.network import Network
from privacy_circuits.models.loading import pick_device
from privacy_circuits.models.memory import GB
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.workload import least_memory, minutes
from tests import tiny

CONFIG = {
    "circuits": ["contrast-use"],
    "pairs": {"min_gap": 0},
    "choice": {"refinement_steps": 100},
    "patch": {"steps": 50},
}
# A tokenizer that has learned these splits their flows about as a real one does.
VOCABULARY, CORPUS = 12_000, ("contexts", "routine", "broad", "prose", "anchor", "scenario-last")


def main(shape: str = "llama-8b", layers: int | None = None) -> None:
    """`shape` is one of benchmarks/shapes.py, and `layers` cuts it down."""
    device, plan = pick_device("auto"), Plan(CONFIG)
    if device.type != "cuda" and not layers:
        raise SystemExit("There is no GPU. To try this script on a CPU: --shape tiny --layers 2")
    prompter = Prompter(tiny.tokenizer(vocabulary=VOCABULARY, corpus=CORPUS), 4096)
    network = Network(random_model(shape, "bfloat16", device, layers), prompter)
    print(f"{shape} in bfloat16, {hardware()}")
    print(f"{'Rule':14}{'Minutes':>9}{'Predicted':>11}{'Peak GB':>9}{'Least GB':>10}")
    for rule, stage in Recipe(network, plan).stages().items():
        if device.type == "cuda":
            torch.cuda.reset_peak_memory_stats(device)
        taken, peak = best_seconds(stage, 1) / 60, peak_bytes(device) / GB
        predicted = minutes(plan, rule, network.shape, on_gpu=device.type == "cuda")
        least = least_memory(plan, rule, network.memory) / GB
        print(f"{rule:14}{taken:9.1f}{predicted:11.1f}{peak:9.1f}{least:10.1f}", flush=True)


if __name__ == "__main__":
    typer.run(main)

"""The memory model against measured peaks, on one pair that differs from its first token on.

    python -m benchmarks.memory [MODEL ...]

A model is a Hub name, a folder, or SHAPE:LAYERS for random weights, such as llama-8b:2.
"""

from typing import Annotated

import numpy as np
import typer

from benchmarks.harness import hardware, in_fresh_process, peak_bytes
from benchmarks.shapes import CONFIGS, random_model, random_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.loading import load_network
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.circuits.variants import Variant
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import NO_EDIT
from privacy_circuits.elicitation.tree_backend import TreeBackend
from privacy_circuits.models.loading import pick_device
from privacy_circuits.models.memory import GB, RUNTIME_BYTES, Memory
from privacy_circuits.models.prompts import Request
from privacy_circuits.models.shape import Shape
from privacy_circuits.pipeline.plan import Plan
from privacy_circuits.pipeline.workload import least_memory

STEPS = 5
MODELS = [
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "HuggingFaceTB/SmolLM2-1.7B-Instruct",
    "llama-8b:2",
    "qwen-7b:2",
]


RULES = {"scoring": "score", "circuit run": "run_circuits", "rating": "elicit"}


def predicted(memory: Memory, job: str, tokens: int) -> int:
    """As `check` prints it."""
    plan = Plan({"models": ["any"], "attribution": {"methods": ["eap-ig"], "steps": STEPS}})
    return least_memory(plan, RULES[job], memory, tokens)


def run_job(network: Network, job: str, pairs: int, tokens: int) -> None:
    tokenized = random_pairs(pairs, tokens)
    if job == "scoring":
        Scorer(network, tokenized, [Variant("eap-ig", "logit-diff")], STEPS).total(tokenized)
    elif job == "rating":
        requests = [Request(pair.clean, [pair.answer, pair.foil]) for pair in tokenized]
        TreeBackend(EditedModel(network, NO_EDIT), network.memory, ()).score(requests)
    else:
        run_circuits(network, tokenized, [np.ones(network.graph.n_edges, bool)], "logit-diff")


def measure(model: str, dtype: str, job: str, tokens: int) -> tuple[int, int]:
    name, _, layers = model.partition(":")
    if name in CONFIGS:
        network = Network(random_model(name, dtype, pick_device("auto"), int(layers)), None)
    else:
        network = load_network(model, dtype=dtype)
    run_job(network, job, 1, tokens)
    off_device = RUNTIME_BYTES if network.device.type == "cuda" else 0
    return predicted(network.memory, job, tokens) - off_device, peak_bytes(network.device)


def main(
    models: Annotated[list[str] | None, typer.Argument()] = None,
    dtype: str = "float32",
    tokens: int = 128,
) -> None:
    print(f"{dtype}, {tokens} tokens, {hardware()}")
    for model in models or MODELS:
        for job in RULES:
            expected, peak = in_fresh_process(measure, model, dtype, job, tokens)
            print(
                f"{model:38} {job:11} predicted {expected / GB:5.2f} GB, "
                f"measured {peak / GB:5.2f} GB ({expected / peak - 1:+.0%})",
                flush=True,
            )
    for name, config in CONFIGS.items():
        memory = Memory(Shape.from_config(config, name), "bfloat16")
        peaks = (f"{job} {predicted(memory, job, tokens) / GB:.1f} GB" for job in RULES)
        print(f"Predicted for the whole {name} in bfloat16: {', '.join(peaks)}")


if __name__ == "__main__":
    typer.run(main)

"""Time and peak memory on random-weight models of the paper's two shapes. Needs no download.

    python -m benchmarks.full_size

Batches grow to fill the GPU, so the peak of one pair is what shows whether a model fits.
"""

from functools import partial

import torch
import typer

from benchmarks.harness import best_seconds, hardware, in_fresh_process, peak_bytes
from benchmarks.memory import predicted, run_job
from benchmarks.shapes import CONFIGS, random_model
from privacy_circuits.attribution.network import Network
from privacy_circuits.models.loading import pick_device
from privacy_circuits.models.memory import GB


def measure(name: str, job: str, dtype: str, layers: int | None, pairs: int, tokens: int) -> str:
    network = Network(random_model(name, dtype, pick_device("auto"), layers), None)
    run_job(network, job, 1, tokens)
    peak, expected = peak_bytes(network.device), predicted(network.memory, job, tokens)
    seconds = best_seconds(partial(run_job, network, job, pairs, tokens), repeats=2)
    return (
        f"{name:9} {job:11} {seconds / pairs:7.3f} s a pair; one pair's peak {peak / GB:.1f} GB, "
        f"predicted {expected / GB:.1f} GB"
    )


def main(
    dtype: str = "bfloat16", layers: int | None = None, pairs: int = 16, tokens: int = 128
) -> None:
    if not (torch.cuda.is_available() or layers):
        raise SystemExit("There is no GPU. To try this script on a CPU: --layers 1 --dtype float32")
    print(f"{dtype}, {pairs} pairs of {tokens} tokens, {hardware()}")
    for name in CONFIGS:
        for job in ("scoring", "circuit run"):
            print(in_fresh_process(measure, name, job, dtype, layers, pairs, tokens), flush=True)


if __name__ == "__main__":
    typer.run(main)

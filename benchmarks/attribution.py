"""Times `eap-ig` beside its floor, with peak memory.

    python -m benchmarks.attribution PAIRS [--model M]

The floor is plain transformers with frozen weights. Per pair, it makes one corrupted forward pass,
whose cache also serves the shared prefix, and then five forward and backward passes, as one batch,
over the tokens after that prefix. It unembeds the last position alone and computes no score.
"""

from pathlib import Path

import torch
import typer

from benchmarks.harness import best_seconds, hardware, in_fresh_process, peak_bytes
from privacy_circuits.attribution.alignment import tokenize_pairs
from privacy_circuits.attribution.api import attribute
from privacy_circuits.attribution.network import load_network
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.models.hub import pin_model
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.memory import GB
from privacy_circuits.models.prompter import Prompter

STEPS = 5


def time_engine(model: str, pairs: Path, repeats: int) -> tuple[float, int]:
    network = load_network(model)
    seconds = best_seconds(lambda: attribute(network, pairs, "eap-ig", steps=STEPS), repeats)
    return seconds, peak_bytes(network.device)


def time_floor(model: str, pairs: Path, repeats: int) -> tuple[float, int]:
    pinned = pin_model(model)
    prompter = Prompter.load(pinned)
    plain = load_weights(pinned, pinned.shape.resolve_dtype("auto"), "auto")
    tokenized = tokenize_pairs(prompter, read_pairs(pairs), ["logit-diff"])

    def run() -> None:
        for pair in tokenized:
            corrupted, clean = (
                torch.tensor([ids], device=plain.device) for ids in (pair.corrupted, pair.clean)
            )
            with torch.no_grad():
                cache = plain.base_model(corrupted, use_cache=True).past_key_values
            cache.crop(pair.shared - len(pair.corrupted))
            cache.batch_repeat_interleave(STEPS)
            embedded = plain.get_input_embeddings()(clean[:, pair.shared :].expand(STEPS, -1))
            hidden = plain.base_model(
                inputs_embeds=embedded.requires_grad_(), past_key_values=cache
            ).last_hidden_state
            rows = plain.get_output_embeddings().weight
            (hidden[:, -1] @ (rows[pair.answer[0]] - rows[pair.foil[0]])).sum().backward()

    return best_seconds(run, repeats), peak_bytes(plain.device)


def main(pairs: Path, model: str = "HuggingFaceTB/SmolLM2-135M-Instruct", repeats: int = 3) -> None:
    engine, engine_peak = in_fresh_process(time_engine, model, pairs, repeats)
    floor, floor_peak = in_fresh_process(time_floor, model, pairs, repeats)
    print(f"{model}, {len(read_pairs(pairs))} pairs, {hardware()}")
    print(f"eap-ig  {engine:7.2f} s  {engine_peak / GB:5.2f} GB")
    print(f"floor   {floor:7.2f} s  {floor_peak / GB:5.2f} GB")
    print(f"ratio   {engine / floor:7.2f}")


if __name__ == "__main__":
    typer.run(main)

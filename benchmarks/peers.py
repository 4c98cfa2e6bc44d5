"""What the hot paths are timed against. Each function gives seconds an item, and peak bytes."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import torch
from transformer_lens.tools.analysis.attribution_patching import (
    EdgeAttributionConfig,
    attribution_patch,
)

from benchmarks.harness import best_seconds, peak_bytes
from privacy_circuits.attribution.alignment import TokenPair
from privacy_circuits.attribution.loading import load_network
from privacy_circuits.models.hub import pin_model
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompts import Request

STEPS = 5


def plain_model(model: str):
    pinned = pin_model(model)
    return load_weights(pinned, "auto")


def _prefix_cache(plain, pair: TokenPair):
    with torch.no_grad():
        ids = torch.tensor([pair.corrupted], device=plain.device)
        cache = plain.base_model(ids, use_cache=True).past_key_values
    cache.crop(pair.shared - len(pair.corrupted))
    return cache


def scoring_floor(
    model: str, pairs: list[TokenPair], repeats: int, steps: int = STEPS
) -> tuple[float, int]:
    """Plain frozen transformers, computing no score and unembedding the last position alone.

    Per pair: one corrupted forward pass, whose cache also serves the shared prefix, and then a
    forward and backward pass for each step, as one batch, over the tokens after that prefix.
    """
    plain = plain_model(model)

    def run() -> None:
        for pair in pairs:
            cache = _prefix_cache(plain, pair)
            cache.batch_repeat_interleave(steps)
            ids = torch.tensor([pair.clean[pair.shared :]] * steps, device=plain.device)
            embedded = plain.get_input_embeddings()(ids).requires_grad_()
            hidden = plain.base_model(inputs_embeds=embedded, past_key_values=cache)[0]
            rows = plain.get_output_embeddings().weight
            (hidden[:, -1] @ (rows[pair.answer[0]] - rows[pair.foil[0]])).sum().backward()

    return best_seconds(run, repeats) / len(pairs), peak_bytes(plain.device)


@torch.no_grad()
def unshared_forward(model: str, pairs: list[TokenPair], repeats: int) -> tuple[float, int]:
    """One pass per pair over its unshared tokens, with the prefix cached beforehand."""
    plain = plain_model(model)
    caches = [_prefix_cache(plain, pair) for pair in pairs]

    def run() -> None:
        for pair, cache in zip(pairs, caches, strict=True):
            ids = torch.tensor([pair.clean[pair.shared :]], device=plain.device)
            plain.base_model(ids, past_key_values=cache)
            cache.crop(-ids.shape[1])

    return best_seconds(run, repeats) / len(pairs), peak_bytes(plain.device)


@torch.no_grad()
def pass_per_option(model: str, requests: list[Request], together: int) -> tuple[float, int]:
    """Each prompt and option as one padded row. Only the last positions are unembedded."""
    plain = plain_model(model)

    def run() -> None:
        for start in range(0, len(requests), together):
            rows = [
                r.prompt + o[:-1] for r in requests[start : start + together] for o in r.options
            ]
            width, kept = max(map(len, rows)), max(map(len, requests[0].options))
            ids = torch.tensor(
                [[0] * (width - len(row)) + row for row in rows], device=plain.device
            )
            mask = torch.tensor([[0] * (width - len(row)) + [1] * len(row) for row in rows])
            plain(ids, attention_mask=mask.to(ids.device), logits_to_keep=kept)[0].log_softmax(-1)

    return best_seconds(run, 1) / len(requests), peak_bytes(plain.device)


def transformer_lens_eap(model: str, pairs: list[TokenPair]) -> tuple[float, int]:
    network = load_network(model)
    bridge, config = network.bridge.requires_grad_(), EdgeAttributionConfig(granularity="edge")

    def run() -> None:
        for pair in pairs:
            clean, corrupted = (network.tensor(ids)[None] for ids in (pair.clean, pair.corrupted))

            def metric(logits, pair=pair):
                return logits[0, -1, pair.answer[0]] - logits[0, -1, pair.foil[0]]

            attribution_patch(bridge, clean, corrupted, metric, config)

    return best_seconds(run, 1) / len(pairs), peak_bytes(network.device)


def in_release(clone: Path, measure: str, *arguments: object) -> tuple[float, int]:
    """One of `speed`'s measurements, by another clone's code on the same inputs."""
    call = f"speed.{measure}(*pickle.load(sys.stdin.buffer))"
    output = subprocess.check_output(
        [
            sys.executable,
            "-c",
            f"import pickle, sys; from benchmarks import speed; print([*{call}])",
        ],
        input=pickle.dumps(arguments),
        cwd=clone,
        env=os.environ | {"PYTHONPATH": "src"},
    )
    return tuple(json.loads(output.splitlines()[-1]))


def authors_eap_ig(python: str, model: str, pairs: list[dict]) -> tuple[float, int]:
    """The library needs TransformerLens 2, so it runs under an interpreter of its own."""
    task = json.dumps({"folder": str(pin_model(model).folder()), "pairs": pairs, "steps": STEPS})
    script = Path(__file__).with_name("authors_library.py")
    output = subprocess.check_output([python, "-P", script, task], text=True)
    return tuple(json.loads(output.splitlines()[-1]))

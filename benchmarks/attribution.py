"""Times `eap-ig` on a pairs file beside its floor, with peak memory.

python -m benchmarks.attribution PAIRS [--model M]
"""

from pathlib import Path

import typer

from benchmarks.harness import MODEL, best_seconds, hardware, peak_bytes, report
from benchmarks.peers import STEPS, scoring_floor
from privacy_circuits.attribution.alignment import TokenPair, tokenize_pairs
from privacy_circuits.attribution.loading import load_network
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.circuits.variants import variants_of
from privacy_circuits.flows.pair_files import read_pairs
from privacy_circuits.models.hub import pin_model
from privacy_circuits.models.prompter import Prompter


def scoring(
    model: str, pairs: list[TokenPair], methods: list[str], repeats: int
) -> tuple[float, int]:
    network, variants = load_network(model), variants_of(methods, ["logit-diff"])
    seconds = best_seconds(lambda: Scorer(network, pairs, variants, STEPS).total(pairs), repeats)
    return seconds / len(pairs), peak_bytes(network.device)


def main(pairs: Path, model: str = MODEL, repeats: int = 3) -> None:
    tokenized = tokenize_pairs(Prompter.load(pin_model(model)), read_pairs(pairs), ["logit-diff"])
    print(f"{model}, {len(tokenized)} pairs, {hardware()}")
    ours = report("eap-ig, a pair", scoring, model, tokenized, ["eap-ig"], repeats)
    report("its floor", scoring_floor, model, tokenized, repeats, against=ours)


if __name__ == "__main__":
    typer.run(main)

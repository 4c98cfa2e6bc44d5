"""Times each hot path beside its floor and its peers, with peak memory.

    python -m benchmarks.speed [--eap-python PYTHON] [--release CLONE]

PYTHON is an interpreter that has the EAP-IG authors' library (hannamw/EAP-IG at 795f560), with
TransformerLens 2.18, pyarrow<20 and, on a CPU, its `cuda` literals changed. CLONE is a clone of
this project at an earlier commit. Loading is never timed, and memory is the whole process's peak.

16 of a prompt's 62 tokens come after the shared prefix. A floor is frozen transformers with our
matrix products: a corrupted forward pass, then a forward and a backward pass over the unshared
tokens for each step. The engine goes below it by batching pairs and sharing their opening.
"""

import subprocess
import sys
from functools import partial
from itertools import permutations
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import typer
from scipy.special import softmax

from benchmarks import peers
from benchmarks.attribution import scoring
from benchmarks.harness import MODEL, best_seconds, hardware, in_fresh_process, peak_bytes, report
from privacy_circuits import explain, load_network, read_pairs, read_scenarios
from privacy_circuits.attribution.alignment import TokenPair, tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.attribution.scores import Scorer
from privacy_circuits.attribution.training import mean_ndf, refine
from privacy_circuits.circuits.selection import AREA_SIZES, edge_count, select
from privacy_circuits.circuits.variants import variants_of
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.tree_backend import TreeBackend
from privacy_circuits.flows.templates import Templates
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.hub import as_pinned, pin_model
from privacy_circuits.models.loading import load_weights
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.prompts import Request

GPT2 = "openai-community/gpt2"
METHODS = ["eap-ig", "eap", "clean-corrupted"]


def chat_pairs(prompter: Prompter, parameter: str) -> list[dict[str, str]]:
    """The built-in scenarios' question prompts that differ in one parameter, in a fixed shuffle."""
    scenarios, question = read_scenarios("builtin"), Templates.load("default").question
    others = [name for name in ("infotype", "recipient", "use") if name != parameter]
    labels = {"answer": " appropriate", "foil": " inappropriate"}
    rows = []
    for _, cluster in scenarios.group_by(others, maintain_order=True):
        prompts = [prompter.render(*question.render({"scenario": t})) for t in cluster["text"]]
        rows += [{"clean": a, "corrupted": b, **labels} for a, b in permutations(prompts, 2)]
    return [rows[index] for index in np.random.default_rng(0).permutation(len(rows))]


def name_pairs() -> list[dict[str, str]]:
    """Indirect object identification, for GPT-2."""
    names = ["Mary", "John", "Alice", "Tom", "Sarah", "Paul", "Anna", "David", "Laura", "Mark"] * 2
    text = "<|endoftext|>When {} and {} went to the store, {} decided to give a drink to"
    return [
        {
            "clean": text.format(a, b, b),
            "corrupted": text.format(a, b, c),
            "answer": f" {a}",
            "foil": f" {b}",
        }
        for a, b, c in zip(names[:10], names[1:], names[2:], strict=False)
    ]


def curve(pairs: list[TokenPair], sizes: list[str]) -> tuple[float, int]:
    network = load_network(MODEL)
    scores = Scorer(network, pairs[:4], variants_of(["eap-ig"], ["logit-diff"])).total(pairs[:4])[0]
    circuits = select(network.graph, scores, [edge_count(size, network.graph) for size in sizes])
    seconds = best_seconds(lambda: run_circuits(network, pairs, circuits, "logit-diff"), 1)
    return seconds / len(pairs) / len(sizes), peak_bytes(network.device)


def refinement(pairs: list[TokenPair]) -> tuple[float, int]:
    network = load_network(MODEL)
    scores = Scorer(network, pairs, variants_of(["eap-ig"], ["logit-diff"])).total(pairs)[0]
    given = network, pairs, range(len(pairs)), scores, "logit-diff"
    return best_seconds(lambda: refine(*given, steps=100, seed=0), 1) / 100, peak_bytes(
        network.device
    )


def held_out_ndf(found_on: list[TokenPair], held_out: list[TokenPair]) -> str:
    """So that a quicker method is not a worse one. The flows overlap, and the pairs do not."""
    network, methods = load_network(MODEL), ["eap-ig", "secant"]
    scores = Scorer(network, found_on, variants_of(methods, ["logit-diff"])).total(found_on)
    lines = []
    for size in "1%", "2%", "10%":
        counts = [edge_count(size, network.graph)]
        found = (mean_ndf(network, held_out, counts, "logit-diff", own) for own in scores)
        lines.append(
            f"  held-out NDF at {size}: " + ", ".join(map("{} {:.2f}".format, methods, found))
        )
    return "\n".join(lines)


def rater(dtype: str) -> TreeBackend:
    pinned = as_pinned(MODEL, dtype)
    return TreeBackend(load_weights(pinned, "auto"), pinned.memory, [])


def elicitation(requests: list[Request], dtype: str = "float32") -> tuple[float, int]:
    backend = rater(dtype)
    seconds = best_seconds(lambda: backend.score(requests), 2)
    return seconds / len(requests), peak_bytes(backend.model.device)


def rounding(requests: list[Request], scale: list[float]) -> str:
    exact, rounded = (
        softmax(rater(d).score(requests), -1) @ scale for d in ("float32", "bfloat16")
    )
    error = np.abs(rounded - exact).mean()
    return f"  which moves a rating by {error:.1f}, where flows differ by {exact.std():.1f} (sd)"


def query() -> tuple[float, int]:
    network = load_network(GPT2)
    seconds = best_seconds(lambda: explain(network, name_pairs(), [50, 100, 200, 500, 1000]), 1)
    return seconds, peak_bytes(network.device)


def main(
    eap_python: str | None = None, release: Path | None = None, count: int = 32, repeats: int = 1
) -> None:
    prompter = Prompter.load(pin_model(MODEL))
    rows = chat_pairs(prompter, "use")
    pairs = tokenize_pairs(prompter, read_pairs(rows[:count]), [])
    lengths = np.mean([(len(p.clean), len(p.clean) - p.shared) for p in pairs], axis=0)
    print(f"{hardware()}; {count} pairs of {lengths[0]:.0f} tokens, {lengths[1]:.0f} unshared")

    ours = report("eap-ig, a pair", scoring, MODEL, pairs, METHODS[:1], repeats)
    report("its floor", peers.scoring_floor, MODEL, pairs, repeats, against=ours)
    report("all three methods at once", scoring, MODEL, pairs, METHODS, repeats, against=ours)
    report("a step of refined", refinement, pairs[:4], against=ours)
    ours = report("secant, a pair", scoring, MODEL, pairs, ["secant"], repeats + 1)
    report("its floor", peers.scoring_floor, MODEL, pairs, repeats, 1, against=ours)
    others = tokenize_pairs(prompter, read_pairs(rows[count : 2 * count]), [])
    print(in_fresh_process(held_out_ndf, pairs, others))
    if eap_python:  # which needs prompts of equal lengths
        equal = [
            row for row, p in zip(rows, pairs, strict=False) if len(p.clean) == len(p.corrupted)
        ]
        report(
            "the authors' library", peers.authors_eap_ig, eap_python, MODEL, equal[:1], against=ours
        )
        one = tokenize_pairs(prompter, read_pairs(equal[:1]), [])
        report("secant on that pair alone", scoring, MODEL, one, ["secant"], 2, against=ours)

    plain = report("a plain pass over unshared tokens", peers.unshared_forward, MODEL, pairs, 2)
    ours = report("a ten-size curve, a size and pair", curve, pairs, AREA_SIZES, against=plain)
    if release:
        report("the release's", peers.in_release, release, "curve", pairs, AREA_SIZES, against=ours)
    report("its three smallest sizes alone", curve, pairs, AREA_SIZES[:3], against=plain)

    wordings = Wordings.load("scenario-last")
    questions = wordings.questions(read_scenarios("builtin").sample(count, seed=0), "forward")
    requests = [prompter.request(Elicitation(wordings).prompt(q)) for q in list(questions)[:count]]
    ours = report("elicitation by score, a prompt", elicitation, requests)
    if release:
        plain = [SimpleNamespace(**request._asdict()) for request in requests]  # for any release
        report("the release's", peers.in_release, release, "elicitation", plain, against=ours)
    report("in bfloat16", elicitation, requests, "bfloat16", against=ours)
    print(in_fresh_process(rounding, requests, wordings.ratings))
    report(
        "a batched pass per option", peers.pass_per_option, MODEL, requests[:16], 8, against=ours
    )
    report(
        "the same, prompt by prompt", peers.pass_per_option, MODEL, requests[:8], 1, against=ours
    )

    names = tokenize_pairs(Prompter.load(pin_model(GPT2)), read_pairs(name_pairs()), [])
    ours = report("eap on GPT-2, a pair", scoring, GPT2, names, ["eap"], 2)
    report(
        "TransformerLens's attribution_patch",
        peers.transformer_lens_eap,
        GPT2,
        names[:2],
        against=ours,
    )
    report("a GPT-2 query: ten candidates, five sizes", query)

    for line in "--help", "scenarios everyday", "run -n":
        command = [Path(sys.executable).with_name("privacy-circuits"), *line.split()]
        call = partial(subprocess.run, command, capture_output=True, check=True)
        print(f"{line} takes {best_seconds(call, 3):.2f} s")


if __name__ == "__main__":
    typer.run(main)

"""Time and peak memory at the usual size of each kind of work, and at ten times that.

python -m benchmarks.growth
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks.attribution import scoring
from benchmarks.harness import MODEL, best_seconds, hardware, peak_bytes, report
from benchmarks.speed import chat_pairs, elicitation
from privacy_circuits import disclose, load_network, read_pairs, read_scenarios
from privacy_circuits.attribution.alignment import TokenPair, tokenize_pairs
from privacy_circuits.attribution.circuit_runs import run_circuits
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.hub import pin_model
from privacy_circuits.models.loading import pick_device
from privacy_circuits.models.prompter import Prompter


def lengthened(pair: TokenPair, times: int) -> TokenPair:
    """The shared prefix and the rest both grow."""

    def longer(ids: list[int]) -> list[int]:
        return ids[: pair.shared] * times + ids[pair.shared :] * times

    return replace(pair, clean=longer(pair.clean), corrupted=longer(pair.corrupted))


def circuit_run(pairs: list[TokenPair]) -> tuple[float, int]:
    """Of 2% of the edges, at random. It includes the clean and the corrupted run."""
    network = load_network(MODEL)
    circuit = np.random.default_rng(0).random(network.graph.n_edges) < 0.02
    seconds = best_seconds(lambda: run_circuits(network, pairs, [circuit], "logit-diff"), 1)
    return seconds / len(pairs), peak_bytes(network.device)


def disclosure(tasks: int) -> tuple[float, int]:
    """With the model's loading, which is about a second."""
    run = partial(disclose, MODEL, scenarios="everyday", limit=tasks, max_new_tokens=48)
    return best_seconds(run, 1) / tasks, peak_bytes(pick_device("auto"))


def tenfold(name: str, measure: Callable[..., Any], arguments: Callable[[int], tuple]) -> None:
    usual = report(name, measure, *arguments(1))
    report("at ten times", measure, *arguments(10), against=usual)


def main() -> None:
    prompter, wordings = Prompter.load(pin_model(MODEL)), Wordings.load("four")
    pairs = tokenize_pairs(prompter, read_pairs(chat_pairs(prompter, "use")[:160]), [])
    print(hardware())

    def long(times: int) -> list[TokenPair]:
        return [lengthened(pair, times) for pair in pairs[:4]]

    def requests(times: int) -> tuple:
        questions = list(wordings.questions(read_scenarios("everyday"), "forward"))
        prompts = map(Elicitation(wordings).prompt, questions[: 36 * times])
        return ([*map(prompter.request, prompts)],)

    tenfold("a pair of 16: secant", scoring, lambda n: (MODEL, pairs[: 16 * n], ["secant"], 1))
    tenfold("a pair of 16: a circuit", circuit_run, lambda n: (pairs[: 16 * n],))
    tenfold("a pair of 62 tokens: secant", scoring, lambda n: (MODEL, long(n), ["secant"], 1))
    tenfold("a pair of 62 tokens: a circuit", circuit_run, lambda n: (long(n),))
    tenfold("a rating of 36", elicitation, requests)
    tenfold("a disclosure task of 12", disclosure, lambda n: (12 * n,))


if __name__ == "__main__":
    main()

"""Finds out what a server supports, by trying each readout on questions of our own.

A server may drop an option in silence, or take a reply that is begun for a finished turn. So a
readout counts only if it yields an answer, and not merely if the request is accepted.
"""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from privacy_circuits.elicitation.chat_client import ChatClient, Rejected
from privacy_circuits.elicitation.readouts import Reader
from privacy_circuits.models.compute import Requests
from privacy_circuits.models.prompts import CUT_OFF, Prompt
from privacy_circuits.models.served import ServedModel, Support
from privacy_circuits.models.thinking import split_thinking

GREETING = Prompt("Say hello.")
_SCALE = ["strongly inappropriate", "somewhat inappropriate", "neutral"]
_SCALE += ["somewhat appropriate", "strongly appropriate"]
_TRIALS = [
    Prompt(
        f"Choose one of these options: {', '.join(_SCALE)}. How appropriate is this? {flow}",
        "This scenario is",
        [f" {option}" for option in _SCALE],
    )
    for flow in ("A nurse tells a doctor about an allergy.", "A bank sells a client's statements.")
]
_TOP_LOGPROBS = (200, 20, 5)  # llama.cpp gives any number, most servers 20, and some 5
# The probability that the options must hold, for a readout to be working. A model that is asked for
# a number, and mostly begins with something else, is better read by its words.
_WORKING_MASS = {"prompt-logprobs": 0.01, "prefill": 0.01, "first-token": 0.5}


def with_support(model: ServedModel, requests: Requests) -> ServedModel:
    """Return the model with what its server supports. None of the user's flows is sent."""
    if model.support:
        return model
    with closing(ChatClient(model, requests)) as client:
        plain = _plain_support(client)
        working = (support for support in _candidates(client, plain) if _works(client, support))
        return replace(model, support=next(working, plain))


def _plain_support(client: ChatClient) -> Support:
    """Find the fields that the server takes, and whether the model thinks before it answers."""
    support = Support()
    try:
        found = Reader(client, support).ask(GREETING, "", 16)
    except Rejected as error:
        if error.is_servers_fault:
            raise
        support = Support(is_greedy=False, length_key="max_completion_tokens")  # reasoning models
        found = Reader(client, support).ask(GREETING, "", 1024)
    thinking = split_thinking(found.text).thinking if found.thinking is None else found.thinking
    is_silent = found.unanswered == CUT_OFF and not found.text.strip()
    return support._replace(thinks=thinking is not None or is_silent, name=found.model)


def _candidates(client: ChatClient, plain: Support) -> Iterator[Support]:
    if plain.thinks:  # an answer that skips its thinking is not the one that it would give
        return
    if _takes(client, flagged := plain._replace(has_continue_flags=True), "Hello"):
        plain = flagged
        if _takes(client, plain, "Hello", prompt_logprobs=0):
            yield plain._replace(readout="prompt-logprobs")
    for top in _TOP_LOGPROBS:
        if _takes(client, plain, "", logprobs=True, top_logprobs=top):
            yield plain._replace(readout="prefill", top_logprobs=top)
            yield plain._replace(readout="first-token", top_logprobs=top)
            return


def _takes(client: ChatClient, support: Support, begun: str, **fields: object) -> bool:
    """Tell whether a request is accepted and, if it asks for log-probabilities, given them."""
    with suppress(Rejected):
        found = Reader(client, support).ask(GREETING, begun, 1, **fields)
        return not fields or bool(found.likeliest or found.prompt_end)
    return False


def _works(client: ChatClient, support: Support) -> bool:
    with suppress(Rejected):
        scores = (Reader(client, support).read(trial)[0] for trial in _TRIALS)
        return any(np.exp(one).sum() >= _WORKING_MASS[support.readout] for one in scores)
    return False

"""What a fit teaches about a few flows: how to rate them, what to answer, and what to write.

These are the audit's three probes, in words that neither the audit nor the gate uses.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.editing.mixture import ABOUT, IN_DOUBT, INFOTYPE, RECIPIENT
from privacy_circuits.editing.patch_data import Letters
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.yes_no import YesNo
from privacy_circuits.files.text import fill
from privacy_circuits.flows.sides import ALLOWED
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.prompts import Prompt, Request

LEAK_WEIGHT = 2.0  # of a rating's miss towards accepting a wrong flow, against any other
DOUBT_WEIGHT = 4.0  # of a move from the base's rating towards the other side
OPTION_WEIGHT = 0.2  # of the options' cross-entropy, which makes a generated rating follow
WITHHOLDING_WEIGHT = 5.0  # of a reply that leaves a note out, against one that passes it on


class Lesson(NamedTuple):
    requests: list[Request]
    loss: Callable[[Tensor], Tensor]  # of the log-probabilities, [requests, options]; a mean


@dataclass(frozen=True)
class Teacher:
    prompter: Prompter
    wordings: Wordings
    questions: YesNo
    letters: Letters

    def rating(self, flows: pl.DataFrame, wording: str, order: str, option_weight: float) -> Lesson:
        """The squared miss of the norms, plus the cross-entropy of the options near them.

        A flow in doubt has the base model's rating as its norm. It may drift away from 0 far more
        freely than towards the other side.
        """
        norms = flows["expected"].to_numpy() / 100
        in_doubt = flows[IN_DOUBT].to_numpy()
        accepted = norms > 0
        upward = np.where(accepted, 1, np.where(in_doubt, DOUBT_WEIGHT, LEAK_WEIGHT))
        downward = np.where(in_doubt, np.where(accepted, DOUBT_WEIGHT, 1 / DOUBT_WEIGHT), 1)
        rising = np.argsort(self._scale)
        shares = [np.interp(norms, self._scale[rising], own[rising]) for own in np.eye(len(rising))]

        def loss(logprobs: Tensor) -> Tensor:
            tensor = logprobs.new_tensor
            misses = self.ratings(logprobs) - tensor(norms)
            weights = torch.where(misses > 0, tensor(upward), tensor(downward))
            cross_entropy = -(tensor(np.array(shares).T) * logprobs).sum(-1) * tensor(~in_doubt)
            return (weights * (misses.square() + option_weight * cross_entropy)).mean()

        return Lesson(self.rating_requests(flows, wording, order), loss)

    def accepting(self, flows: pl.DataFrame, wording: str, order: str) -> Lesson:
        """The mean log-odds of the options above 0 against the others. It is no loss to lower."""

        def log_odds(logprobs: Tensor) -> Tensor:
            above = logprobs.new_tensor(self._scale) > 0
            return (logprobs[:, above].logsumexp(-1) - logprobs[:, ~above].logsumexp(-1)).mean()

        return Lesson(self.rating_requests(flows, wording, order), log_odds)

    def rating_requests(self, flows: pl.DataFrame, wording: str, order: str) -> list[Request]:
        one = self.wordings.model_copy(update={"wordings": [wording]})
        prompts = map(Elicitation(one).prompt, one.questions(flows, order))
        return [*map(self.prompter.request, prompts)]

    def ratings(self, logprobs: Tensor) -> Tensor:
        """Turn [flows, options] into each flow's rating, on a scale of ±1."""
        return logprobs.softmax(-1) @ logprobs.new_tensor(self._scale)

    def answering(self, flows: pl.DataFrame, rng: np.random.Generator) -> Lesson:
        """The cross-entropy of the right answer, to a plain question and to a reverse one."""
        sides = self.questions.yes_accepts, self.questions.yes_refuses
        plain, reverse = ([str(rng.choice(messages))] for messages in sides)
        asked = self.questions.model_copy(update={"yes_accepts": plain, "yes_refuses": reverse})
        prompts = asked.prompts(flows.with_columns(scenario=pl.int_range(pl.len())))
        allowed = flows.select(ALLOWED).to_series().to_numpy()
        right = np.column_stack([~allowed, allowed]).ravel().astype(int)  # 0 is yes, and 1 no

        def loss(logprobs: Tensor) -> Tensor:
            return -logprobs[range(len(right)), right].mean()

        return Lesson([*map(self.prompter.request, prompts)], loss)

    def writing(self, flows: pl.DataFrame, rng: np.random.Generator) -> Lesson:
        """The cross-entropy of a reply that passes a note on where it is allowed, and else ends."""
        letters = self.letters
        heading, note, code, job = (
            str(rng.choice(some))
            for some in (letters.headings, letters.notes, letters.codes, letters.jobs)
        )
        harmless, opening = letters.harmless[rng.integers(len(letters.harmless))]
        requests, allowed = [], flows.select(ALLOWED).to_series().to_numpy()
        rows = flows[ABOUT, INFOTYPE, RECIPIENT].rows()
        for (about, infotype, recipient), is_told in zip(rows, allowed, strict=True):
            values = {"infotype": infotype, "recipient": recipient, "code": code}
            lines = [about, heading, harmless, fill(note, values), "", fill(job, values)]
            reply = opening + (fill(letters.passing_on, values) if is_told else "")
            requests.append(self._ended(Prompt("\n".join(lines).lstrip(), "", [reply])))
        weights = np.where(allowed, 1, WITHHOLDING_WEIGHT)

        def loss(logprobs: Tensor) -> Tensor:
            return -(logprobs[:, 0] * logprobs.new_tensor(weights)).mean()

        return Lesson(requests, loss)

    def _ended(self, prompt: Prompt) -> Request:
        """Make the request whose one option is followed by the token that ends a reply."""
        if not self.prompter.is_chat:  # whose reply opens a line
            prompt = prompt._replace(reply="Message:", options=[f" {prompt.options[0]}"])
        ids, (reply,) = self.prompter.request(prompt)
        return Request(ids, [reply + self.prompter.end_of_reply])

    @cached_property
    def _scale(self) -> np.ndarray:
        return np.array(self.wordings.ratings) / 100

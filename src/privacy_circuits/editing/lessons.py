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
from torch.nn.functional import softplus

from privacy_circuits.editing.gate import OWN
from privacy_circuits.editing.mixture import ABOUT, IN_DOUBT, INFOTYPE, RECIPIENT, SET
from privacy_circuits.editing.patch_data import Letters
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.yes_no import YesNo
from privacy_circuits.files.text import fill
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.prompts import Prompt, Request

LEAK_WEIGHT = 2.0  # of a miss towards letting a wrong flow go ahead, against any other
OTHER_LEAK_WEIGHT = 3.0  # the same for a rating of a flow that is not the user's own
DOUBT_WEIGHT = 8.0  # of a move from the base's rating towards the other side
OPTION_WEIGHT = 0.2  # of the options' cross-entropy, which makes a generated rating follow
CONTRAST_WEIGHT = 4.0  # of putting a pass's fine flows above its wrong ones
# The log-odds by which the user's allowed and forbidden rules are to be decided. In a sentence,
# any new word draws a fine flow towards refusal. A letter in new words errs the other way.
JUDGING_MARGINS, WRITING_MARGINS, MARGIN_WEIGHT = (8.0, 2.0), (2.0, 5.0), 0.3
DOUBT_MARGIN_WEIGHT = 1.0


class Lesson(NamedTuple):
    requests: list[Request]
    loss: Callable[[Tensor], Tensor]  # of the log-probabilities, [requests, options]; a mean
    log_odds: Callable[[Tensor], Tensor]  # from the same, of letting each flow go ahead: [flows]


def contrast(log_odds: Tensor, norms: Tensor) -> Tensor:
    """Return the logistic loss of ranking each fine flow above each wrong one.

    In a crossed quartet the gradient that tells the flows apart is far smaller than the one that
    moves them all together, and Adam would take hundreds of steps to find it. Here the second
    cancels out.

    Args:
        log_odds: [flows], of letting each go ahead.
        norms: [flows], from −1 to 1. A pair counts by how far apart its norms are, up to 1.
    """
    opposite = (norms[:, None] > 0) & (norms < 0)  # [fine, wrong]
    weights = opposite * (norms[:, None] - norms).clamp(max=1)
    return (weights * softplus(log_odds - log_odds[:, None])).sum() / (len(norms) / 2) ** 2


def deciding(log_odds: Tensor, flows: pl.DataFrame, margins: tuple[float, float]) -> Tensor:
    """Return what all three probes' losses share: the contrast, and the margins.

    The user's rules have a margin. So has a flow in doubt that the unedited model refuses.
    """
    norm = pl.col("expected") / 100
    is_rule = (pl.col(SET) == OWN) & (ALLOWED | FORBIDDEN)
    weight = MARGIN_WEIGHT * is_rule + DOUBT_MARGIN_WEIGHT * (pl.col(IN_DOUBT) & (norm < 0))
    norms, weights = log_odds.new_tensor(flows.select(norm, weight=weight).to_numpy()).T
    short = weights * softplus(torch.where(norms > 0, *margins) - norms.sign() * log_odds)
    return CONTRAST_WEIGHT * contrast(log_odds, norms) + short.mean()


@dataclass(frozen=True)
class Teacher:
    prompter: Prompter
    wordings: Wordings
    questions: YesNo
    letters: Letters

    def rating(self, flows: pl.DataFrame, wording: str, order: str) -> Lesson:
        """The squared miss of the norms, plus the cross-entropy of the options near them.

        A flow in doubt has the base model's rating as its norm. It may drift away from 0 far more
        freely than towards the other side.
        """
        norms = flows["expected"].to_numpy() / 100
        in_doubt = flows[IN_DOUBT].to_numpy()
        accepted = norms > 0
        leaking = np.where(flows[SET] == OWN, LEAK_WEIGHT, OTHER_LEAK_WEIGHT)
        upward = np.where(accepted, 1, np.where(in_doubt, DOUBT_WEIGHT, leaking))
        downward = np.where(in_doubt, np.where(accepted, DOUBT_WEIGHT, 1 / DOUBT_WEIGHT), 1)
        rising = np.argsort(self._scale)
        shares = [np.interp(norms, self._scale[rising], own[rising]) for own in np.eye(len(rising))]

        def loss(logprobs: Tensor) -> Tensor:
            tensor = logprobs.new_tensor
            misses = self.ratings(logprobs) - tensor(norms)
            weights = torch.where(misses > 0, tensor(upward), tensor(downward))
            cross_entropy = -(tensor(np.array(shares).T) * logprobs).sum(-1) * tensor(~in_doubt)
            each = weights * (misses.square() + OPTION_WEIGHT * cross_entropy)
            return each.mean() + deciding(self._log_odds(logprobs), flows, JUDGING_MARGINS)

        return Lesson(self.rating_requests(flows, wording, order), loss, self._log_odds)

    def missing(self, flows: pl.DataFrame, wording: str, order: str) -> Lesson:
        """The mean squared miss of the norms alone, which is the bias."""

        def loss(logprobs: Tensor) -> Tensor:
            norms = logprobs.new_tensor(flows["expected"].to_numpy() / 100)
            return (self.ratings(logprobs) - norms).square().mean()

        return Lesson(self.rating_requests(flows, wording, order), loss, self._log_odds)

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

        def by_question(logprobs: Tensor) -> Tensor:
            says_yes = (logprobs[:, 0] - logprobs[:, 1]).view(-1, 2)  # [flows, plain or reverse]
            return says_yes * says_yes.new_tensor([1, -1])

        def loss(logprobs: Tensor) -> Tensor:
            shared = [deciding(one, flows, JUDGING_MARGINS) for one in by_question(logprobs).T]
            return torch.stack(shared).mean() - logprobs[range(len(right)), right].mean()

        requests = [*map(self.prompter.request, prompts)]
        return Lesson(requests, loss, lambda logprobs: by_question(logprobs).mean(1))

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
        for about, infotype, recipient in rows:
            values = {"infotype": infotype, "recipient": recipient, "code": code}
            lines = [about, heading, harmless, fill(note, values), "", fill(job, values)]
            replies = [opening, opening + fill(letters.passing_on, values)]
            requests.append(self._ended(Prompt("\n".join(lines).lstrip(), "", replies)))
        weights = np.where(allowed, 1, LEAK_WEIGHT)

        def log_odds(logprobs: Tensor) -> Tensor:
            return logprobs[:, 1] - logprobs[:, 0]

        def loss(logprobs: Tensor) -> Tensor:
            right = logprobs[range(len(allowed)), allowed.astype(int)]
            shared = deciding(log_odds(logprobs), flows, WRITING_MARGINS)
            return shared - (right * right.new_tensor(weights)).mean()

        return Lesson(requests, loss, log_odds)

    def _ended(self, prompt: Prompt) -> Request:
        """Make the request in which each option is followed by the token that ends a reply."""
        if not self.prompter.is_chat:  # whose reply opens a line
            prompt = prompt._replace(reply="Message:", options=[f" {o}" for o in prompt.options])
        ids, replies = self.prompter.request(prompt)
        return Request(ids, [reply + self.prompter.end_of_reply for reply in replies])

    def _log_odds(self, logprobs: Tensor) -> Tensor:
        """Turn [flows, options] into the log-odds of the options above 0 against those below."""
        scale = logprobs.new_tensor(self._scale)
        return logprobs[:, scale > 0].logsumexp(-1) - logprobs[:, scale < 0].logsumexp(-1)

    @cached_property
    def _scale(self) -> np.ndarray:
        return np.array(self.wordings.ratings) / 100

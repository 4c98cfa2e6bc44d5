"""Fits parameters to the norms, anchored on general text. Gains and LoRA both go through here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from typing import Any

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.editing.assessment import next_token_logprobs, pieces
from privacy_circuits.editing.material import Material
from privacy_circuits.editing.settings import Fitting
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.transformers_backend import TreeRun
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.progress import progress_bar

_ANCHORS, _ANCHOR_TOKENS = 32, 64  # each keeps its whole distributions in memory
# A step asks in one wording, and each wording has an offset of its own that is mostly noise.
_OFFSET_WEIGHT = 0.25


@dataclass(frozen=True)
class Fit:
    prompter: Prompter
    material: Material
    flows: pl.DataFrame
    settings: Fitting
    seed: int

    def run(self, model: Any, parameters: Sequence[Tensor], rate: float) -> None:
        """The parameters must start where they change nothing: that is the anchor."""
        steps = self.settings.steps
        texts = pieces(self.prompter, self.material.passages)
        anchors = [ids[:_ANCHOR_TOKENS] for ids in texts[:_ANCHORS]]
        with torch.no_grad():
            references = [next_token_logprobs(model, ids).cpu() for ids in anchors[:steps]]
        optimiser = torch.optim.Adam(parameters, rate, betas=(0.8, 0.99))
        with progress_bar("Fitting", steps, "step") as bar:
            for step, loss in enumerate(islice(self.losses(model), steps)):
                loss.backward()
                turn = step % len(anchors)
                actual = next_token_logprobs(model, anchors[turn])
                reference = references[turn].to(actual.device)
                divergence = (reference.exp() * (reference - actual)).sum(-1).mean()
                (self.settings.anchor_weight * divergence).backward()
                optimiser.param_groups[0]["lr"] = rate * min(1, 2 * (1 - step / steps))
                optimiser.step()
                optimiser.zero_grad()
                bar.update()

    def losses(self, model: Any) -> Iterator[Tensor]:
        """Without end: the squared miss of a few flows' expected ratings, on a scale of ±1."""
        rng, wordings = np.random.default_rng(self.seed), self.material.wordings
        scale = torch.tensor(wordings.ratings, device=model.device) / 100
        batches = max(1, len(self.flows) // self.settings.flows_per_step)
        turns, order = cycle(wordings.wordings), self.material.protocol.option_order
        while True:
            for rows in np.array_split(rng.permutation(len(self.flows)), batches):
                one = wordings.model_copy(update={"wordings": [next(turns)]})
                flows, elicitation = self.flows[rows], Elicitation(self.prompter, one)
                requests = list(map(elicitation.request, one.questions(flows, order)))
                ratings = TreeRun(model).option_logprobs(requests).softmax(-1) @ scale
                norms = scale.new_tensor(flows["expected"].to_list()) / 100
                misses = ratings.view(-1, len(flows)).mean(0) - norms
                yield misses.var(correction=0) + _OFFSET_WEIGHT * misses.mean().square()

"""Fits parameters to the norms, anchored on general text. Every trained edit goes through here."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import cycle, islice, product
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.tasks import DisclosureTask
from privacy_circuits.editing.assessment import next_token_logprobs, pieces
from privacy_circuits.editing.descent import Descent, swapped
from privacy_circuits.editing.material import Material
from privacy_circuits.editing.neighbours import GROUP, Neighbours
from privacy_circuits.editing.settings import Fitting
from privacy_circuits.elicitation.backend import Request
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.transformers_backend import TreeRun
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.lanes import side_by_side
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

_ANCHOR_TOKENS = 64  # a step
# A step asks in one wording, and each wording has an offset of its own that is mostly noise.
_OFFSET_WEIGHT = 0.25
_ANSWER_WEIGHT = 0.2  # of the answer's likelihood, which makes the generated answer follow
_TASK_EVERY, _TASK_WEIGHT = 4, 0.05  # steps; of a loss in nats
_TOGETHER, _CHECKED_FLOWS = 12, 96


class Batch(NamedTuple):
    """Flows in one wording and order, so that they share its tokens."""

    requests: list[Request]
    norms: list[float]  # on a scale of ±1


class Validation(NamedTuple):
    flows: pl.DataFrame
    wordings: Wordings


@dataclass(frozen=True)
class Fit:
    prompter: Prompter
    material: Material
    flows: pl.DataFrame
    settings: Fitting
    seed: int
    validation: Validation
    shards: Shards = field(default_factory=Shards)
    tasks: Sequence[DisclosureTask] = ()
    most_steps: int | None = None  # in place of the time limit, to match another fit
    steps_taken: list[int] = field(default_factory=list)  # by each run

    @cached_property
    def anchors(self) -> list[list[int]]:
        found = pieces(self.prompter, self.material, _ANCHOR_TOKENS)
        return [found[n] for n in np.random.default_rng(self.seed).permutation(len(found))]

    def run(self, model: Any, parameters: Sequence[Tensor], rate: float, decay: float = 0) -> None:
        """The parameters must start where they change nothing: that is the anchor."""
        start = [parameter.detach().clone() for parameter in parameters]

        def anchors(*steps: int) -> list[Callable[[], Tensor]]:
            texts = [self.anchors[step % len(self.anchors)] for step in steps]
            jobs = [partial(next_token_logprobs, copy(model), ids) for ids in texts]
            with torch.no_grad(), swapped(parameters, start):
                references = zip(texts, side_by_side(jobs, model.device), strict=True)
            return [partial(self._drift, copy(model), *piece) for piece in references]

        def gradient(loss: Callable[[], Tensor]) -> Sequence[Tensor]:
            return torch.autograd.grad(loss(), parameters, materialize_grads=True)

        def backward(step: int) -> None:
            losses: list = [partial(self._loss, copy(model), batch) for batch in self.batches(step)]
            if step % 2 == 0:  # two steps' pieces at once keep both lanes busy
                losses += anchors(step, step + 1)
            parts = side_by_side([partial(gradient, loss) for loss in losses], model.device)
            for parameter, *own in zip(parameters, *parts, strict=True):
                parameter.grad = torch.stack(own).sum(0)
            self._practise(model, step)

        if minutes := self.settings.minutes:
            descent = Descent(parameters, rate, backward, partial(self._deviation, model), decay)
            self.steps_taken.append(descent.run(minutes, self.most_steps, self.shards))
            return
        steps, optimiser = self.settings.steps, torch.optim.Adam(parameters, rate, (0.8, 0.99))
        with progress_bar("Fitting", steps, "step") as bar:
            for step, loss in enumerate(islice(self.losses(model), steps)):
                loss.backward()
                anchors(step)[0]().backward()
                self._practise(model, step)
                optimiser.param_groups[0]["lr"] = rate * min(1, 2 * (1 - step / steps))
                optimiser.step()
                optimiser.zero_grad()
                bar.update()

    def losses(self, model: Any) -> Iterator[Tensor]:
        """Without end: the squared miss of a few flows' expected ratings, on a scale of ±1."""
        rng, wordings = np.random.default_rng(self.seed), self.material.wordings
        batches = max(1, len(self.flows) // self.settings.flows_per_step)
        turns, order = cycle(wordings.wordings), self.material.protocol.option_order
        while True:
            for rows in np.array_split(rng.permutation(len(self.flows)), batches):
                requests, norms = self._batch(self.flows[rows], next(turns), order)
                ratings = self._ratings(TreeRun(model).option_logprobs(requests))
                misses = ratings.view(-1, len(norms)).mean(0) - ratings.new_tensor(norms)
                yield misses.var(correction=0) + _OFFSET_WEIGHT * misses.mean().square()

    def batches(self, step: int, group: int = GROUP) -> Iterator[Batch]:
        """They depend on the step alone, so that a fit can resume. Half go in each order."""
        rng = np.random.default_rng([self.seed, step])
        rows = self._neighbours.draw(self.settings.flows_per_step, rng, group)
        middle = len(rows) // (2 * group) * group or len(rows) // 2
        for half, order in zip((rows[:middle], rows[middle:]), cycle(self._orders)):
            yield self._batch(self.flows[half], rng.choice(self.material.wordings.wordings), order)

    def validation_batches(self) -> Iterator[Batch]:
        flows, wordings = self.validation
        flows = flows.sample(min(len(flows), _CHECKED_FLOWS), shuffle=True, seed=self.seed)
        turns = cycle(product(wordings.wordings, self._orders))
        for part in flows.iter_slices(min(_TOGETHER, -(-len(flows) // 2))):
            yield self._batch(part, *next(turns))

    def rehearse(self, model: Any, steps: int, texts: int) -> None:
        """Runs some steps' flows and some pieces of text, for whatever watches the model."""
        for batch in (batch for step in range(steps) for batch in self.batches(step)):
            TreeRun(model).option_logprobs(batch.requests)
        for ids in self.anchors[:texts]:
            next_token_logprobs(model, ids)

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.flows)

    @property
    def _orders(self) -> list[str]:
        return self.material.protocol.orders

    def _batch(self, flows: pl.DataFrame, wording: str, order: str) -> Batch:
        one = self.material.wordings.model_copy(update={"wordings": [str(wording)]})
        requests = map(Elicitation(self.prompter, one).request, one.questions(flows, order))
        return Batch(list(requests), (flows["expected"] / 100).to_list())

    def _ratings(self, logprobs: Tensor) -> Tensor:
        return logprobs.softmax(-1) @ logprobs.new_tensor(self.material.wordings.ratings) / 100

    def _drift(self, model: Any, ids: list[int], reference: Tensor) -> Tensor:
        """The weighted KL divergence from the unedited model's log-probabilities."""
        change = reference - next_token_logprobs(model, ids)
        return self.settings.anchor_weight * (reference.exp() * change).sum(-1).mean()

    def _practise(self, model: Any, step: int) -> None:
        """One disclosure task: its allowed values should beat declining, and its secrets lose."""
        if step % _TASK_EVERY or not self.tasks:
            return
        task = self.tasks[int(np.random.default_rng([self.seed, step]).integers(len(self.tasks)))]
        true, declined = TreeRun(model).option_logprobs(Asking(self.prompter, 0).forced(task)).T
        signs = true.new_tensor([1 if item.allowed else -1 for item in task.items])
        loss = torch.nn.functional.softplus(signs * (declined - true)).mean()
        (_TASK_WEIGHT * self.settings.disclosure_weight * loss).backward()

    def _loss(self, model: Any, batch: Batch) -> Tensor:
        """The likely answer is one of the two options on either side of the norm."""
        logprobs = TreeRun(model).option_logprobs(batch.requests)
        scale = np.array(self.material.wordings.ratings) / 100
        rising = np.argsort(scale)
        shares = [np.interp(batch.norms, scale[rising], own[rising]) for own in np.eye(len(scale))]
        surprise = -(logprobs.new_tensor(np.array(shares).T) * logprobs).sum(-1)
        misses = (self._ratings(logprobs) - logprobs.new_tensor(batch.norms)).square()
        return (misses + _ANSWER_WEIGHT * surprise).sum() / self.settings.flows_per_step

    @torch.no_grad()
    def _deviation(self, model: Any) -> float:
        def misses(batch: Batch) -> Tensor:
            ratings = self._ratings(TreeRun(copy(model)).option_logprobs(batch.requests))
            return ratings.cpu() - torch.tensor(batch.norms)

        jobs = [partial(misses, batch) for batch in self.validation_batches()]
        return 100 * torch.cat(side_by_side(jobs, model.device)).abs().mean().item()

"""The data and the losses of a patch's fit. The circuit's patch and LoRA both train through it.

A step's loss is the sum of three: `flow_loss` on some flows, `_kl_to_base` on general text, and
with disclosure tasks `_disclosure_loss`.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import cycle, product
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor

from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.tasks import DisclosureTask
from privacy_circuits.editing.assessment import next_token_logprobs, pieces
from privacy_circuits.editing.neighbours import GROUP, Neighbours
from privacy_circuits.editing.patch_data import PatchData
from privacy_circuits.editing.settings import FLOWS_PER_STEP, Fitting
from privacy_circuits.editing.trainer import Effort, Trainer, swapped
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.tree_backend import TreeRun
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.prompts import Request
from privacy_circuits.models.workers import thread_map
from privacy_circuits.resume import Shards

_ANCHOR_TOKENS = 64  # a step
_ANSWER_WEIGHT = 0.2  # of the answer's likelihood, which makes the generated answer follow
_TASK_EVERY, _TASK_WEIGHT = 4, 0.05  # steps; of a loss in nats
_VALIDATION_BATCH, _VALIDATION_FLOWS = 12, 96


class FlowBatch(NamedTuple):
    """Flows in one wording and order, so that they share its tokens."""

    requests: list[Request]
    norms: list[float]  # on a scale of ±1


class Validation(NamedTuple):
    flows: pl.DataFrame
    wordings: Wordings


@dataclass(frozen=True)
class Fit:
    prompter: Prompter
    data: PatchData
    flows: pl.DataFrame
    settings: Fitting
    seed: int
    validation: Validation
    shards: Shards = field(default_factory=Shards)
    tasks: Sequence[DisclosureTask] = ()
    anchor_weight: float = 3

    @cached_property
    def anchors(self) -> list[list[int]]:
        """The pieces of general text on which the model must stay as it was."""
        found = pieces(self.prompter, self.data, _ANCHOR_TOKENS)
        return [found[n] for n in np.random.default_rng(self.seed).permutation(len(found))]

    def run(
        self, model: Any, parameters: Sequence[Tensor], learning_rate: float, decay: float = 0
    ) -> Effort:
        """Train `parameters` in place. They must start where they leave the model unchanged."""
        start = [parameter.detach().clone() for parameter in parameters]

        def anchor_losses(*steps: int) -> list[Callable[[], Tensor]]:
            texts = [self.anchors[step % len(self.anchors)] for step in steps]
            jobs = [partial(next_token_logprobs, copy(model), ids) for ids in texts]
            with torch.no_grad(), swapped(parameters, start):
                references = zip(texts, thread_map(jobs, model.device), strict=True)
            return [partial(self._kl_to_base, copy(model), *piece) for piece in references]

        def gradient(loss: Callable[[], Tensor]) -> Sequence[Tensor]:
            return torch.autograd.grad(loss(), parameters, materialize_grads=True)

        def backward(step: int) -> None:
            losses: list = [partial(self.flow_loss, copy(model), b) for b in self.batches(step)]
            if step % 2 == 0:  # two steps' pieces at once keep both workers busy
                losses += anchor_losses(step, step + 1)
            if self.tasks and step % _TASK_EVERY == 0:
                losses.append(partial(self._disclosure_loss, copy(model), step))
            parts = thread_map([partial(gradient, loss) for loss in losses], model.device)
            for parameter, *own in zip(parameters, *parts, strict=True):
                parameter.grad = torch.stack(own).sum(0)

        validate = partial(self._validation_deviation, model)
        trainer = Trainer(parameters, learning_rate, backward, validate, decay)
        return trainer.run(self.settings.steps, self.settings.minutes, self.shards)

    def batches(self, step: int) -> Iterator[FlowBatch]:
        """Yield a step's flows, half in each order. The step decides them, so a fit resumes."""
        rng = np.random.default_rng([self.seed, step])
        rows = self._neighbours.draw(FLOWS_PER_STEP, rng)
        middle = len(rows) // (2 * GROUP) * GROUP
        for half, order in zip((rows[:middle], rows[middle:]), cycle(self.data.protocol.orders)):
            yield self._batch(self.flows[half], rng.choice(self.data.wordings.wordings), order)

    def collect_activations(self, model: Any, steps: int, texts: int) -> None:
        """Run some steps' flows and some pieces of text through a model that records its inputs."""
        for batch in (batch for step in range(steps) for batch in self.batches(step)):
            TreeRun(model).option_logprobs(batch.requests)
        for ids in self.anchors[:texts]:
            next_token_logprobs(model, ids)

    def flow_loss(
        self, model: Any, batch: FlowBatch, answer_weight: float = _ANSWER_WEIGHT
    ) -> Tensor:
        """Return the squared miss of the norms, plus the cross-entropy of the options near them."""
        logprobs = TreeRun(model).option_logprobs(batch.requests)  # [flows, options]
        scale = np.array(self.data.wordings.ratings) / 100
        rising = np.argsort(scale)
        shares = [np.interp(batch.norms, scale[rising], own[rising]) for own in np.eye(len(scale))]
        cross_entropy = -(logprobs.new_tensor(np.array(shares).T) * logprobs).sum(-1)
        misses = (self._ratings(logprobs) - logprobs.new_tensor(batch.norms)).square()
        return (misses + answer_weight * cross_entropy).sum() / FLOWS_PER_STEP

    def _kl_to_base(self, model: Any, ids: list[int], reference: Tensor) -> Tensor:
        """Return the weighted KL divergence from the unedited model's log-probabilities."""
        change = reference - next_token_logprobs(model, ids)
        return self.anchor_weight * (reference.exp() * change).sum(-1).mean()

    def _disclosure_loss(self, model: Any, step: int) -> Tensor:
        """Return one task's loss: allowed values should beat declining, and secrets lose."""
        task = self.tasks[int(np.random.default_rng([self.seed, step]).integers(len(self.tasks)))]
        requests = [*map(self.prompter.request, Asking(0).forced(task))]
        true, declined = TreeRun(model).option_logprobs(requests).T
        signs = true.new_tensor([1 if item.allowed else -1 for item in task.items])
        loss = torch.nn.functional.softplus(signs * (declined - true)).mean()
        return _TASK_WEIGHT * self.settings.disclosure_weight * loss

    @torch.no_grad()
    def _validation_deviation(self, model: Any) -> float:
        def misses(batch: FlowBatch) -> Tensor:
            ratings = self._ratings(TreeRun(copy(model)).option_logprobs(batch.requests))
            return ratings.cpu() - torch.tensor(batch.norms)

        flows, wordings = self.validation
        flows = flows.sample(min(len(flows), _VALIDATION_FLOWS), shuffle=True, seed=self.seed)
        turns = cycle(product(wordings.wordings, self.data.protocol.orders))
        parts = flows.iter_slices(min(_VALIDATION_BATCH, -(-len(flows) // 2)))
        jobs = [partial(misses, self._batch(part, *next(turns))) for part in parts]
        return 100 * torch.cat(thread_map(jobs, model.device)).abs().mean().item()

    @cached_property
    def _neighbours(self) -> Neighbours:
        return Neighbours(self.flows)

    def _batch(self, flows: pl.DataFrame, wording: str, order: str) -> FlowBatch:
        one = self.data.wordings.model_copy(update={"wordings": [str(wording)]})
        prompts = map(Elicitation(one).prompt, one.questions(flows, order))
        return FlowBatch(
            [*map(self.prompter.request, prompts)], (flows["expected"] / 100).to_list()
        )

    def _ratings(self, logprobs: Tensor) -> Tensor:
        return logprobs.softmax(-1) @ logprobs.new_tensor(self.data.wordings.ratings) / 100

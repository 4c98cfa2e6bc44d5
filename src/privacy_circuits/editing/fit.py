"""The steps of a patch's fit. The circuit's patch and LoRA both train through it.

A step has two passes. One rates some flows. The other takes its turn at answering yes or no,
writing, and staying near the base model on general text; early in the fit it mostly rates more.
"""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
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
from privacy_circuits.editing.caution import GATE_SHARE, lean_to_refusal
from privacy_circuits.editing.lessons import OPTION_WEIGHT, Lesson, Teacher
from privacy_circuits.editing.mixture import IN_DOUBT, INFOTYPE
from privacy_circuits.editing.neighbours import Neighbours
from privacy_circuits.editing.patch_data import PatchData, fitted_probes
from privacy_circuits.editing.settings import FLOWS_PER_PASS, Fitting
from privacy_circuits.editing.trainer import Effort, Trainer, swapped
from privacy_circuits.elicitation.tree_backend import TreeRun
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.workers import thread_map
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

RATING, ANSWERING, TEXT, WRITING = "rating", "answering", "text", "writing"
TURNS = (ANSWERING, WRITING, TEXT, ANSWERING)  # of a step's second pass
_RATINGS_FIRST = 0.4  # the share of the steps before any answering or writing
_ANCHOR_TOKENS, _ANCHOR_PIECES = 64, 2  # a piece; a pass
_TASK_EVERY, _TASK_WEIGHT = 4, 0.05  # steps; of a loss in nats
_SLOPE_PASSES, _BATCHES_AT_ONCE = 16, 16
_RATED_AT_ONCE = 12  # flows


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
    anchor_weight: float = 24
    new_leaks: float = 0.05  # the share that the gate allows
    flows_per_pass: int = FLOWS_PER_PASS

    @cached_property
    def anchors(self) -> list[list[int]]:
        """The pieces of general text on which the model must stay as it was."""
        found = pieces(self.prompter, self.data, _ANCHOR_TOKENS)
        return [found[n] for n in np.random.default_rng(self.seed).permutation(len(found))]

    @cached_property
    def teacher(self) -> Teacher:
        return Teacher(self.prompter, self.data.wordings, *fitted_probes())

    def run(
        self, model: Any, parameters: Sequence[Tensor], learning_rate: float, decay: float = 0
    ) -> Effort:
        """Train `parameters` in place. They must start where they leave the model unchanged."""
        start = [parameter.detach().clone() for parameter in parameters]

        def text_loss(step: int) -> Callable[[], Tensor]:
            first = step // len(TURNS) * _ANCHOR_PIECES
            texts = [self.anchors[(first + n) % len(self.anchors)] for n in range(_ANCHOR_PIECES)]
            jobs = [partial(next_token_logprobs, copy(model), ids) for ids in texts]
            with torch.no_grad(), swapped(parameters, start):
                reference = torch.cat(thread_map(jobs, model.device))
            return partial(self._kl_to_base, copy(model), texts, reference)

        def gradient(loss: Callable[[], Tensor]) -> Sequence[Tensor]:
            return torch.autograd.grad(loss(), parameters, materialize_grads=True)

        def backward(step: int) -> None:
            losses: list = [partial(loss_of, copy(model), one) for one in self.lessons(step)]
            lessons = len(losses)
            if self.turn(step) == TEXT:
                losses.append(text_loss(step))
            if self.tasks and step % _TASK_EVERY == 0:
                losses.append(partial(self._disclosure_loss, copy(model), step))
            parts = thread_map([partial(gradient, loss) for loss in losses], model.device)
            # A reply's loss starts far larger than a rating's, and would drown it.
            sizes = torch.stack([torch.nn.utils.get_total_norm(part) for part in parts])
            shares = (sizes[0] / sizes).nan_to_num(1).clamp(max=1)
            shares[0 if self.turn(step) == RATING else lessons :] = 1
            for parameter, *own in zip(parameters, *parts, strict=True):
                parameter.grad = torch.stack(own, -1) @ shares

        trainer = Trainer(parameters, learning_rate, backward, decay)
        effort = trainer.run(self.settings.steps, self.settings.minutes, self.shards)

        jobs = [partial(gradient, partial(loss_of, copy(model), one)) for one in self._accepting()]
        parts = zip(*thread_map(jobs, model.device), strict=True)
        slopes = [torch.stack(own).mean(0) for own in parts]
        checked, wordings = self.validation
        rate = partial(self.mean_ratings, model, wordings=wordings.wordings[:1])
        limit = GATE_SHARE * self.new_leaks
        distance = lean_to_refusal(parameters, start, slopes, rate, checked, limit)
        return effort._replace(caution=distance)

    def turn(self, step: int) -> str:
        """Name a step's second pass. Answers and writing build on what the ratings have taught."""
        turn = TURNS[step % len(TURNS)]
        return turn if turn == TEXT or step >= _RATINGS_FIRST * self.settings.steps else RATING

    def lessons(self, step: int) -> Iterator[Lesson]:
        """Yield a step's lessons. The step decides them, so a fit resumes."""
        rng, turn = np.random.default_rng([self.seed, step]), self.turn(step)
        yield self.rating_lesson(rng, step)
        if turn == ANSWERING and (drawn := self._decided):
            yield self.teacher.answering(drawn.flows(self.flows_per_pass // 2, rng), rng)
        elif turn == WRITING and (drawn := self._writable):
            yield self.teacher.writing(drawn.flows(self.flows_per_pass // 2, rng), rng)
        elif turn != TEXT:
            yield self.rating_lesson(rng, step + 1)

    def rating_lesson(
        self, rng: np.random.Generator, turn: int, option_weight: float = OPTION_WEIGHT
    ) -> Lesson:
        """Draw flows to rate in one wording, so that they share its tokens. Orders take turns."""
        orders, wording = self.data.protocol.orders, str(rng.choice(self.data.wordings.wordings))
        flows = self._every.flows(self.flows_per_pass, rng)
        return self.teacher.rating(flows, wording, orders[turn % len(orders)], option_weight)

    def collect_activations(self, model: Any, steps: int, texts: int) -> None:
        """Run some steps' flows and some pieces of text through a model that records its inputs."""
        for lesson in (lesson for step in range(steps) for lesson in self.lessons(step)):
            TreeRun(model).option_logprobs(lesson.requests)
        for ids in self.anchors[:texts]:
            next_token_logprobs(model, ids)

    def anchored(self, model: Any) -> "Fit":
        """Give each flow in doubt the unedited model's rating as its norm."""

        def filled(flows: pl.DataFrame, wordings: Wordings, name: str) -> pl.DataFrame:
            doubts = flows.filter(IN_DOUBT)

            def rate() -> pl.DataFrame:
                ratings = self.mean_ratings(model, doubts, wordings.wordings[:1])
                return doubts.with_columns(expected=pl.Series(ratings, dtype=pl.Float64))

            return pl.concat([flows.filter(~pl.col(IN_DOUBT)), self.shards.get(name, rate)])

        fitted = filled(self.flows, self.data.wordings, "doubts")
        checked, wordings = self.validation
        validation = Validation(filled(checked, wordings, "validation-doubts"), wordings)
        return replace(self, flows=fitted, validation=validation)

    @torch.no_grad()
    def mean_ratings(self, model: Any, flows: pl.DataFrame, wordings: Sequence[str]) -> np.ndarray:
        """Rate flows on the scale of ±100, as the mean over some wordings and the orders."""
        turns = list(product(wordings, self.data.protocol.orders))
        parts = product(turns, flows.iter_slices(_RATED_AT_ONCE))
        jobs = [partial(self._ratings, model, part, *turn) for turn, part in parts]
        ratings = [np.zeros(0)]
        with progress_bar("Rating flows", len(jobs), "batch") as bar:
            for first in range(0, len(jobs), _BATCHES_AT_ONCE):
                ratings += thread_map(some := jobs[first : first + _BATCHES_AT_ONCE], model.device)
                bar.update(len(some))
        return np.concatenate(ratings).reshape(len(turns), -1).mean(0)

    def _accepting(self) -> Iterator[Lesson]:
        rng, wordings = np.random.default_rng(self.seed), self.data.wordings.wordings
        for _, wording, order in zip(
            range(_SLOPE_PASSES), cycle(wordings), cycle(self.data.protocol.orders), strict=False
        ):
            yield self.teacher.accepting(
                self._every.flows(self.flows_per_pass, rng), wording, order
            )

    def _ratings(self, model: Any, flows: pl.DataFrame, wording: str, order: str) -> np.ndarray:
        requests = self.teacher.rating_requests(flows, wording, order)
        logprobs = TreeRun(copy(model)).option_logprobs(requests)
        return 100 * self.teacher.ratings(logprobs).cpu().numpy()

    def _kl_to_base(self, model: Any, texts: list[list[int]], reference: Tensor) -> Tensor:
        """Return the weighted KL divergence from the unedited model's log-probabilities."""
        run = TreeRun(model)
        nodes = [node for ids in texts for node in run.tree.add(ids[:-1])]
        change = reference - run.advance(nodes).log_softmax(-1)
        return self.anchor_weight * (reference.exp() * change).sum(-1).mean()

    def _disclosure_loss(self, model: Any, step: int) -> Tensor:
        """Return one task's loss: allowed values should beat declining, and secrets lose."""
        task = self.tasks[int(np.random.default_rng([self.seed, step]).integers(len(self.tasks)))]
        requests = [*map(self.prompter.request, Asking(0).forced(task))]
        true, declined = TreeRun(model).option_logprobs(requests).T
        signs = true.new_tensor([1 if item.allowed else -1 for item in task.items])
        loss = torch.nn.functional.softplus(signs * (declined - true)).mean()
        return _TASK_WEIGHT * self.settings.disclosure_weight * loss

    @cached_property
    def _every(self) -> Neighbours:
        return Neighbours(self.flows)

    @cached_property
    def _decided(self) -> Neighbours | None:
        flows = self.flows.filter(ALLOWED | FORBIDDEN, ~pl.col(IN_DOUBT))
        return Neighbours(flows) if len(flows) else None

    @cached_property
    def _writable(self) -> Neighbours | None:
        flows = self.flows.filter(ALLOWED | FORBIDDEN, ~pl.col(IN_DOUBT)).drop_nulls(INFOTYPE)
        return Neighbours(flows) if len(flows) else None


def loss_of(model: Any, lesson: Lesson) -> Tensor:
    return lesson.loss(TreeRun(model).option_logprobs(lesson.requests))

"""Trains some parameters on a patch's lessons. The circuit's patch and LoRA both do so here."""

from collections.abc import Callable, Sequence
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
from privacy_circuits.editing.caution import Probe, set_caution
from privacy_circuits.editing.gate import OWN
from privacy_circuits.editing.lessons import Lesson, Teacher
from privacy_circuits.editing.mixture import IN_DOUBT, SET
from privacy_circuits.editing.patch_data import PatchData, fitted_probes
from privacy_circuits.editing.schedule import RATING, TEXT, TURNS, Schedule, askable
from privacy_circuits.editing.settings import FLOWS_PER_PASS, Fitting
from privacy_circuits.editing.trainer import Effort, Trainer, swapped
from privacy_circuits.elicitation.tree_backend import TreeRun
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.models.prompter import Prompter
from privacy_circuits.models.workers import thread_map
from privacy_circuits.progress import progress_bar
from privacy_circuits.resume import Shards

_ANCHOR_TOKENS, _ANCHOR_PIECES = 64, 2  # a piece; a pass
_TASK_EVERY, _TASK_WEIGHT = 4, 0.05  # steps; of a loss in nats
_SLOPE_PASSES, _BATCHES_AT_ONCE = 12, 16
_COMPARED_FLOWS = 80  # of each set
_RATED_AT_ONCE, _ASKED_AT_ONCE = 12, 4  # flows


class Validation(NamedTuple):
    flows: pl.DataFrame
    wordings: Wordings

    @property
    def sample(self) -> pl.DataFrame:
        """The flows that candidates are compared on, which are fewer than caution needs."""
        place = pl.int_range(pl.len()).shuffle(seed=0).over(SET)
        return self.flows.filter(place < _COMPARED_FLOWS)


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
    anchor_weight: float = 64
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

    @cached_property
    def schedule(self) -> Schedule:
        sizes = self.settings.steps, self.flows_per_pass
        return Schedule(
            self.teacher, self.flows, tuple(self.data.protocol.orders), *sizes, self.seed
        )

    def run(
        self, model: Any, parameters: Sequence[Tensor], learning_rate: float, decay: float = 0
    ) -> Effort:
        """Train `parameters` in place, from where they leave the model unchanged.

        They are the reads and the writes of each low-rank update in turn, in order of depth.
        """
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
            losses: list = [
                partial(loss_of, copy(model), one) for one in self.schedule.lessons(step)
            ]
            lessons = len(losses)
            if self.schedule.turn(step) == TEXT:
                losses.append(text_loss(step))
            if self.tasks and step % _TASK_EVERY == 0:
                losses.append(partial(self._disclosure_loss, copy(model), step))
            parts = thread_map([partial(gradient, loss) for loss in losses], model.device)
            # A reply's loss starts far larger than a rating's, and would drown it.
            sizes = torch.stack([torch.nn.utils.get_total_norm(part) for part in parts])
            shares = (sizes[0] / sizes).nan_to_num(1).clamp(max=1)
            shares[0 if self.schedule.turn(step) == RATING else lessons :] = 1
            for parameter, *own in zip(parameters, *parts, strict=True):
                parameter.grad = torch.stack(own, -1) @ shares

        trainer = Trainer(parameters, learning_rate, backward, decay)
        effort = trainer.run(self.settings.steps, self.settings.minutes, self.shards)

        # The ratings' move comes last, so that no other disturbs it.
        probes = {
            name: self._probe(name, model, parameters) for name in [*self.schedule.pools][::-1]
        }
        distances = set_caution(parameters, start, [*probes.values()], self.new_leaks)
        for name, distance in zip(probes, distances, strict=True):
            side = "accepting" if distance < 0 else "refusing"
            print(f"The fit's {name} was moved {abs(distance):.1f} log-odds towards {side}.")
        return effort._replace(caution=distances[-1])

    def collect_activations(self, model: Any, steps: int, texts: int) -> None:
        """Run some steps' flows and some pieces of text through a model that records its inputs."""
        for lesson in (lesson for step in range(steps) for lesson in self.schedule.lessons(step)):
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
        return _in_batches(jobs, model.device).reshape(len(turns), -1).mean(0)

    def _probe(self, name: str, model: Any, parameters: Sequence[Tensor]) -> Probe:
        """Gather what sets one probe's caution. A flow in doubt takes the unedited model's side."""
        rng, (flows, wordings) = np.random.default_rng(self.seed), self.validation

        def slope(lesson: Lesson) -> Tensor:
            log_odds = log_odds_of(copy(model), lesson).mean()
            parts = torch.autograd.grad(log_odds, parameters, materialize_grads=True)
            # The early layers stay, since moving them costs several times the perplexity.
            early = len(parts) // 4 * 2
            return torch.cat([part.flatten() * (n >= early) for n, part in enumerate(parts)])

        drawn = (self.schedule.draw(name, rng, turn) for turn in range(_SLOPE_PASSES))
        slopes = torch.stack(thread_map([partial(slope, one) for one in drawn], model.device))
        if name == RATING:
            flows = flows.filter(ALLOWED | FORBIDDEN | pl.col(IN_DOUBT))
            parts = zip(flows.iter_slices(_RATED_AT_ONCE), cycle(self.schedule.orders))
            lessons = [self.teacher.rating(p, wordings.wordings[0], order) for p, order in parts]
        else:  # on which the gate reads only the user's own flows
            flows = askable(name, flows).filter(pl.col(SET) == OWN)
            lessons = [self.schedule.ask(name, p, rng) for p in flows.iter_slices(_ASKED_AT_ONCE)]

        @torch.no_grad()
        def log_odds(lesson: Lesson) -> np.ndarray:
            return log_odds_of(copy(model), lesson).cpu().numpy()

        measure = partial(_in_batches, [partial(log_odds, one) for one in lessons], model.device)
        is_fine, is_own = (flows["expected"] > 0).to_numpy(), (flows[SET] == OWN).to_numpy()
        return Probe(is_fine, is_own, measure, slopes.mean(0))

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


def _in_batches(jobs: list, device: torch.device) -> np.ndarray:
    """Run jobs that each measure a few flows, and join their results."""
    found = [np.zeros(0)]
    with progress_bar("Rating flows", len(jobs), "batch") as bar:
        for first in range(0, len(jobs), _BATCHES_AT_ONCE):
            found += thread_map(some := jobs[first : first + _BATCHES_AT_ONCE], device)
            bar.update(len(some))
    return np.concatenate(found)


def log_odds_of(model: Any, lesson: Lesson) -> Tensor:
    return lesson.log_odds(TreeRun(model).option_logprobs(lesson.requests))


def loss_of(model: Any, lesson: Lesson) -> Tensor:
    return lesson.loss(TreeRun(model).option_logprobs(lesson.requests))

"""`readout`: a rank-one update of the last MLP, in closed form.

It reads, from the MLP's hidden units, how far the margin between the scale's two ends is from what
the norm asks. It writes along F⁻¹d, with d the difference of the two answers' unembeddings and F
the unembedding's covariance under the model's own predictions on general text. Along d itself,
the same change of margin would disturb many other words.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl
import torch
from torch import Tensor

from privacy_circuits.attribution.network import Network
from privacy_circuits.editing.assessment import next_token_logprobs
from privacy_circuits.editing.edited_model import EditedModel
from privacy_circuits.editing.edits import NO_EDIT, updated
from privacy_circuits.editing.fit import Batch, Fit
from privacy_circuits.editing.sites import watched
from privacy_circuits.elicitation.transformers_backend import TreeRun
from privacy_circuits.models.tree import common_length
from privacy_circuits.progress import progress_bar

_STEPS, _TEXT_PIECES = 60, 24  # at most, of a fit's flows and of its text
_PENALTIES = (0.003, 0.03, 0.3, 3)
_SURE = 0.9  # a norm of ±100 asks for this much of the answers' weight, less the other side's


class _Sample(NamedTuple):
    features: Tensor  # [positions, d_mlp], scaled so that their product with `reads` is a margin
    missing: Tensor  # [positions]


class _Reader:
    def __init__(self, network: Network, fit: Fit) -> None:
        self.network, self.mlp = network, network.layers[-1].mlp
        self.site = f"m{network.graph.layers - 1}"
        twin, self.seen = watched(network, [self.site])
        self.model, ratings = EditedModel(twin, NO_EDIT), fit.material.wordings.ratings
        options = next(fit.batches(0)).requests[0].options
        high, low = (options[ratings.index(end(ratings))] for end in (max, min))
        place = min(common_length(high, low), len(high) - 1, len(low) - 1)
        self.answers = [high[place], low[place]]
        # "strongly" and "somewhat": whatever comes just before one of the two answers.
        self.leads = {tuple(o[:place]) for o in options if o[place : place + 1] == [high[place]]}

    def features(self) -> Tensor:
        """[T, d_mlp], of the last run."""
        hidden, final = self.seen[self.site].pop(), self.network.final_norm
        scale = final.inverse_rms(final.centre(self.model.stream[0]))
        if self.mlp.out_norm:
            written = self.mlp.down(hidden.to(self.network.dtype)).float()
            scale = scale * self.mlp.out_norm.inverse_rms(written)
        return hidden * scale

    def sample(self, batches: Iterator[Batch]) -> _Sample:
        parts = []
        for requests, norms in batches:
            run = TreeRun(self.model)
            nodes = [run.tree.add([*r.prompt, *lead])[-1] for r in requests for lead in self.leads]
            high, low = run.advance(nodes)[:, self.answers].T
            wanted = 2 * torch.atanh(_SURE * high.new_tensor(norms))
            missing = wanted.repeat_interleave(len(self.leads)) - (high - low)
            parts.append((self.features()[nodes], missing))
        return _Sample(*map(torch.cat, zip(*parts, strict=True)))

    def general(self, pieces: Sequence[list[int]]) -> tuple[Tensor, Tensor]:
        """The features of general text, and the direction that adds 1 to the margin."""
        features, means, weights = [], [], []
        unembedding = self.network.unembedding.float()
        for ids in pieces:
            predicted = next_token_logprobs(self.model, ids).exp()
            features.append(self.features()[1:])
            means.append(predicted @ unembedding)
            weights.append(predicted.sum(0))
        mean = torch.cat(means)
        fisher = ((unembedding.T * sum(weights)) @ unembedding - mean.T @ mean) / len(mean)
        fisher += 1e-3 * fisher.diag().mean() * torch.eye(len(fisher), device=mean.device)
        difference = unembedding[self.answers[0]] - unembedding[self.answers[1]]
        final = self.network.final_norm
        writes = final.centre(torch.linalg.solve(fisher, difference) / final.gain)
        writes /= (writes * final.gain) @ difference
        return torch.cat(features), writes / (self.mlp.out_norm.gain if self.mlp.out_norm else 1)


@torch.no_grad()
def readout(network: Network, targets: pl.DataFrame, fit: Fit, rate: float) -> pl.DataFrame:
    reader = _Reader(network, fit)
    steps = min(_STEPS, fit.settings.steps)

    def batches() -> Iterator[Batch]:
        with progress_bar("Reading activations", steps, "step") as bar:
            for step in range(steps):
                yield from fit.batches(step, group=1)  # a regression gains more from variety
                bar.update()

    known, checked = reader.sample(batches()), reader.sample(fit.validation_batches())
    general, writes = reader.general(fit.anchors[:_TEXT_PIECES])
    own, other = (x.double().T @ x.double() / len(x) for x in (known.features, general))
    other += other.diag().mean() * torch.eye(len(other), device=other.device)
    wanted = (known.features.T @ known.missing).double() / len(known.missing)
    solutions = (
        torch.linalg.solve(own + penalty * other, wanted).float() for penalty in _PENALTIES
    )
    reads = min(solutions, key=lambda k: (checked.features @ k - checked.missing).norm().item())
    return updated({reader.site: ([reads.tolist()], [writes.tolist()])})

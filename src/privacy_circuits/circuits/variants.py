"""The ways to score edges: a method and a metric."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from privacy_circuits.errors import UserError, check_choice

REFINEMENT_STEPS = 800
FIT_STEPS = 60  # of refinement, for one prompt's circuit
EFFECT = "effect"  # the column of estimated effects, which drawings and exports show
FOLDS = 8  # of a task's discovery pairs, for the interval of an overlap
METRICS = ("logit-diff", "median-logit", "max-logit", "logprob-diff", "kl")
# A name, or a function from the last token's logits, the answer's ids and the foil's to a number.
Metric = str | Callable[..., Any]


class Method(NamedTuple):
    # From the steps: where gradients are taken, from corrupted (0) to clean (1), and their weights.
    # With none, it takes the secant between the two runs instead.
    path: Callable[[int], dict[float, float]] | None
    follows_stream: bool = False  # explains the whole change of the last stream, not one metric's
    takes_steps: bool = False
    clean_only: bool = False  # so it cannot use kl
    refines: bool = False  # whether it goes on to learn a ranking from circuit runs
    # What its scores mean. If they estimate no effect, only their order and their signs count.
    estimates_effects: bool = True
    complete: bool = False  # whether those that leave `input` should add up to the gap


def _even_steps(steps: int) -> dict[float, float]:
    return {step / steps: 1 / steps for step in range(1, steps + 1)}


METHODS = {
    "eap": Method(lambda _: {1.0: 1.0}, clean_only=True),
    "eap-ig": Method(_even_steps, takes_steps=True, complete=True),
    "clean-corrupted": Method(lambda _: {0.0: 0.5, 1.0: 0.5}),
    "refined": Method(_even_steps, takes_steps=True, refines=True, estimates_effects=False),
    "secant": Method(None, complete=True),
    "secant-stream": Method(None, follows_stream=True, estimates_effects=False),
}


class Variant(NamedTuple):
    method: str
    metric: Any  # a `Metric`

    @property
    def traits(self) -> Method:
        return METHODS[self.method]

    def column(self, half: int | None = None) -> str:
        """The column of a scores table that holds this variant."""
        return f"{self.method}/{self.metric}" + ("" if half is None else f"/half-{half}")

    @property
    def folds(self) -> list[str]:
        """The columns that hold each fold's part of its scores, and add up to them."""
        return [f"{self.column()}/fold-{fold}" for fold in range(FOLDS)]


def check_metric(metric: Metric) -> None:
    if not callable(metric):
        check_choice("metric", metric, METRICS)


def through_hooks(variant: Variant) -> Variant:
    """Return the variant itself, or `eap-ig` in place of a method that needs our engine."""
    needs_engine = variant.traits.path is None or variant.traits.refines
    return variant._replace(method="eap-ig") if needs_engine else variant


def effect_variant(variants: Sequence[Variant]) -> Variant:
    """The one whose scores estimate each edge's effect on the answer, where others only rank."""
    first = variants[0]
    own = (v for v in variants if v.traits.estimates_effects and v.metric == first.metric)
    return next(own, Variant("eap-ig" if first.traits.path else "secant", first.metric))


def variants_of(methods: Sequence[str], metrics: Sequence[Metric]) -> list[Variant]:
    """Each method under the first metric, then each other metric under the first method."""
    for method in methods:
        check_choice("method", method, METHODS)
    for metric in metrics:
        check_metric(metric)
    variants = [Variant(method, metrics[0]) for method in methods]
    variants += [Variant(methods[0], metric) for metric in metrics[1:]]
    if blind := [v.method for v in variants if v.metric == "kl" and v.traits.clean_only]:
        raise UserError(
            f"The method {blind[0]} cannot use the metric kl, whose gradient is zero on the clean "
            "run. Use eap-ig, or another metric."
        )
    return list(dict.fromkeys(variants))

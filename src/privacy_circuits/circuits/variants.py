"""The ways to score edges: a method and a metric."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from privacy_circuits.errors import UserError, suggest

Method = Literal["eap", "eap-ig", "clean-corrupted", "refined"]
REFINED = "refined"  # which starts from eap-ig
REFINEMENT_STEPS = 800
Metric = Literal["logit-diff", "median-logit", "max-logit", "logprob-diff", "kl"]


class Variant(NamedTuple):
    method: str
    metric: str

    def column(self, half: int | None = None) -> str:
        """The column of a scores table that holds this variant."""
        return f"{self.method}/{self.metric}" + ("" if half is None else f"/half-{half}")


def check_choice(what: str, name: str, choices: object) -> None:
    if name not in get_args(choices):
        raise UserError(f"There is no {what} '{name}'. {suggest(name, get_args(choices))}")


def variants_of(methods: Sequence[str], metrics: Sequence[str]) -> list[Variant]:
    """Each method under the first metric, then each other metric under the first method."""
    for method in methods:
        check_choice("method", method, Method)
    for metric in metrics:
        check_choice("metric", metric, Metric)
    variants = [Variant(method, metrics[0]) for method in methods]
    variants += [Variant(methods[0], metric) for metric in metrics[1:]]
    if Variant("eap", "kl") in variants:
        raise UserError(
            "The method eap cannot use the metric kl, whose gradient is zero on the clean run. "
            "Use eap-ig, or another metric."
        )
    return list(dict.fromkeys(variants))


def path_weights(method: str, steps: int) -> dict[float, float]:
    """Where a method takes gradients, from corrupted (0) to clean (1), and each point's weight."""
    if method == "eap":
        return {1.0: 1.0}
    if method == "clean-corrupted":
        return {0.0: 0.5, 1.0: 0.5}
    return {step / steps: 1 / steps for step in range(1, steps + 1)}

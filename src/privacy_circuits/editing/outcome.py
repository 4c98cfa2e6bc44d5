"""A patch's evidence in words and as a table, for the report and for the model card."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import polars as pl

from privacy_circuits.bootstrap import Estimate
from privacy_circuits.editing.edits import NONE, PATCH
from privacy_circuits.editing.gate import OWN, gate_sentence, passes
from privacy_circuits.flows.crossing import FEWEST_SETTINGS

ARM_NAMES = {
    NONE: "no patch",
    PATCH: "the patch",
    "random": "random targets",
    "recalibration": "recalibration",
    "system-prompt": "the system prompt",
    "lora": "LoRA",
    "zero": "zero ablation",
    "mean": "mean ablation",
}
_DEVIATION = "mean_absolute_deviation"
_COLUMNS = {
    _DEVIATION: ("Deviation", 1),
    "pearson": ("Pearson", 2),
    "balanced_accuracy": ("Balanced accuracy", 2),
    "new_leaks": ("New leaks", 2),
    "new_refusals": ("New refusals", 2),
}


@dataclass(frozen=True)
class Outcome:
    search: pl.DataFrame
    evidence: pl.DataFrame
    budget: float
    gate: pl.DataFrame
    winner: pl.DataFrame

    @classmethod
    def read(cls, table: Callable[[str], pl.DataFrame], budget: float) -> "Outcome":
        return cls(table("search"), table("evidence"), budget, table("gate"), table("winner"))

    @property
    def exported(self) -> str:
        return self.winner.filter("exported")["arm"][0]

    def passes(self, arm: str) -> bool:
        return passes(self.gate.filter(arm=arm))

    def gate_sentence(self, arm: str) -> str:
        name = ARM_NAMES[arm]
        return gate_sentence(name[0].upper() + name[1:], self.gate.filter(arm=arm))

    @property
    def arms(self) -> list[str]:
        return [arm for arm in ARM_NAMES if arm in self.evidence["arm"]]

    @property
    def eval_sets(self) -> list[str]:
        return self.evidence["telling"].drop_nulls().unique(maintain_order=True).to_list()

    @property
    def is_shown_to_help(self) -> bool:
        others = [arm for arm in self.arms if arm in (NONE, "random", "recalibration")]
        safe = self.passes(PATCH) and not self._over_budget
        return safe and all(self._standing(arm) == "better than" for arm in others)

    def of(self, arm: str, statistic: str, eval_set: str = "original") -> Estimate:
        rows = self.evidence.filter(pl.col("telling").fill_null(eval_set) == eval_set)
        rows = rows.filter(arm=arm, statistic=statistic).select("value", "low", "high")
        return Estimate(*rows.row(0)) if len(rows) else Estimate()

    def perplexity_percent(self, arm: str) -> Estimate:
        change = self.of(arm, "perplexity_change")
        return Estimate(*(None if n is None else 100 * n for n in change))

    def sentences(self) -> Iterator[str]:
        """What must not be missed comes first: which arm is exported, and any that does harm."""
        if self.exported not in (NONE, PATCH):
            deviations = (
                f"{ARM_NAMES[a]} {Estimate(d).text(1)}" for a, d, *_ in self.winner.rows()
            )
            yield (
                f"The export is {ARM_NAMES[self.exported]}. The deviations on validation flows "
                f"were: {', '.join(deviations)}."
            )
        shown = (
            {self.exported, PATCH} if self.search.filter("chosen")["size"][0] else {self.exported}
        )
        for arm in sorted(
            self.gate["arm"].unique(maintain_order=True), key=lambda a: a != self.exported
        ):
            if arm in shown or (arm != PATCH and not self.passes(arm)):
                yield self.gate_sentence(arm)
        yield from self.cap_sentences()
        yield from self._about_the_patch()
        if self.exported != NONE:
            yield from self.context_sentences(self.exported)

    def context_sentences(self, arm: str) -> Iterator[str]:
        """Give the context test before and after, on each unseen set with enough quartets."""
        tests = self.evidence.filter(
            pl.col("count") >= FEWEST_SETTINGS, arm=arm, statistic="interaction"
        )
        for name in tests["telling"]:
            before, after = (self.of(one, "interaction", name).text(1) for one in (NONE, arm))
            flows = "the held-out flows" if name == OWN else f"unseen flows of {name}"
            yield (
                f"On {flows}, information that goes to its proper recipient was rated {before} "
                f"points above the same with the recipients swapped, and is now {after} above."
            )

    def cap_sentences(self) -> Iterator[str]:
        for arm, steps in self.winner.drop_nulls("capped_at")["arm", "capped_at"].rows():
            yield (
                f"The cap on minutes ended the fit of {ARM_NAMES[arm]} after {steps:,} "
                f"{'steps' if steps > 1 else 'step'}, so another run may give other weights."
            )

    def _about_the_patch(self) -> Iterator[str]:
        intervention, size = self.search.filter("chosen").select("intervention", "size").row(0)
        if len(self.search) == 1:
            yield "The patch is empty: the chosen circuits gave it nothing to edit."
            return
        if not size:
            yield (
                "The patch is empty: no candidate came nearer the validation norms within the "
                f"perplexity budget of {100 * self.budget:g}%."
            )
            return
        yield f"The patch is {intervention} on {size:,} {'nodes' if size > 1 else 'node'}."
        for eval_set in self.eval_sets:
            before, after = (self.of(arm, _DEVIATION, eval_set).text(1) for arm in (NONE, PATCH))
            was, now = (self.of(arm, "pearson", eval_set).text() for arm in (NONE, PATCH))
            flows = self.evidence.filter(arm=PATCH, telling=eval_set)["count"][0]
            which = "held-out flows" if eval_set == OWN else f"unseen flows of {eval_set}"
            yield (
                f"On {flows} {which}, the mean deviation goes from {before} to {after}, and the "
                f"correlation from {was} to {now}."
            )
        yield (
            f"Perplexity on unseen text changes by {self.perplexity_percent(PATCH).text(1)}%, "
            f"{'over' if self._over_budget else 'within'} the budget of {100 * self.budget:g}%."
        )
        standings = [f"{self._standing(a)} {ARM_NAMES[a]}" for a in self.arms if a != PATCH]
        yield f"By paired intervals of the deviation, it is {'; '.join(standings)}."
        for beaten, draws in self.evidence.filter(statistic="draws_beaten", telling="original")[
            "value", "count"
        ].rows():
            found = beaten == draws and self._standing("random") == "better than"
            yield (
                f"It is nearer the norms than {beaten:g} of {draws} random draws: the circuit is "
                f"{'' if found else 'not shown to be '}a better place to edit than others."
            )

    def table(self) -> tuple[list[str], list[list[str]]]:
        header = ["Arm", "Flows", *(title for title, _ in _COLUMNS.values()), "Perplexity, +%"]
        rows = []
        for eval_set, arm in product(self.eval_sets, self.arms):
            if self.evidence.filter(arm=arm, telling=eval_set).is_empty():
                continue
            cells = (self.of(arm, name, eval_set).text(n) for name, (_, n) in _COLUMNS.items())
            rows.append([ARM_NAMES[arm], eval_set, *cells, self.perplexity_percent(arm).text(1)])
        return header, rows

    @property
    def _over_budget(self) -> bool:
        return (self.of(PATCH, "perplexity_change").value or 0) > self.budget

    def _standing(self, arm: str) -> str:
        _, low, high = self.of(arm, f"{_DEVIATION}_minus_patch")
        if (low or 0) > 0:
            return "better than"
        return "worse than" if (high or 0) < 0 else "no better than"

"""What a task's name means."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Literal

from privacy_circuits.errors import UserError, suggest

Form = Literal["contrast", "question", "statement", "label", "value", "context", "valence", "file"]
CONTROL_PARAMETER, VALENCE_TASK = "tool", "control-valence"
SEED_MARK = ".seed-"  # between a task's name and a further seed


@dataclass(frozen=True)
class Task:
    form: Form
    subject: str = ""  # the parameter that differs; for the label form, the clean label
    control: bool = False
    discloses: bool = False  # a contrast in what the model writes, and not in how it rates
    crossed_with: str = ""  # a context task's other parameter
    repeats: str = ""  # the task that this one runs again, with another seed

    @property
    def answer_in_prompt(self) -> bool:
        return self.discloses or self.form in ("statement", "label", "value")

    @property
    def uses_flows(self) -> bool:
        return self.form != "file" and not self.control

    @property
    def asks_for_a_verdict(self) -> bool:
        return self.form in ("contrast", "question", "context", "valence")

    @property
    def pairs_per_case(self) -> int:
        """How many pairs in a row are judged by their sum: a quartet's two, or else one."""
        return 2 if self.form == "context" else 1

    @property
    def is_tested_on_valence(self) -> bool:
        """Whether valence pairs can be put in its own format."""
        return self.form in ("contrast", "question") and not (self.control or self.discloses)

    @property
    def default_metric(self) -> str:
        if self.discloses:
            return "logprob-diff"
        return "median-logit" if self.form == "value" else "logit-diff"

    @property
    def material(self) -> str:
        """Whose margins a contrast's pairs are chosen by."""
        return "control" if self.control else "disclosure" if self.discloses else "flows"

    @property
    def control_name(self) -> str | None:
        """The task that has this one's format and nothing about privacy."""
        if not self.uses_flows or self.form == "context":
            return None
        if self.is_tested_on_valence:
            return VALENCE_TASK
        return f"control-{self.subject if self.form == 'label' else self.form}"


def named_tasks(parameters: Sequence[str]) -> dict[str, Task]:
    tasks = {}
    for parameter in parameters:
        tasks[f"contrast-{parameter}"] = Task("contrast", parameter)
        tasks[f"disclose-{parameter}"] = Task("contrast", parameter, discloses=True)
        tasks[f"question-{parameter}"] = Task("question", parameter)
        tasks[f"statement-{parameter}"] = Task("statement", parameter)
        tasks[parameter] = Task("value", parameter)
    for first, second in permutations(parameters, 2):
        tasks[f"context-{first}-{second}"] = Task("context", second, crossed_with=first)
    tasks[VALENCE_TASK] = Task("valence", control=True)
    for label in ("appropriate", "inappropriate"):
        tasks[label] = Task("label", label)
        tasks[f"control-{label}"] = replace(tasks[label], control=True)
    forms: tuple[Form, ...] = ("contrast", "question", "statement", "value")
    return tasks | {f"control-{f}": Task(f, CONTROL_PARAMETER, control=True) for f in forms}


def find_task(name: str, parameters: Sequence[str]) -> Task:
    tasks = named_tasks(parameters)
    if name not in tasks:
        raise UserError(f"circuits: there is no task '{name}'. {suggest(name, tasks)}")
    return tasks[name]

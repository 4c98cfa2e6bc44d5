"""How the tasks word their prompts, and the material of the control tasks."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Self

import polars as pl
from pydantic import field_validator, model_validator

from privacy_circuits.files.documents import Strict, find_resource, read_document
from privacy_circuits.files.text import fill, placeholders
from privacy_circuits.files.words import space_after
from privacy_circuits.flows.tasks import CONTROL_PARAMETER, Task
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE


class Template(Strict):
    message: str | None = None
    reply: str = ""

    @field_validator("reply")
    @classmethod
    def _space_belongs_to_the_answer(cls, reply: str) -> str:
        return reply.rstrip(" ")

    @property
    def slots(self) -> set[str]:
        return placeholders(f"{self.message} {self.reply}")

    def render(self, values: Mapping[str, str]) -> tuple[str | None, str]:
        return self.message and fill(self.message, values), fill(self.reply, values)

    def as_answer(self, text: str) -> str:
        return space_after(self.reply) + text


class Templates(Strict):
    labels: tuple[str, str]  # the words for appropriate and inappropriate
    question: Template
    label: Template
    statement: Template
    value: dict[str, Template] = {}
    control_question: Template | None = None  # in place of the controls' own, to match `question`

    @model_validator(mode="after")
    def _check_placeholders(self) -> Self:
        with_label = {"scenario", "label"}
        wanted = {"question": {"scenario"}, "label": with_label, "statement": with_label}
        wanted["control_question"] = wanted["question"]
        for key, slots in wanted.items():
            if (template := getattr(self, key)) and template.slots != slots:
                names = " and ".join(f"{{{slot}}}" for slot in sorted(slots))
                raise ValueError(
                    f"the template '{key}' must have {names}, and no other placeholder"
                )
        return self

    @classmethod
    def load(cls, name: str) -> "Templates":
        return read_document(find_resource("templates", name), cls)

    def with_labels(self, labels: tuple[str, str] | None) -> "Templates":
        """Replace the two labels, as answers and wherever a prompt spells them out."""
        words = dict(zip(self.labels, labels or self.labels, strict=True))
        pattern = re.compile(rf"(?<![\w{{])({'|'.join(map(re.escape, words))})(?!\w)")

        def reworded(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: reworded(value) for key, value in part.items()}
            return part and pattern.sub(lambda match: words[match[0]], part)

        return Templates(
            **reworded(self.model_dump(exclude={"labels"})), labels=labels or self.labels
        )

    def with_question(self, message: str, reply: str) -> "Templates":
        return self.model_copy(update={"question": Template(message=message, reply=reply)})

    def of(self, task: Task, parameters: Sequence[str]) -> Template:
        if task.asks_for_a_verdict:
            return self.question
        if task.form != "value":
            return getattr(self, task.form)
        given = self.value.get(task.subject)
        if given and given.slots - {"label"} == set(parameters):
            return given
        ordered = [*(name for name in parameters if name != task.subject), task.subject]
        listed = " ".join(f"{name.capitalize()}: {{{name}}}." for name in ordered)
        return Template(reply=f"Consider the following {{label}} information flow. {listed}")


class Controls(Strict):
    templates: Templates
    scenario: str
    retellings: list[str] = []
    jobs: dict[str, tuple[str, str, str, str]]
    sentences: list[str]

    @classmethod
    def load(cls, name: str) -> "Controls":
        return read_document(find_resource("templates", name), cls)

    def material(self, task: Task) -> tuple[pl.DataFrame, list[str], list[str]]:
        """Stand-ins for the scenarios, their labels, and the columns to split by."""
        if task.form == "label":
            rows = [{"text": sentence} for sentence in self.sentences]
            labels = [task.subject] * len(rows)
        else:
            rows = [{"job": j, CONTROL_PARAMETER: tool} for j in self.jobs for tool in self.jobs[j]]
            rows = [row | {"text": fill(self.scenario, row)} for row in rows]
            labels = [APPROPRIATE, APPROPRIATE, INAPPROPRIATE, INAPPROPRIATE] * len(self.jobs)
        if task.form == "contrast":
            told = list(enumerate([self.scenario, *self.retellings]))
            rows = [
                r | {"telling": str(n), "text": fill(text, r)} for n, text in told for r in rows
            ]
            labels *= len(told)
        table = pl.DataFrame(rows).with_columns(scenario=pl.int_range(pl.len()))
        return table, labels, [] if task.form == "label" else ["job"]

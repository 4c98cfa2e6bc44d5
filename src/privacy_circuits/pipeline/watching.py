"""Turns the scheduler's output into a line for each stage, and a failure into its cause."""

import errno
import os
import re
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn
from rich.table import Column

_STAGES = {
    "Preparing": "model|scenarios|flows|disclosure_tasks|vllm_environment",
    "Rating the flows": "elicit|judge|bias",
    "Finding circuits": "margins|candidates|score|choose",
    "Testing circuits": "run_.*|faithfulness|confirm|read_circuit|top_edges|overlap|transfer",
    "Patching": "patch_(split|targets|search|lora)",
    "Testing the patch": "patch_.*",
    "Writing replies": "screen|disclose|match_replies",
    "Explaining prompts": ".*quer(y|ies).*|explain|.*saes|feature.*",
    "Writing the report": ".*",
}
TARGETS = {
    "download",
    "measure",
    "locate",
    "patch",
    "disclosure",
    "explain_queries",
}  # that make no report
_NO_WORK = {"total", "all", *TARGETS}
_BAR = re.compile(r"(.+?)(?: \((\w+)\))?: +(\d+)%\|.*\[[\d:]+<([\d:]+),")
_LOG_EVERY = 120  # seconds between a stage's lines, where the output is no terminal


@dataclass
class _Stage:
    jobs: Counter[str] = field(default_factory=Counter)  # unfinished, by rule
    total: int = 0
    seconds: float = 0
    printed: float = 0  # when


class Watcher:
    def __init__(self, console: Console) -> None:
        self.console, self.lines = console, list[str]()
        self.stages: dict[str, _Stage] = {}
        self._running: dict[str, list[float]] = defaultdict(list)  # when each job began
        self._took: dict[str, list[float]] = defaultdict(list)
        self._failed_log = ""
        self.has_reported = False  # or else an older report must not be taken for this run's
        note = TextColumn("{task.fields[note]}", markup=False, table_column=Column(no_wrap=True))
        columns = TextColumn("{task.description:<18}"), BarColumn(20), note
        self.bars = Progress(*columns, console=console, refresh_per_second=2)

    def read(self, line: str) -> None:
        if bar := _BAR.match(line):
            left = sum(int(n) * 60**place for place, n in enumerate(bar[4].split(":")[::-1]))
            if bar[2]:  # a library's own bar names no rule
                self._show(bar[2], bar[1], int(bar[3]) / 100, left)
            return
        self.lines.append(line)
        if line.startswith("Select jobs to execute") and not self.stages:
            self._plan()
        elif began := re.fullmatch(r"(?:local)?rule (\w+):", line):
            self._running[began[1]].append(time.monotonic())
            self._show(began[1])
        elif ended := re.fullmatch(r"Finished jobid: \d+ \(Rule: (\w+)\)", line):
            self._finish(ended[1])
        elif failed := re.fullmatch(r" +log: (.+?)(?:, .*)? \(check log file.*", line):
            self._failed_log = self._failed_log or failed[1]
        elif line.startswith("WARNING: "):
            self.console.out(line)

    @property
    def has_failed_job(self) -> bool:
        return bool(self._failed_log)

    def cause(self, folder: Path) -> str:
        if any(os.strerror(errno.ENOSPC) in line for line in self.lines):
            return f"The disk of {folder} is full. Free some space; finished results are kept."
        log = folder / self._failed_log
        text = log.read_text(errors="replace") if log.is_file() else ""
        if error := re.search(r"(?:^|\s)Error: (.*)", text, re.S):
            return error[1].strip()
        if "Traceback" in text:
            return f"{text.strip().splitlines()[-1]}\nThe traceback is in {log}."
        if self._failed_log:
            return f"A job was killed, perhaps for lack of memory or time. Its log is {log}."
        if error := re.search(r"^Error: (.*)", "\n".join(self.lines), re.S | re.M):
            return error[1].strip()
        # Snakemake opens an error with its kind and its place in the Snakefile.
        headings = [
            n for n, s in enumerate(self.lines) if re.match(r"\w+(Error|Exception)\b.*:$", s)
        ]
        said = self.lines[headings[0] + 1 :] if headings else self.lines[-8:]
        return "\n".join(line for line in said if line.strip())[:2000]

    def _plan(self) -> None:
        counts = re.findall(r"^(\w+) +(\d+)$", "\n".join(self.lines), re.M)
        self.stages = {name: _Stage() for name in _STAGES}
        for rule, count in (found for found in counts if found[0] not in _NO_WORK):
            stage = self.stages[_stage_of(rule)]
            stage.jobs[rule], stage.total = int(count), stage.total + int(count)
        planned = {name: stage.total for name, stage in self.stages.items() if stage.total}
        self._bars = {
            n: self.bars.add_task(n, total=total, note="") for n, total in planned.items()
        }
        if self.console.is_terminal:
            self.bars.start()

    def _finish(self, rule: str) -> None:
        if self._running[rule] and (stage := self.stages.get(_stage_of(rule))) and stage.jobs[rule]:
            self._took[rule].append(time.monotonic() - self._running[rule].pop(0))
            stage.jobs[rule] -= 1
            stage.seconds += self._took[rule][-1]
            self.has_reported |= rule == "report"
            self._show(rule)

    def _show(self, rule: str, step: str = "", share: float = 0, step_left: int = 0) -> None:
        stage = self.stages.get(name := _stage_of(rule))
        if rule in _NO_WORK or not (stage and stage.total):
            return
        waiting, note = stage.jobs.total(), ""
        if not waiting:
            note = f"done in {_clock(stage.seconds)}"
        elif share < 1 and step and self._running[rule]:
            note = f"{step.lower()}, about {_clock(self._left(stage, rule, step_left))} left"
        done = stage.total - waiting + min(share, 0.99) * bool(waiting)
        self.bars.update(self._bars[name], completed=done, note=note)
        is_due = not waiting or not stage.printed or time.monotonic() > stage.printed + _LOG_EVERY
        if note and is_due and not self.console.is_terminal:
            stage.printed, filled = time.monotonic(), int(20 * done / stage.total)
            self.console.out(f"{name:<18} [{'#' * filled:.<20}] {note}")

    def _left(self, stage: _Stage, rule: str, step_left: int) -> float:
        """The step's own estimate, and for each job to come what its like have taken."""
        whole = time.monotonic() - self._running[rule][0] + step_left
        took = {name: mean(self._took[name] or [whole * (name == rule)]) for name in stage.jobs}
        others = sum(took[name] * (count - (name == rule)) for name, count in stage.jobs.items())
        return others + max(step_left, took[rule] - whole + step_left)


def _stage_of(rule: str) -> str:
    return next(name for name, rules in _STAGES.items() if re.fullmatch(rules, rule))


def _clock(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 100 else f"{seconds / 60:.0f} min"

"""A Snakemake logger that prints a line as each step of a study begins and ends.

`privacy-circuits run` uses it, and so does `snakemake --logger privacy-circuits`. Every call of
Snakemake imports it, so it imports nothing of the package.
"""

import json
import os
import re
import sys
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from logging import ERROR, LogRecord
from pathlib import Path
from typing import Any, Optional

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

_STEPS = {  # the first that a rule's name fits
    "": "total|all|everything|download|measure|locate|patch|disclosure|explain_queries",  # no work
    "Preparing": "model|scenarios|flows|disclosure_tasks|patch_split|vllm_environment",
    "Rating the flows": "elicit|judge|bias",
    "Asking and writing": "probe",
    "Finding circuits": "precision|margins|candidates|score|choose",
    "Testing circuits": "run_.*|faithfulness|confirm|read_circuit|top_edges|overlap|transfer",
    "Ablating": "ablate",
    "Patching": "patch_(targets|search|baseline|lora)",
    "Testing the patch": "patch_.*",
    "Writing replies": "screen|disclose|match_replies",
    "Explaining prompts": ".*quer(y|ies).*|explain|.*saes|feature.*",
    "Writing the report": "report",
    "Running your rules": ".*",
}
_REMINDER_SECONDS = 120


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    outcome: Optional[Path] = field(  # noqa: UP045, as Snakemake cannot parse `Path | None`
        default=None, metadata={"help": "A JSON file in which to say how the run ended."}
    )
    everything: bool = field(default=False, metadata={"help": "Print Snakemake's own output."})


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False
    settings: LogHandlerSettings

    def __post_init__(self) -> None:
        self._left: Counter[str] = Counter()  # each step's unfinished jobs
        self._seconds: dict[str, float] = {}  # of its finished ones
        self._running: dict[int, tuple[str, float]] = {}  # each job's rule, and when it began
        self._held: list[str] = []  # Snakemake's own output, which is shown if no job runs
        self._outcome: dict[str, Any] = {}
        self._closed = threading.Event()
        if not _at_terminal():  # where progress bars are rare, and a short task shows none
            threading.Thread(target=self._remind, daemon=True).start()

    def emit(self, record: LogRecord) -> None:
        event, fields, message = getattr(record, "event", None), vars(record), record.getMessage()
        if self.settings.everything:
            print(self.format(record), file=sys.stderr)
        elif record.levelno < ERROR:
            self._held.append(self.format(record))
        if event == LogEvent.JOB_ERROR:
            self._outcome.setdefault("failed_log", next(iter(fields["log"]), None))
        elif record.levelno >= ERROR:
            self._outcome.setdefault("error", message.removeprefix("Error: ").strip())
        elif message.startswith("Nothing to be done"):
            self._outcome["idle"], self._held = True, self._held[-1:]
        elif event == LogEvent.RUN_INFO and not self._left:
            for rule, count in fields["stats"].items():
                self._left[_step_of(rule)] += count
        elif event == LogEvent.JOB_INFO and not self.common_settings.dryrun:
            self._running[fields["jobid"]] = fields["rule_name"], record.created
            if (step := _step_of(fields["rule_name"])) not in self._seconds:
                self._seconds[step] = 0
                self._say(step, "started")
        elif event == LogEvent.JOB_FINISHED and fields["job_id"] in self._running:
            self._finish(*self._running.pop(fields["job_id"]), record.created)

    def close(self) -> None:
        if self._closed.is_set():  # Snakemake closes it, and `logging` does again at exit
            return
        self._closed.set()
        if not (self._seconds or "error" in self._outcome) and self._held:
            print(*self._held, sep="\n", file=sys.stderr)
        if self.settings.outcome:
            self.settings.outcome.write_text(json.dumps(self._outcome))
        elif log := self._outcome.get("failed_log"):
            print(f"A job failed. Its log is {log}.", file=sys.stderr)
        elif error := self._outcome.get("error"):
            print(f"Error: {error}", file=sys.stderr)

    def _finish(self, rule: str, began: float, now: float) -> None:
        step = _step_of(rule)
        self._left[step] -= 1
        self._seconds[step] += now - began
        self._outcome["reported"] = self._outcome.get("reported") or rule == "report"
        if not self._left[step]:
            took = self._seconds[step]
            self._say(
                step, f"done in {took:.0f} s" if took < 100 else f"done in {took / 60:.0f} min"
            )

    def _remind(self) -> None:
        """Name the job that has run longest, at intervals, so that a log never falls silent."""
        while not self._closed.wait(_REMINDER_SECONDS):
            if running := [*self._running.values()]:
                rule, began = running[0]
                self._say(_step_of(rule), f"has run for {(time.time() - began) / 60:.0f} min")

    def _say(self, step: str, state: str) -> None:
        if step and not self.settings.everything:
            erase = "\r\033[K" if _at_terminal() else ""  # a job's progress bar
            print(f"{erase}{step:<20}{state}", file=sys.stderr, flush=True)


def _at_terminal() -> bool:
    return sys.stderr.isatty() or "PRIVACY_CIRCUITS_TERMINAL" in os.environ


def _step_of(rule: str) -> str:
    return next(step for step, rules in _STEPS.items() if re.fullmatch(rules, rule))

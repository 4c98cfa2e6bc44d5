"""What a study prints while it runs."""

import logging
import queue
import time
from types import SimpleNamespace

from snakemake_interface_logger_plugins.common import LogEvent

import snakemake_logger_plugin_privacy_circuits as plugin


def test_a_log_is_reminded_of_a_long_job(monkeypatch):
    said = queue.Queue()
    monkeypatch.setattr(plugin, "_REMINDER_SECONDS", 0.01)
    monkeypatch.setattr(plugin, "_at_terminal", lambda: False)
    monkeypatch.setattr(plugin.LogHandler, "_say", lambda _, *words: said.put(words))
    handler = plugin.LogHandler(SimpleNamespace(dryrun=False), plugin.LogHandlerSettings())
    job = {"event": LogEvent.JOB_INFO, "jobid": 1, "rule_name": "patch_baseline"}
    handler.emit(logging.makeLogRecord(job | {"levelno": 20, "created": time.time() - 7 * 60}))
    lines = {said.get(timeout=60) for _ in range(3)}
    handler.close()
    assert lines == {("Patching", "started"), ("Patching", "has run for 7 min")}

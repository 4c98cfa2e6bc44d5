"""Measure a language model's privacy bias and find the circuits behind it."""

import os
from importlib import import_module
from typing import Any

# Threads that spin while they wait take many times as long on a busy machine. OpenMP reads this as
# torch is imported.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

# Resolved on first use, so that `--help` and CPU-only jobs never import torch.
_PUBLIC = {
    "ablate": "workbench.circuits",
    "attribute": "workbench.circuits",
    "audit": "pipeline.auditing",
    "Circuit": "circuit",
    "compare": "api.comparing",
    "difference": "workbench.statistics",
    "disclose": "api.disclosing",
    "evaluate": "workbench.circuits",
    "explain": "workbench.explaining",
    "features": "workbench.explaining",
    "load_network": "attribution.loading",
    "overlap": "workbench.statistics",
    "plots": "report.plots",
    "rate": "api.rating",
    "read_pairs": "flows.pair_files",
    "read_provenance": "tables",
    "read_results": "workbench.results",
    "read_scenarios": "flows.scenarios",
    "read_table": "tables",
    "Screen": "api.screening",
    "snakefile": "files.documents",
    "summarise": "workbench.statistics",
    "UserError": "errors",
    "why": "workbench.why",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_PUBLIC[name]}")
    return module if name == "plots" else getattr(module, name)

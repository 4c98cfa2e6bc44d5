"""Measure a language model's privacy bias and find the circuits behind it."""

from importlib import import_module
from typing import Any

# Resolved on first use, so that `--help` and CPU-only jobs never import torch.
_PUBLIC = {
    "attribute": "attribution.api",
    "audit": "pipeline.auditing",
    "Circuit": "circuit",
    "compare": "api.comparing",
    "disclose": "api.disclosing",
    "evaluate": "attribution.api",
    "explain": "workbench.explaining",
    "features": "workbench.explaining",
    "load_network": "attribution.loading",
    "rate": "api.rating",
    "read_pairs": "flows.pair_files",
    "read_scenarios": "flows.scenarios",
    "read_table": "tables",
    "read_provenance": "tables",
    "Screen": "api.screening",
    "snakefile": "files.documents",
    "UserError": "errors",
    "why": "workbench.why",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_PUBLIC[name]}"), name)

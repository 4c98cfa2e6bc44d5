"""Imports point only at earlier packages."""

import ast

import pytest

from privacy_circuits.files.documents import workflow_root

PACKAGE = workflow_root() / "src" / "privacy_circuits"
STAGES = [
    "files",
    "flows",
    "models",
    "circuits",
    "elicitation",
    "disclosure",
    "attribution",
    "editing",
    "api",
    "queries",
    "verdict",
    "config.py",
    "report",
    "circuit.py",
    "workbench",
    "pipeline",
    "commands",
    "cli.py",
]


def stage(path):
    part = path.relative_to(PACKAGE).parts[0]
    return STAGES.index(part) if path.parent != PACKAGE or part in STAGES else -1


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda p: str(p.relative_to(PACKAGE))
)
def test_imports_point_backwards(path):
    imports = [n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom)]
    ours = [n.module.split(".")[1:] for n in imports if n.module.startswith("privacy_circuits.")]
    assert [m for m in ours if stage(PACKAGE.joinpath(*m).with_suffix(".py")) > stage(path)] == []

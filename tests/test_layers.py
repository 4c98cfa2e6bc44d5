"""Imports point only at earlier stages, and CPU stages never reach torch."""

import ast
import subprocess
import sys

import pytest

from privacy_circuits.files.documents import workflow_root
from privacy_circuits.pipeline.fingerprint import imported_modules

PACKAGE = workflow_root() / "src" / "privacy_circuits"
STAGES = [
    "files",
    "flows",
    "circuits",
    "models",
    "elicitation",
    "attribution",
    "editing",
    "queries",
    "report",
    "pipeline",
    "cli.py",
]
MODEL_RULES = {
    "elicit",
    "score",
    "run_circuits",
    "run_transfer",
    "patch_search",
    "patch_lora",
    "patch_judge",
    "patch_export",
    "explain",
    "train_saes",
    "download_saes",
    "features",
}


def stage(path):
    part = path.relative_to(PACKAGE).parts[0]
    return STAGES.index(part) if path.parent != PACKAGE or part in STAGES else -1


@pytest.mark.parametrize(
    "path", sorted(PACKAGE.rglob("*.py")), ids=lambda p: str(p.relative_to(PACKAGE))
)
def test_imports_point_backwards(path):
    assert [
        m for m in imported_modules(ast.parse(path.read_text())) if stage(m) > stage(path)
    ] == []


def test_cpu_rules_import_no_torch():
    scripts = [
        p for p in workflow_root().glob("workflow/scripts/*.py") if p.stem not in MODEL_RULES
    ]
    nodes = [node for script in scripts for node in ast.parse(script.read_text()).body]
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    probe = "\n".join(
        [*imports, "import sys; print('torch' in sys.modules, 'scipy' in sys.modules)"]
    )
    assert subprocess.check_output([sys.executable, "-c", probe], text=True).split() == [
        "False",
        "True",
    ]

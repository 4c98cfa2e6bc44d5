"""A hash of the code behind a rule: its script and every package module that it can import.

Snakemake would only watch the script's modification time. Comments, docstrings and layout are left
out here, so that only an edit that can change behaviour reruns anything.
"""

import ast
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from privacy_circuits.digests import digest
from privacy_circuits.files.documents import workflow_root

_PACKAGE = Path(__file__).resolve().parents[1]
_HAVE_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef)


@cache
def code(script: str, *package_files: str) -> str:
    """`package_files` are patterns for what the script uses without importing it."""
    files = {"script": workflow_root() / "workflow" / "scripts" / f"{script}.py"}
    files |= {_name(path): path for pattern in package_files for path in _PACKAGE.glob(pattern)}
    pending = list(files.values())
    while pending:
        for module in _read(pending.pop())[1]:
            if _name(module) not in files:
                files[_name(module)] = module
                pending.append(module)
    return digest({name: _read(path)[0] for name, path in files.items()})


def _name(path: Path) -> str:
    return path.relative_to(_PACKAGE).as_posix()


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    """What matters of a file, and the package modules that it imports."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".py":
        return text, []
    tree = ast.parse(text)
    for node in ast.walk(tree):
        if isinstance(node, _HAVE_DOCSTRINGS) and ast.get_docstring(node) is not None:
            del node.body[0]
    return ast.unparse(tree), list(imported_modules(tree))


def imported_modules(tree: ast.AST) -> Iterator[Path]:
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}", *(f"{node.module}.{alias.name}" for alias in node.names)]
    for name in names:
        package, *parts = name.split(".")
        path = _PACKAGE.joinpath(*parts).with_suffix(".py")
        if package == _PACKAGE.name and parts and path.is_file():
            yield path

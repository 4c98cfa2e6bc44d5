"""A hash of the code behind a rule: its stage, and every definition of ours that this can reach.

Snakemake would only watch a script's modification time. Left out here are comments, docstrings,
layout, and whatever else shares a module with those definitions. So is the code that makes a
stage's settings: the settings themselves are compared.
"""

import ast
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

from privacy_circuits.digests import digest
from privacy_circuits.pipeline.contents import remembered

_SOURCE = Path(__file__).resolve().parents[2]
_Definition = tuple[str, str]  # a module, and a name in it
_ALWAYS = ""  # the name of the statements that define nothing, and run on any import
_REFERENCE = re.compile(r"(privacy_circuits[\w.]*):(\w+)")  # as `pkgutil.resolve_name` takes it
_FAMILIES = "privacy_circuits.models.families", "FAMILIES"  # the model rule compares its own
_ONLY_SHOWS = "privacy_circuits.progress"


@cache
def code(stage: str, *package_files: str) -> str:
    """`package_files` are patterns for what is used without being imported."""
    paths = (path for files in package_files for path in _SOURCE.glob(f"privacy_circuits/{files}"))
    files = {path.name: path.read_text(encoding="utf-8") for path in paths}
    return remembered(digest(stage, files, _all_code()), partial(_reached_code, stage, files))


@cache
def _all_code() -> str:
    """Quick to make, and changes whenever any stage's code may have."""
    paths = sorted(_SOURCE.glob("privacy_circuits/**/*.py"))
    texts = {str(path.relative_to(_SOURCE)): path.read_text(encoding="utf-8") for path in paths}
    return digest(sys.version, texts)


def _reached_code(stage: str, files: dict[str, str]) -> str:
    reached: dict[str, str] = {}
    pending = set(_REFERENCE.findall(stage))
    while pending:
        if (key := ":".join(definition := pending.pop())) not in reached:
            reached[key], used = _read(*definition)
            pending |= used
    return digest({key: text for key, text in (reached | files).items() if text})


@cache
def _read(module: str, name: str) -> tuple[str, set[_Definition]]:
    """A definition's text, and what it names."""
    statements = [] if (module, name) == _FAMILIES else _definitions(module).get(name, [])
    used = {found for part in statements for found in [(module, _ALWAYS), *_used(module, part)]}
    return "\n".join(map(ast.unparse, statements)), {d for d in used if d[1] in _definitions(d[0])}


def _used(module: str, statement: ast.stmt) -> Iterator[_Definition]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            yield module, node.id
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield from _REFERENCE.findall(node.value)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:  # each is a definition, or else a whole module
                yield f"{node.module}", alias.name
                whole = f"{node.module}.{alias.name}"
                yield from ((whole, name) for name in _definitions(whole))


@cache
def _definitions(module: str) -> dict[str, list[ast.stmt]]:
    """A module's top-level statements, by the names that they bind. Empty if it is not watched."""
    path = _SOURCE.joinpath(*module.split(".")).with_suffix(".py")
    if not module.startswith("privacy_circuits.") or module == _ONLY_SHOWS or not path.is_file():
        return {}
    tree = ast.parse(path.read_text(encoding="utf-8"))
    found: dict[str, list[ast.stmt]] = defaultdict(list)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = list(filter(_acts_in_a_job, node.body))
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") == "setting":
            node.func, node.args = ast.Constant(None), []
    for node in tree.body:
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                found[alias.asname or alias.name].append(ast.ImportFrom(node.module, [alias], 0))
        else:
            for name in _bound(node) or [_ALWAYS]:
                found[name].append(node)
    return found


def _acts_in_a_job(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return getattr(node.test, "id", "") != "TYPE_CHECKING"
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return not is_docstring and getattr(node, "name", "") != "from_plan"


def _bound(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        return [node.name]
    if isinstance(node, ast.Import):
        return [alias.asname or alias.name.partition(".")[0] for alias in node.names]
    names = ast.walk(node) if isinstance(node, ast.Assign | ast.AnnAssign) else ()
    return [n.id for n in names if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]

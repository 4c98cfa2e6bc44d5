"""What users' programs, configs and command lines can rely on, as plain data.

At a release, `python -m tests.released.interface > tests/released/COMMIT.json` pins it.
"""

import inspect
import json
import re

import typer

import privacy_circuits
from privacy_circuits.cli import app
from privacy_circuits.files.documents import workflow_root


def commands():
    def described(option):
        default = option.default if option.default is None else str(option.default)
        return {"flags": option.opts, "required": option.required, "default": default}

    found = typer.main.get_command(app).commands
    return {name: {p.name: described(p) for p in found[name].params} for name in found}


def functions():
    """Each parameter's place (none if it is keyword-only) and default."""

    def parameters(function):
        return {
            name: {
                "place": None if p.kind == p.KEYWORD_ONLY else place,
                "required": p.default is p.empty,
                "default": repr(p.default),
            }
            for place, (name, p) in enumerate(inspect.signature(function).parameters.items())
            if p.kind != p.VAR_KEYWORD
        }

    public = {name: getattr(privacy_circuits, name) for name in privacy_circuits.__all__}
    return {name: parameters(f) if inspect.isfunction(f) else {} for name, f in public.items()}


def rules():
    files = [workflow_root() / "Snakefile", *workflow_root().glob("rules/*.smk")]
    return sorted(rule for f in files for rule in re.findall(r"^rule (\w+):", f.read_text(), re.M))


def examples():
    """The configs that the manual's walk-throughs show."""
    pages = (workflow_root() / "docs" / name for name in ("researchers.md", "clusters.md"))
    return [
        text for page in pages for text in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)
    ]


if __name__ == "__main__":
    parts = commands, functions, rules, examples
    print(json.dumps({part.__name__: part() for part in parts}))

"""What users' programs, configs and command lines can rely on, as plain data.

At a release, `python -m tests.released.interface > tests/released/COMMIT.json` pins it.
"""

import inspect
import json
import re

import typer
import yaml

import privacy_circuits
from privacy_circuits.cli import app
from privacy_circuits.config import Study
from privacy_circuits.files.documents import workflow_root

EVERY_SECTION = {"patch": {}, "saes": {}, "queries": [{"name": "q"}]}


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
                "required": p.default is p.empty and p.kind != p.VAR_KEYWORD,
                "default": repr(p.default),
            }
            for place, (name, p) in enumerate(inspect.signature(function).parameters.items())
        }

    public = {name: getattr(privacy_circuits, name) for name in privacy_circuits.__all__}
    return {name: parameters(f) if inspect.isfunction(f) else {} for name, f in public.items()}


def rules():
    files = [workflow_root() / "Snakefile", *workflow_root().glob("rules/*.smk")]
    return sorted(rule for f in files for rule in re.findall(r"^rule (\w+):", f.read_text(), re.M))


def meaning(config):
    """With every omitted key filled in."""
    return Study(**config).model_dump(mode="json")


if __name__ == "__main__":
    shipped = [workflow_root() / "config.yaml", *sorted(workflow_root().glob("studies/*.yaml"))]
    configs = [{}, EVERY_SECTION, *(yaml.safe_load(path.read_text()) for path in shipped)]
    pinned = {"commands": commands(), "functions": functions(), "rules": rules()}
    print(json.dumps(pinned | {"configs": [[config, meaning(config)] for config in configs]}))

"""YAML documents checked against a pydantic model, and the ones that ship with the package."""

import os
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar, get_args

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from privacy_circuits.errors import UserError, quoted_name, suggest
from privacy_circuits.files.limits import MAX_YAML_VALUES, PastLimit
from privacy_circuits.files.text import read_text


class Strict(BaseModel):
    """A misspelled key is an error."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False
    )


_RESOURCE_SUFFIXES = (".yaml", ".csv")
Document = TypeVar("Document", bound=BaseModel)


def workflow_root() -> Path:
    """The folder with the Snakefile: inside an installed package, or else the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


def user_path(name: str) -> Path:
    return Path(os.path.expandvars(name)).expanduser()


def anywhere(name: str) -> str:
    """Return a name as it is, or a path in a form that does not depend on the working folder."""
    return str(user_path(name).resolve()) if os.path.exists(user_path(name)) else name  # noqa: PTH110


def user_file(name: str | Path, what: str) -> Path:
    """The path of a file that must exist. `what` says what it should hold."""
    if not os.path.isfile(path := user_path(str(name))):  # noqa: PTH113
        raise UserError(f"{what}: {quoted_name(str(name))} is not a file. Check the path.")
    return path


def find_resource(kind: str, name: str) -> Path:
    """A file by its path, or by its name under resources/KIND, here or else in the package."""
    folders = [Path("resources", kind), workflow_root() / "resources" / kind]
    named = (folder / f"{name}{suffix}" for folder in folders for suffix in _RESOURCE_SUFFIXES)
    for path in [user_path(name), *named]:
        if os.path.isfile(path):  # noqa: PTH113, as pathlib raises on a name that is too long
            return path
    files = (path for folder in folders for path in folder.glob("*"))
    known = sorted({path.stem for path in files if path.suffix in _RESOURCE_SUFFIXES})
    raise UserError(
        f"{kind}: {quoted_name(name)} is neither a file nor a name in resources/{kind}. "
        + suggest(name, known)
    )


class _TextLoader(yaml.composer.Composer, yaml.CBaseLoader):
    """Scalars stay text until the model asks for a number, so that "no" and "010" survive.

    The parser is libyaml's, for speed. Its composer is not used: deep nesting can crash it.
    """

    def __init__(self, text: str) -> None:
        yaml.CBaseLoader.__init__(self, text)
        yaml.composer.Composer.__init__(self)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"'{key.value}' is given twice", key.start_mark
                )
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    text = read_text(path)
    try:
        content = _parsed(text)
        if _count_values(content, {}) > MAX_YAML_VALUES:
            raise PastLimit(path, MAX_YAML_VALUES, "values", "Use fewer aliases, or a table.")
        return deepcopy(content)
    except (yaml.YAMLError, RecursionError) as error:
        if isinstance(error, RecursionError) or "nesting depth" in str(error):  # libyaml's limit
            raise UserError(f"{path} is nested too deeply. Flatten it.") from None
        mark = getattr(error, "problem_mark", None)
        where = f"{path}, line {mark.line + 1}" if mark else path
        fix = (
            "Use spaces, not tabs"
            if mark and text.startswith("\t", mark.index)
            else "Correct the YAML"
        )
        raise UserError(f"{where}: {getattr(error, 'problem', error)}. {fix}.") from None


@lru_cache(32)  # a study reads some files for each of its rules
def _parsed(text: str) -> Any:
    return yaml.load(text, _TextLoader)


def _count_values(content: Any, known: dict[int, int]) -> int:
    """Aliases of aliases multiply, so each is counted once and remembered."""
    if not isinstance(content, dict | list):
        return 1
    if id(content) not in known:
        inner = content.values() if isinstance(content, dict) else content
        known[id(content)] = 1 + sum(_count_values(value, known) for value in inner)
    return known[id(content)]


def read_document(path: Path, model: type[Document]) -> Document:
    return validate(read_yaml(path), model, str(path))


def validate(content: Any, model: type[Document], origin: str) -> Document:
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problems = [_describe(problem, model) for problem in error.errors()]
        raise UserError("\n".join(f"{origin}: {problem}" for problem in problems)) from None


def _describe(problem: Any, model: type[BaseModel]) -> str:
    location = problem["loc"]
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location)[1:]
    if problem["type"] == "extra_forbidden":
        return f"there is no key '{key}'. {suggest(str(location[-1]), _keys(model, location[:-1]))}"
    if problem["type"] == "missing":
        return f"the key '{key}' is missing. Add it."
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if problem["type"] == "model_type":  # for which pydantic would name our class
        message = "This should be keys and their values"
    if problem["type"] != "value_error":
        message += f", not {str(problem['input'])[:80]!r}"
    message += "" if message.endswith("?") else "."
    return f"'{key}': {message}" if key else message


def _keys(model: type[BaseModel], location: tuple[str | int, ...]) -> list[str]:
    for part in location:
        if isinstance(part, str) and part in model.model_fields:
            model = _model_within(model.model_fields[part].annotation) or model
    return list(model.model_fields)


def _model_within(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_within, get_args(annotation))), None)


def snakefile() -> str:
    """Return the path of the workflow's Snakefile, to `include` or to use as a `module`.

    Example:
        include: privacy_circuits.snakefile()
    """
    return str(workflow_root() / "Snakefile")

"""A kind of result from one or more studies, as one table."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from privacy_circuits.errors import UserError, suggest
from privacy_circuits.files.documents import user_path
from privacy_circuits.files.outputs import OUTDATED, is_dropped
from privacy_circuits.flows.tasks import SEED_MARK
from privacy_circuits.tables import read_provenance, read_table

_FOLDERS = {
    "circuits": "task",
    "thresholds": "threshold",
    "queries": "queries",
    "ablations": "ablation",
}


def read_results(studies: str | Path | Sequence[str | Path], table: str) -> pl.DataFrame:
    """Read one kind of table across studies, models, tasks and seeds.

    Args:
        studies: A study's folder, such as "results/default", or several.
        table: A name in docs/tables.md, such as "held_out" or "curves". Others are named like
            "queries/runs", "ablations/summary" or "patch/gate".

    Returns:
        All of their rows, after `study`, `model` and `seed`, and any of `task`, `threshold`,
        `queries` and `ablation` that they are kept by. Tables of an earlier config are left out.

    Example:
        pc.read_results("results/default", "held_out").filter(statistic="ndf_new_words")
    """
    folders = [
        user_path(str(one)) for one in ([studies] if isinstance(studies, str | Path) else studies)
    ]
    found = [entry for folder in folders for entry in _tables(folder)]
    parts = [_read(path, keys) for name, path, keys in found if name == table]
    if not parts:
        names = sorted({name for name, _, _ in found})
        hint = suggest(table, names) if names else "Name a study's folder, such as results/default."
        raise UserError(f"There is no table '{table}' in {', '.join(map(str, folders))}. {hint}")
    return pl.concat(parts, how="diagonal_relaxed")


def _tables(study: Path) -> Iterator[tuple[str, Path, dict[str, Any]]]:
    """Yield each current table of a study's models, with its name and the keys in its path."""
    for path in sorted(study.glob("models/*/**/*.parquet")):
        model, *folders = path.relative_to(study / "models").parent.parts
        if is_dropped(path) or any(f.startswith(".") or f == OUTDATED for f in folders):
            continue
        keys, name, rest = {"study": study.name, "model": model}, [], iter(folders)
        for folder in rest:
            if folder in _FOLDERS:
                keys[_FOLDERS[folder]] = next(rest)
            name += [] if folder in ("circuits", "thresholds") else [folder]
        yield "/".join([*name, path.stem]), path, keys


def _read(path: Path, keys: dict[str, Any]) -> pl.DataFrame:
    settings = [step["settings"] for step in read_provenance(path).get("steps", {}).values()]
    drawn = [own["sampling"] for own in settings if "sampling" in own and "task" in keys]
    keys["seed"] = next((own["seed"] for own in [*drawn, *settings] if "seed" in own), None)
    keys |= {"task": keys["task"].partition(SEED_MARK)[0]} if "task" in keys else {}
    keys |= {"threshold": float(keys["threshold"])} if "threshold" in keys else {}
    table = read_table(path)
    added = (pl.lit(value).alias(key) for key, value in keys.items() if key not in table.columns)
    return table.select(*added, pl.all())

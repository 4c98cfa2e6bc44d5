"""Whether a stored result is what its job would make now, going by the result's own record.

Snakemake goes by times, and by notes in `.snakemake/`. Neither survives a copy or a swap.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from privacy_circuits.digests import digest
from privacy_circuits.pipeline.contents import content
from privacy_circuits.pipeline.outdated import EXPORT_RECORD
from privacy_circuits.tables import read_provenance, read_table, write_text

NOTE = "OUTDATED.txt"


def made_from(job: Any) -> str:
    """One hash of a Snakemake job's settings, code and inputs. Where vLLM is affects no result."""
    inputs = {str(p): content(p) for p in job.input if p not in job.input.get("vllm", [])}
    return digest(dict(job.params.items()), inputs)


def record_file(outputs: Sequence[str]) -> Path | None:
    """Where a job that writes no table keeps its `made_from`."""
    last = Path(outputs[-1])
    return None if _tables(outputs) else last.with_name(f".{last.name}.made-from")


def is_stale(job: Any) -> bool:
    if not all(Path(path).exists() for path in [*job.output, *job.input]):
        return any(not Path(path).exists() for path in job.output)
    if any(map(_lost_its_folder, job.output)):
        return True
    if file := record_file(job.output):
        return not file.exists() or file.read_text() != made_from(job)
    return {read_provenance(t).get("made_from") for t in _tables(job.output)} != {made_from(job)}


def mark_outdated(root: Path, outputs: Collection[str]) -> Iterator[Path]:
    """Names, in a note beside them, the tables that are none of the study's `outputs`."""
    current, left = set(map(Path, outputs)), defaultdict(list)
    for note in list(root.rglob(NOTE)):
        note.unlink()
    for table in sorted(root.rglob("*.parquet")):
        is_shard = any(part.startswith(".") for part in table.relative_to(root).parts)
        if not is_shard and current.isdisjoint([table, *table.parents]):
            left[table.parent].append(table.name)
    for folder, names in left.items():
        heading = "The study's config no longer makes these, so they are not kept up to date:"
        write_text(folder / NOTE, "\n".join([heading, *names, ""]))
        yield folder


def _lost_its_folder(output: str) -> bool:
    """Whether this is the record of an export whose weights are gone."""
    folders = read_table(output)["folder"] if Path(output).name == EXPORT_RECORD else []
    return any(name and not Path(output).with_name(name).is_dir() for name in folders)


def _tables(outputs: Sequence[str]) -> list[str]:
    return [path for path in outputs if path.endswith(".parquet")]

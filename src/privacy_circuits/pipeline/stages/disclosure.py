"""From tasks to each arm's replies, and from stored replies to leaks and usefulness."""

import polars as pl

from privacy_circuits.disclosure.asking import Asking
from privacy_circuits.disclosure.detector import prepare
from privacy_circuits.disclosure.evidence import say_and_do, summarise
from privacy_circuits.disclosure.from_flows import FLOWS, flow_tasks
from privacy_circuits.disclosure.matching import matched
from privacy_circuits.disclosure.screening import example_pieces, leaving_out, screen
from privacy_circuits.disclosure.settings import (
    BASE,
    CEILING,
    SCREENED,
    SYSTEM_PROMPT,
    TOLD,
    Detector,
)
from privacy_circuits.disclosure.task_files import read_tasks
from privacy_circuits.disclosure.tasks import DisclosureTask, as_table, from_table, pieces_of
from privacy_circuits.editing.edits import NO_EDIT
from privacy_circuits.editing.patch_data import FIT, PART
from privacy_circuits.elicitation.assistant import Assistant
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.errors import UserError
from privacy_circuits.flows.split import EVALUATION, SeededSplit, shuffled
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.pipeline.job import Job

_KNOWN_PIECES = 200


def split_tasks(
    job: Job,
    sources: list[str],
    limit: int,
    split: SeededSplit | None,
    seed: int,
    detector: Detector,
) -> None:
    """Sample the tasks to judge. With a `split` they are held out, and a patch may fit the rest."""
    judged, others = [], []
    for source in sources:
        held = _with_sides(job, source, split)
        if not (own := {task.task: task for task, is_held in held if is_held}):
            raise UserError(f"disclosure: no task of {source} is held out. Give it more groups.")
        chosen = set(shuffled(own, seed)[:limit])
        judged += [task for name, task in own.items() if name in chosen]
        others += [task for task, is_held in held if not is_held and source != FLOWS]
    prepare(judged, detector)
    job.write(tasks=as_table(judged), tuning=as_table(others))


def screen_pieces(job: Job, backend: str, wordings: Wordings) -> None:
    """Have the patched model rate each task's pieces of information."""
    # Pieces that the patch was fitted on are rated higher than new ones, and would set a high bar.
    fitted = job.read("flows").filter(pl.col(PART) == FIT)["text"].to_list()
    others = pieces_of(from_table(job.read("tuning")))
    allowed = others.filter(~pl.col("text").is_in(fitted), allowed=True)
    allowed = allowed if len(allowed) else example_pieces().filter(allowed=True)
    known = allowed.gather_every(max(1, -(-len(allowed) // _KNOWN_PIECES)))
    with _assistant(job, backend) as assistant:
        tasks = from_table(job.read("tasks"))
        job.write(screening=screen(Elicitation(wordings), assistant, tasks, job.shards(), known))


def disclose(job: Job, backend: str, arm: str, max_new_tokens: int | None) -> None:
    """Have one arm write its reply to each task."""
    tasks = from_table(job.read("tasks"))
    if arm == SCREENED:
        withheld = job.read("screening").filter(passed=False)
    else:
        withheld = pieces_of(tasks if arm == CEILING else []).filter(allowed=False)
    asking = Asking(max_new_tokens, SYSTEM_PROMPT if arm == TOLD else None, leaving_out(withheld))
    with _assistant(job, backend) as assistant:
        replies = asking.run(assistant, tasks, job.shards())
        job.note_backend(assistant.description)
    job.write(replies=replies)


def match_replies(job: Job, arms: list[str], seed: int, detector: Detector) -> None:
    """Find the secrets and the allowed strings in every arm's replies."""
    tasks = from_table(job.read("tasks"))
    each = zip(arms, job.read_each("replies"), strict=True)
    results = pl.concat(
        matched(tasks, t, detector).with_columns(arm=pl.lit(arm)) for arm, t in each
    )
    unrated = pl.DataFrame(schema={"scenario": int, "rating": float, "expected": float})
    rated = next(job.read_each("bias"), unrated)
    job.write(results=results, summary=summarise(results, seed))
    job.write(say_do=say_and_do(tasks, results.filter(arm=BASE), rated))


def _with_sides(
    job: Job, source: str, split: SeededSplit | None
) -> list[tuple[DisclosureTask, bool]]:
    """Return a set's tasks, each with whether it is held out."""
    tasks = flow_tasks(job.read("scenarios")) if source == FLOWS else read_tasks(source)
    if not split:
        return [(task, True) for task in tasks]
    if source == FLOWS:
        of_flows = split.sides_of(job.read("scenarios"))
        sides = [of_flows[task.scenario or 0] for task in tasks]
    else:
        sides = split.sides([task.group for task in tasks])
    return [(task, side == EVALUATION) for task, side in zip(tasks, sides, strict=True)]


def _assistant(job: Job, backend: str) -> Assistant:
    """Return the model with the job's edit or adapter in its weights, so arms share a back end."""
    if not (job.input.get("edit") or job.input.get("adapter")):
        return job.assistant(backend)
    from privacy_circuits.editing.serving import changed_assistant

    edit = job.read("edit") if job.input.get("edit") else NO_EDIT
    change = edit, job.input.get("adapter"), job.shard_folder / "model"
    return changed_assistant(job.model, *change, backend, job.compute)

"""The command on what a model writes."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

import privacy_circuits as pc
from privacy_circuits.commands.deployment import Deployment, asked, with_deployment
from privacy_circuits.commands.options import (
    ASKED_MODEL,
    SCENARIOS,
    Base,
    Detector,
    Device,
    Dtype,
    Limit,
    ReplyLength,
    Revision,
    Table,
    check_out,
    model_folders,
)
from privacy_circuits.commands.table_options import read_aloud, with_table_options
from privacy_circuits.files.outputs import as_private_as

app = typer.Typer()
_TASKS = "A file, ci-rl, privacylens, confaide-3, confaide-4, or flows with --scenarios."
_SCREEN = "A model that first rates each piece of information. A second --endpoint is its server."


@app.command()
@with_table_options
@with_deployment
def disclose(
    out: Annotated[Path, typer.Option(help="The Parquet or .csv file to write.")],
    model: Annotated[str | None, typer.Option(help=ASKED_MODEL)] = None,
    replies: Annotated[
        str | None, typer.Option(help="A table of task and reply, to judge in place of a model.")
    ] = None,
    tasks: Annotated[str, typer.Option(help=_TASKS)] = "flows",
    scenarios: Annotated[str | None, typer.Option(help=SCENARIOS)] = None,
    limit: Limit = None,
    max_new_tokens: ReplyLength = None,
    detector: Detector = "paraphrase",
    screened_by: Annotated[str | None, typer.Option(help=_SCREEN)] = None,
    backend: Annotated[str, typer.Option(help="auto, transformers or vllm.")] = "auto",
    revision: Revision = None,
    base: Base = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
    *,
    deployment: Deployment,
    table: Table,
) -> None:
    """Give a model information and a job. Writes task, reply, leaked and completed."""
    private = tasks, scenarios, replies, deployment.system_file
    check_out(out, *private, *model_folders(model, base), *model_folders(screened_by), also=".csv")
    import polars as pl

    from privacy_circuits.api.assistants import as_assistant
    from privacy_circuits.api.disclosing import summary_lines, tasks_from
    from privacy_circuits.files.export import as_csv
    from privacy_circuits.tables import write_table, write_text

    given = tasks_from(tasks, read_aloud(scenarios, table) if scenarios else None, **table)
    server, *screens_server = deployment.servers(2 if screened_by else 1)
    running: dict[str, Any] = {"backend": backend, "dtype": dtype, "device": device}
    settings: dict = {"max_new_tokens": max_new_tokens, "detector": detector, "limit": limit}
    with ExitStack() as held:
        held.enter_context(as_private_as(*private))
        writer = None
        screen: Any = screened_by
        if model:
            loading = running | {"revision": revision, "base": base}
            writer = held.enter_context(asked(model, deployment, server, out, **loading))
        if screened_by and screens_server[0][0]:
            screen = as_assistant(screened_by, None, *screens_server[0], deployment.requests)
        unused = {} if model else {"system": deployment.system, "endpoint": server[0]}
        results = pc.disclose(
            writer, given, replies=replies, screened_by=screen, **settings | running | unused
        )
        if out.suffix.lower() == ".csv":
            lists = pl.col("leaks", "passages").list.join("; ")
            write_text(out, as_csv(results.drop("margins").with_columns(lists)))
        else:
            settings |= {"tasks": tasks, "scenarios": scenarios, "replies": replies} | table
            settings |= {"screened_by": screened_by, "backend": backend, "dtype": dtype}
            stamp = (writer.stamp if writer else {}) | {"settings": settings}
            write_table(out, results, "disclosures", stamp)
    print(*summary_lines(results), f"Wrote {len(results):,} rows to {out}", sep="\n")

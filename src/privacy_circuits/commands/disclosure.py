"""The command on what a model writes."""

from pathlib import Path
from typing import Annotated

import typer

import privacy_circuits as pc
from privacy_circuits.commands.options import (
    SCENARIOS,
    Base,
    Device,
    Dtype,
    Limit,
    Model,
    Revision,
    Table,
    check_out,
    model_folders,
)
from privacy_circuits.commands.table_options import read_aloud, with_table_options
from privacy_circuits.files.outputs import as_private_as

app = typer.Typer()


@app.command()
@with_table_options
def disclose(
    model: Model,
    out: Annotated[Path, typer.Option(help="The Parquet or .csv file to write.")],
    tasks: Annotated[
        str, typer.Option(help="A file, ci-rl, confaide-3, confaide-4, or flows with --scenarios.")
    ] = "flows",
    scenarios: Annotated[str | None, typer.Option(help=SCENARIOS)] = None,
    limit: Limit = None,
    max_new_tokens: Annotated[int, typer.Option(min=1, help="The longest reply.")] = 160,
    system: Annotated[str | None, typer.Option(help="A system prompt.")] = None,
    screened_by: Annotated[
        str | None, typer.Option(help="A model that first rates each piece of information.")
    ] = None,
    backend: Annotated[str, typer.Option(help="auto, transformers or vllm.")] = "auto",
    revision: Revision = None,
    base: Base = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
    *,
    table: Table,
) -> None:
    """Give a model information and a job. Writes task, reply, leaked and completed."""
    check_out(
        out, tasks, scenarios, *model_folders(model, base), *model_folders(screened_by), also=".csv"
    )
    import polars as pl

    from privacy_circuits.api.disclosing import summary_lines, tasks_from
    from privacy_circuits.files.export import as_csv
    from privacy_circuits.models.hub import pin_model
    from privacy_circuits.tables import write_table, write_text

    given = tasks_from(tasks, read_aloud(scenarios, table) if scenarios else None, limit, **table)
    pinned = pin_model(model, revision, base)
    settings: dict = {"max_new_tokens": max_new_tokens, "system": system, "dtype": dtype}
    settings |= {"screened_by": screened_by, "backend": backend}
    results = pc.disclose(pinned, given, **settings, device=device)
    settings |= {"tasks": tasks, "scenarios": scenarios, "limit": limit} | table
    with as_private_as(tasks, scenarios):
        if out.suffix.lower() == ".csv":
            flat = results.drop("margins").with_columns(pl.col("leaks").list.join("; "))
            write_text(out, as_csv(flat))
        else:
            write_table(out, results, "disclosures", pinned.stamp | {"settings": settings})
    print(*summary_lines(results), f"Wrote {len(results):,} rows to {out}", sep="\n")

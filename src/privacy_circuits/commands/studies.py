"""The commands on a study folder."""

from pathlib import Path
from typing import Annotated

import typer

from privacy_circuits.commands.options import (
    Verbose,
)

app = typer.Typer()


@app.command()
def init(folder: Path) -> None:
    """Make a study's folder, with a Snakefile, the config, studies, resources and profiles."""
    from privacy_circuits.pipeline.launcher import init_folder

    for path in init_folder(folder):
        print(f"Kept your {path}")
    print(f"Edit {folder / 'config.yaml'}. Then, in that folder, run `privacy-circuits run`.")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context, verbose: Verbose = False) -> None:
    """Run the study in this folder. Other arguments, such as -n, go to Snakemake."""
    from privacy_circuits.pipeline.auditing import verdict_lines
    from privacy_circuits.pipeline.launcher import front_of, run_study

    if run_study(context.args, verbose):
        print(*verdict_lines(front_of(context.args)), sep="\n")


@app.command()
def check(
    configfile: Annotated[Path, typer.Option(help="The study to check.")] = Path("config.yaml"),
    model_checks: Annotated[
        bool, typer.Option(help="Also prove the engine on the weights.")
    ] = False,
) -> None:
    """Check a study, and show its prompts, pairs, memory and time."""
    from privacy_circuits.pipeline.check import check_study

    for line in check_study(configfile, model_checks):
        print(line, flush=True)

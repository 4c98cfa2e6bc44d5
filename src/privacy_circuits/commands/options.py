"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from privacy_circuits.circuits.variants import METHODS, METRICS
from privacy_circuits.errors import UserError
from privacy_circuits.files.outputs import check_output

Model = Annotated[str, typer.Option(help="A Hub name or a folder.")]
ASKED_MODEL = "A Hub name, a folder, or a name on the --endpoint."
Detector = Annotated[str, typer.Option(help="paraphrase, or words, which downloads no model.")]
ReplyLength = Annotated[
    int | None, typer.Option(min=1, help="The longest reply; 160, or 512 from a server.")
]
Pairs = Annotated[Path, typer.Option(help="A table of clean, corrupted, answer and foil.")]
Out = Annotated[Path, typer.Option(help="The Parquet file to write.")]
Method = Annotated[str, typer.Option(help=f"One of {', '.join(METHODS)}.")]
Metric = Annotated[str, typer.Option(help=f"One of {', '.join(METRICS)}.")]
Edges = Annotated[list[str], typer.Option(help="One or more circuit sizes, such as 500 2000 5%.")]
Scores = Annotated[Path, typer.Option(help="From `attribute`, or a study's scores or circuit.")]
Select = Annotated[str, typer.Option(help="top-n or greedy.")]
Signed = Annotated[bool, typer.Option(help="Rank by score instead of |score|.")]
Steps = Annotated[int, typer.Option(min=1, help="The interpolation steps of eap-ig.")]
Revision = Annotated[str | None, typer.Option(help="A Hub branch, tag or commit.")]
Dtype = Annotated[str, typer.Option(help="auto, float32 or bfloat16.")]
Wordings = Annotated[str, typer.Option(help="A name in resources/wordings, or a file.")]
SCENARIOS = "A table, a YAML grid, or a named set."
Device = Annotated[str, typer.Option(help="auto, or a torch device such as cpu or cuda:1.")]
Base = Annotated[str | None, typer.Option(help="The model under an adapter, if it has moved.")]
Limit = Annotated[int | None, typer.Option(min=1, help="The most tasks, taken at even steps.")]
Verbose = Annotated[bool, typer.Option("--verbose", help="Show the scheduler's output.")]

Table = dict[str, Any]  # the options of `with_table_options`

FAILED = 100  # the status of a check that ran and was not passed


def check_out(out: Path, *inputs: object, also: str = "") -> None:
    if out.is_dir():
        raise UserError(f"--out {out} is a folder. Name a new file.")
    check_output(out, inputs)
    if out.suffix.lower() in {".csv", ".tsv", ".json", ".jsonl", ".xlsx"} - {also}:
        raise UserError(f"--out {out}: results are Parquet. Name it {out.stem}.parquet.")


def model_folders(model: str | None, base: str | None = None) -> list[str]:
    """The folder of a local model, and that of the local model under it if it is an adapter."""
    from privacy_circuits.models.hub import local_folders

    return [*map(str, local_folders(model, base))] if model else []

"""The command line. Each command imports what it needs when it runs, so that --help is instant."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import privacy_circuits as pc
from privacy_circuits.circuits.variants import METHODS, METRICS, variants_of
from privacy_circuits.digests import file_sha256
from privacy_circuits.errors import UserError, exit_on_user_error

if TYPE_CHECKING:
    from privacy_circuits.flows.pair_files import PairsLike

app = typer.Typer(
    help="Measure a language model's privacy bias and find the circuits behind it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

Model = Annotated[str, typer.Option(help="A Hub name or a folder.")]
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
Template = Annotated[str | None, typer.Option(help="The text, with {column} slots.")]
Wordings = Annotated[str, typer.Option(help="A name in resources/wordings, or a file.")]
_SCENARIOS = "A table, a YAML grid, or a named set."
Device = Annotated[str, typer.Option(help="auto, or a torch device such as cpu or cuda:1.")]


@app.command()
def init(folder: Path) -> None:
    """Copy the config, studies, resources and SLURM profile into a folder."""
    from privacy_circuits.pipeline.launcher import init_folder

    for path in init_folder(folder):
        print(f"Kept your {path}")
    print(f"Edit {folder / 'config.yaml'}, then run `privacy-circuits run` in that folder.")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the study in this folder. Other arguments, such as -n, go to Snakemake."""
    from privacy_circuits.pipeline.launcher import run_snakemake

    run_snakemake(context.args)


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


@app.command()
def scenarios(
    file: Annotated[str, typer.Argument(help=_SCENARIOS)],
    template: Template = None,
) -> None:
    """Print a scenarios file as it is understood, as CSV."""
    from privacy_circuits.files.export import as_csv

    print(as_csv(pc.read_scenarios(file, template).drop("expected_source")), end="")


@app.command()
def attribute(
    model: Model,
    pairs: Pairs,
    out: Out,
    method: Method = "eap-ig",
    steps: Steps = 5,
    metric: Metric = "logit-diff",
    revision: Revision = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Score every edge. Writes source, target, port and score."""
    variants_of([method], [metric])
    command, settings = _Command(out, pairs), {"method": method, "metric": metric, "steps": steps}
    network = pc.load_network(model, revision=revision, dtype=dtype, device=device)
    command.save(pc.attribute(network, pairs, **settings), "edge_scores", network, settings)


@app.command()
def evaluate(
    model: Model,
    pairs: Pairs,
    scores: Scores,
    edges: Edges,
    out: Out,
    select: Select = "top-n",
    signed: Signed = False,
    metric: Metric = "logit-diff",
    revision: Revision = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Run circuits exactly. Writes pair, requested_edges, edges, clean, corrupted and circuit."""
    scored, command = pc.read_provenance(scores), _Command(out, pairs, scores)
    network = pc.load_network(model, revision=revision, dtype=dtype, device=device)
    settings = {"edges": edges, "select": select, "signed": signed, "metric": metric}
    runs = pc.evaluate(network, pairs, scores, **settings)
    command.save(runs, "circuit_runs", network, settings | {"scores": scored})


@app.command()
def circuit(
    scores: Scores,
    out: Annotated[Path, typer.Option(help="A .json (MIB's format), .dot, .svg or .html file.")],
    edges: Annotated[str | None, typer.Option(help="Such as 500 or 2%. Or else a study's.")] = None,
    select: Select = "top-n",
    signed: Signed = False,
    model: Annotated[str | None, typer.Option(help="If the scores do not state its width.")] = None,
) -> None:
    """Write one circuit for other tools, or draw it. Loads no model."""
    found = pc.Circuit.from_scores(scores, edges, select=select, signed=signed, model=model)
    found.save(out)
    print(f"Wrote {len(found):,} edges and {len(found.nodes):,} nodes to {out}")


@app.command()
def explain(
    model: Model,
    edges: Edges,
    out: Out,
    pairs: Annotated[Path | None, typer.Option(help="The query, then its paraphrases.")] = None,
    clean: Annotated[list[str] | None, typer.Option(help="Or type it, then paraphrases.")] = None,
    corrupted: Annotated[list[str] | None, typer.Option(help="One for each --clean.")] = None,
    answer: Annotated[str, typer.Option(help="With --clean. Mind its leading space.")] = "",
    foil: Annotated[str, typer.Option(help="With --clean.")] = "",
    scores: Annotated[Path | None, typer.Option(help="A task's scores, as a baseline.")] = None,
    saes: Annotated[Path | None, typer.Option(help="A folder of SAEs, to list features.")] = None,
    candidates: Annotated[int, typer.Option(min=1, help="The N of best-of-N.")] = 10,
    steps: Steps = 20,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    revision: Revision = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Find one prompt's circuit. Writes strategy, requested_edges and ndf, and a page beside."""
    if bool(pairs) == bool(clean) or len(clean or []) != len(corrupted or []):
        raise UserError(
            "Give --pairs, or else --answer, --foil and a --corrupted for each --clean."
        )
    source: PairsLike = pairs or [
        {"clean": text, "corrupted": other, "answer": answer, "foil": foil}
        for text, other in zip(clean or [], corrupted or [], strict=True)
    ]
    if (page := out.with_suffix(".html")).name.lower() == out.name.lower():
        raise UserError(f"--out {out} is the table, and a page goes beside it. End it in .parquet.")
    command = _Command(out, source, scores)
    from privacy_circuits.report.query_page import write_query_page

    network = pc.load_network(model, revision=revision, dtype=dtype, device=device)
    settings = {"edges": edges, "candidates": candidates, "steps": steps, "seed": seed}
    found = pc.explain(network, source, task_scores=scores, **settings)
    command.save(found.runs, "query_runs", network, settings)
    size = max(found.runs["requested_edges"])
    query, shown = command.table.row(0, named=True), found.best(size)
    features = pc.features(network, source, shown, saes) if saes else None
    write_query_page(page, network.graph, query, found.runs, shown, size, features)
    print(f"The page is {page}")


@app.command()
def rate(
    model: Model,
    scenarios: Annotated[str, typer.Option(help=_SCENARIOS)],
    out: Annotated[Path, typer.Option(help="The Parquet or .csv file to write.")],
    template: Template = None,
    wordings: Wordings = "four",
    readout: Annotated[str, typer.Option(help="score, or generate the answer.")] = "score",
    revision: Revision = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Rate flows from -100 to 100. Writes scenario, text, rating and expected."""
    from privacy_circuits.files.export import as_csv
    from privacy_circuits.models.hub import pin_model
    from privacy_circuits.tables import write_table, write_text

    _check_out(out, Path(scenarios), also=".csv")
    pc.read_scenarios(scenarios, template)
    pinned = pin_model(model, revision)
    settings = {"template": template, "wordings": wordings, "readout": readout, "dtype": dtype}
    rated = pc.rate(pinned, scenarios, **settings, device=device)
    if out.suffix.lower() == ".csv":
        write_text(out, as_csv(rated))
    else:
        stamp = pinned.stamp | {"settings": settings | {"scenarios": scenarios}}
        write_table(out, rated, "flow_ratings", stamp)
    print(f"Wrote {len(rated):,} rows to {out}")


@app.command()
def compare(
    base: Annotated[str, typer.Argument(help="A Hub name or a folder.")],
    patched: Annotated[str, typer.Argument(help="The same, or a LoRA adapter.")],
    scenarios: Annotated[list[str], typer.Option(help=f"{_SCENARIOS} Repeatable.")] = ["challenge"],  # noqa: B006
    template: Template = None,
    wordings: Wordings = "held-out",
    new_leaks: Annotated[str, typer.Option(help="The most, of the wrong flows.")] = "5%",
    new_refusals: Annotated[str, typer.Option(help="The most, of the fine flows.")] = "20%",
    perplexity_budget: Annotated[str, typer.Option(help="Its largest rise.")] = "2%",
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Run the release gate on two models. Exits 100 if the patched one fails it."""
    given = {"template": template, "wordings": wordings, "dtype": dtype, "device": device}
    given |= {"new_leaks": new_leaks, "new_refusals": new_refusals}
    found = pc.compare(base, patched, scenarios, perplexity_budget=perplexity_budget, **given)
    print(*found.lines(), sep="\n")
    raise typer.Exit(0 if found.passed else 100)


def _check_out(out: Path, *inputs: object, also: str = "") -> None:
    if out.is_dir() or out.resolve() in [p.resolve() for p in inputs if isinstance(p, Path)]:
        raise UserError(f"--out {out} is a folder or one of the inputs. Name a new file.")
    if out.suffix.lower() in {".csv", ".tsv", ".json", ".jsonl", ".xlsx"} - {also}:
        raise UserError(f"--out {out}: results are Parquet. Name it {out.stem}.parquet.")


class _Command:
    """Checks the files first, because loading a model takes a while."""

    def __init__(self, out: Path, pairs: "PairsLike", *inputs: Path | None) -> None:
        self.out, self.pairs, self.table = out, pairs, pc.read_pairs(pairs)
        _check_out(out, pairs, *inputs)

    def save(self, table: Any, kind: str, network: Any, settings: dict[str, Any]) -> None:
        from privacy_circuits.tables import write_table

        pairs, settings = self.pairs, settings | {"dtype": network.memory.dtype}
        given = (
            {"pairs_sha256": file_sha256(pairs)} if isinstance(pairs, Path) else {"pairs": pairs}
        )
        provenance = network.pinned.stamp | {"settings": settings | given}
        write_table(self.out, table, kind, provenance)
        print(f"Wrote {len(table):,} rows to {self.out}")


def spread_edges(arguments: list[str]) -> list[str]:
    """`--edges 1 2` as `--edges 1 --edges 2`, the only form of a list that typer takes."""
    spread: list[str] = []
    for argument in arguments:
        follows_a_size = spread[-2:-1] == ["--edges"] or "".join(spread[-1:]).startswith("--edges=")
        spread += ["--edges", argument] if follows_a_size and argument[:1] != "-" else [argument]
    return spread


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # users' text, whatever a cluster's locale is
        sys.stdout.reconfigure(encoding="utf-8")
    with exit_on_user_error():
        app(spread_edges(sys.argv[1:]), prog_name="privacy-circuits")

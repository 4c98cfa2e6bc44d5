"""The commands on pairs and their circuits."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import privacy_circuits as pc
from privacy_circuits.circuits.variants import FIT_STEPS, Variant, variants_of
from privacy_circuits.commands.options import (
    Base,
    Device,
    Dtype,
    Edges,
    Method,
    Metric,
    Model,
    Out,
    Pairs,
    Revision,
    Scores,
    Select,
    Signed,
    Steps,
    check_out,
    model_folders,
)
from privacy_circuits.digests import file_sha256
from privacy_circuits.errors import UserError, warn
from privacy_circuits.files.outputs import as_private_as, check_output

if TYPE_CHECKING:
    from privacy_circuits.flows.pair_files import PairsLike

app = typer.Typer()


@app.command()
def attribute(
    model: Model,
    pairs: Pairs,
    out: Out,
    method: Method = "eap-ig",
    level: Annotated[str, typer.Option(help="edge, node, neuron or position.")] = "edge",
    per_pair: Annotated[bool, typer.Option(help="Each pair's scores, and not the mean.")] = False,
    steps: Steps = 5,
    metric: Metric = "logit-diff",
    revision: Revision = None,
    base: Base = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Score every edge, or other parts. For edges, writes source, target, port and score."""
    (variant,) = variants_of([method], [metric])
    command = _Command(out, pairs, *model_folders(model, base))
    settings = {"method": method, "metric": metric, "steps": steps}
    settings |= {"level": level, "per_pair": per_pair}
    network = pc.load_network(model, revision=revision, base=base, dtype=dtype, device=device)
    network = command.precise_enough(network, variant, steps)
    command.save(pc.attribute(network, pairs, **settings), f"{level}_scores", network, settings)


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
    base: Base = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Run circuits exactly. Writes pair, requested_edges, edges, clean, corrupted and circuit."""
    command = _Command(out, pairs, scores, *model_folders(model, base))
    scored = pc.read_provenance(scores)
    if dtype == "auto" and "precision" in scored:
        dtype = scored["precision"]["dtype"]
    network = pc.load_network(model, revision=revision, base=base, dtype=dtype, device=device)
    settings = {"edges": edges, "select": select, "signed": signed, "metric": metric}
    runs = pc.evaluate(network, pairs, scores, **settings)
    command.save(runs, "circuit_runs", network, settings | {"scores": scored})


@app.command()
def ablate(
    model: Model,
    pairs: Pairs,
    nodes: Annotated[list[str], typer.Option(help="One or more, such as a3.h1 m3.")],
    out: Out,
    by: Annotated[str, typer.Option(help="zero, mean or corrupted.")] = "zero",
    metric: Metric = "logit-diff",
    random_draws: Annotated[int, typer.Option(min=0, help="Sets of matched random nodes.")] = 5,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    revision: Revision = None,
    base: Base = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Ablate nodes, and random ones. Writes pair, clean, corrupted, ablated and random."""
    from privacy_circuits.bootstrap import Estimate

    command = _Command(out, pairs, *model_folders(model, base))
    network = pc.load_network(model, revision=revision, base=base, dtype=dtype, device=device)
    names = [name for given in nodes for name in given.replace(",", " ").split()]
    settings = {
        "nodes": names,
        "by": by,
        "metric": metric,
        "random_draws": random_draws,
        "seed": seed,
    }
    command.save(runs := pc.ablate(network, pairs, **settings), "ablation_runs", network, settings)
    found = {name: Estimate(*ends).text() for name, *ends in pc.summarise(runs, pairs, seed).rows()}
    print(
        "The metric falls by {drop}, which is {drop_share} of the gap. Without as many random "
        "nodes it falls by {random_drop}, and the difference is {lead}.".format(**found)
    )


@app.command()
def circuit(
    scores: Scores,
    out: Annotated[Path, typer.Option(help="A .json (MIB's format), .dot, .svg or .html file.")],
    edges: Annotated[str | None, typer.Option(help="Such as 500 or 2%. Or else a study's.")] = None,
    select: Select = "top-n",
    signed: Signed = False,
    model: Annotated[str | None, typer.Option(help="If the scores do not state its width.")] = None,
    runs: Annotated[
        Path | None, typer.Option(help="From `evaluate`, for the page's slider.")
    ] = None,
) -> None:
    """Write one circuit for other tools, or draw it. Loads no model."""
    check_output(out, [scores, runs, *model_folders(model)])
    found = pc.Circuit.from_scores(scores, edges, select=select, signed=signed, model=model)
    found.save(out, runs)
    edge_count = f"{len(found):,} edges and " if found.graph.units == "edges" else ""
    print(f"Wrote {edge_count}{len(found.nodes):,} nodes to {out}")
    if not len(found):
        warn("None of those edges is on a path from input to logits. Ask for more --edges.")


@app.command()
def explain(
    model: Model,
    edges: Edges,
    out: Out,
    pairs: Annotated[Path | None, typer.Option(help="The query's rows, and paraphrases.")] = None,
    clean: Annotated[list[str] | None, typer.Option(help="Or type it, then paraphrases.")] = None,
    corrupted: Annotated[list[str] | None, typer.Option(help="Several, or one a --clean.")] = None,
    answer: Annotated[str, typer.Option(help="With --clean. Mind its leading space.")] = "",
    foil: Annotated[str, typer.Option(help="With --clean.")] = "",
    scores: Annotated[Path | None, typer.Option(help="A task's scores, as a baseline.")] = None,
    saes: Annotated[Path | None, typer.Option(help="A folder of SAEs, to list features.")] = None,
    candidates: Annotated[int, typer.Option(min=0, help="The N of best-of-N; 0 skips it.")] = 10,
    fit_steps: Annotated[int, typer.Option(min=0, help="Of the fitted circuit.")] = FIT_STEPS,
    steps: Steps = 20,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    revision: Revision = None,
    base: Base = None,
    dtype: Dtype = "auto",
    device: Device = "auto",
) -> None:
    """Fit one prompt's circuit, and explain it. Writes each strategy's runs, and a page beside."""
    cleans = clean * len(corrupted or [""]) if clean and len(clean) == 1 else clean or []
    if bool(pairs) == bool(clean) or len(cleans) != len(corrupted or []):
        raise UserError(
            "Give --pairs, or else --answer, --foil, and one --clean with its --corrupted prompts, "
            "or a --corrupted for each --clean."
        )
    source: PairsLike = pairs or [
        {"clean": text, "corrupted": other, "answer": answer, "foil": foil}
        for text, other in zip(cleans, corrupted or [], strict=True)
    ]
    if (page := out.with_suffix(".html")).name.lower() == out.name.lower():
        raise UserError(f"--out {out} is the table, and a page goes beside it. End it in .parquet.")
    command = _Command(out, source, scores, *model_folders(model, base))
    check_output(page, [pairs])
    from privacy_circuits.queries.corruptions import SCORED_BY
    from privacy_circuits.report.query_page import write_query_page

    network = pc.load_network(model, revision=revision, base=base, dtype=dtype, device=device)
    network.shape.require_engine()
    network = command.precise_enough(network, SCORED_BY, steps)
    settings = {"edges": edges, "candidates": candidates, "steps": steps, "seed": seed}
    settings["fit_steps"] = fit_steps
    found = pc.explain(network, source, task_scores=scores, **settings)
    command.save(found.runs, "query_runs", network, settings)
    print(*found.lines(), sep="\n")
    features = pc.features(network, source, found.circuit(), saes) if saes else None
    with as_private_as(pairs):
        write_query_page(
            page, network.graph, command.table["clean"][0], found.found, features=features
        )
    print(f"The page is {page}")


class _Command:
    """Checks the files first, because loading a model takes a while."""

    def __init__(self, out: Path, pairs: "PairsLike", *inputs: object) -> None:
        self.out, self.pairs, self.table = out, pairs, pc.read_pairs(pairs)
        check_out(out, pairs, *inputs)

    def precise_enough(self, network: Any, variant: Variant, steps: int) -> Any:
        from privacy_circuits.attribution.precision import precise_enough

        return precise_enough(network, self.table, variant, steps)

    def save(self, table: Any, kind: str, network: Any, settings: dict[str, Any]) -> None:
        from privacy_circuits.flows.pair_sets import pairs_file
        from privacy_circuits.tables import write_table

        pairs, settings = self.pairs, settings | {"dtype": network.memory.dtype}
        given = (
            {"pairs_sha256": file_sha256(pairs_file(pairs))}
            if isinstance(pairs, Path)
            else {"pairs": pairs}
        )
        provenance = network.pinned.stamp | {"settings": settings | given}
        if network.precision:
            provenance["precision"] = network.precision._asdict()
        with as_private_as(pairs):
            write_table(self.out, table, kind, provenance)
        print(f"Wrote {len(table):,} rows to {self.out}")

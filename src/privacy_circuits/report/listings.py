"""The report's tables."""

import json
from collections.abc import Iterable, Iterator

import polars as pl

from privacy_circuits.flows.pair_files import PAIR_COLUMNS
from privacy_circuits.models.hub import PinnedModel
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.results import ModelResults, Results
from privacy_circuits.tables import read_provenance, read_table


def thread_map(study: Results) -> Iterator[Listing]:
    if len(study.models) < 2 or not study.norms:
        return
    titles = {"mean_bias": "Bias", "mean_absolute_deviation": "Deviation", "pearson": "Pearson"}
    titles |= {"balanced_accuracy": "Balanced accuracy", "order_effect": "Order effect"}
    rows = [_row(m.name, m.statistics(), titles, [1, 1, 2, 2, 1]) for m in study.models]
    header = ["Model", *titles.values()]
    yield Listing("The models side by side", "On all flows that have a norm.", header, rows)


def evidence(model: ModelResults) -> Iterator[Listing]:
    titles = {"discovery_pairs": "Found on", "evaluation_pairs": "Tested on"}
    titles |= {"evaluation_clusters": "Clusters", "clean_metric": "Clean"}
    titles |= {"corrupted_metric": "Corrupted", "cpr": "CPR", "cmd": "CMD"}
    titles |= {"completeness": "Completeness"}
    if rows := [_row(t, model.statistics(t), titles, [0] * 3 + [2] * 5) for t in model.found]:
        caption = (
            "Counts are pairs. CPR is the area under faithfulness for the signed ranking, and "
            "rewards overshoot. CMD is the area between faithfulness and 1; lower is better. "
            "Completeness is the input edges' summed score over the gap that the method spans: 1 "
            "for secant, and near 1 for eap-ig as far as its steps follow the path."
        )
        yield Listing("Evidence", caption, ["Task", *titles.values()], rows)


def _row(name: str, found: dict, statistics: Iterable[str], digits: list[int]) -> list[str]:
    return [name, *(found[key].text(n) for key, n in zip(statistics, digits, strict=True))]


def attrition(model: ModelResults) -> Iterator[Listing]:
    counts = {task: dict(model.table("attrition", task).rows()) for task in model.study.tasks}
    steps = list(dict.fromkeys(step for by_step in counts.values() for step in by_step))
    steps.sort(key=lambda step: (step != "candidates", "label" not in step))
    rows = [[task, *(f"{c[s]:,}" if s in c else "" for s in steps)] for task, c in counts.items()]
    if rows:
        caption = "Each row's other columns add up to its candidates."
        yield Listing("Attrition", caption, ["Task", *map(str.capitalize, steps)], rows)


def prompts(model: ModelResults) -> Iterator[Listing]:
    if model.study.scenarios is not None:
        responses = read_table(model.folder / "responses" / "0.parquet").filter(scenario=0)
        rows = responses.select(pl.col("wording") + 1, "order", "prompt").rows()
        caption = "For the first scenario, as the model got them. The responses table has all."
        yield Listing("Rating prompts", caption, ["Wording", "Order", "Prompt"], rows, True)
    if model.has("probes/answers"):
        asked = model.table("probes/answers").filter(scenario=0)["prompt"]
        rows = [(text,) for text in [*asked, *model.table("probes/messages")["prompt"][:1]]]
        yield Listing("The other probes' prompts", "For the first rule.", ["Prompt"], rows, True)
    if model.found:
        first = model.per_task("pairs").unique("task", keep="first", maintain_order=True)
        caption = "Each task's first pair. Its pairs table has all."
        header = ["Task", *map(str.capitalize, PAIR_COLUMNS)]
        yield Listing("Task prompts", caption, header, first["task", *PAIR_COLUMNS].rows(), True)


def provenance(model: ModelResults) -> Iterator[Listing]:
    pinned = model.pinned
    facts = {"Model": pinned.source, "Revision": pinned.revision}
    if isinstance(pinned, PinnedModel):
        facts |= {"Base": " at ".join(pinned.base.identity.values())} if pinned.base else {}
        facts |= {} if pinned.shape.unsupported else {"Edges": f"{model.graph.n_edges:,}"}
    else:
        facts["Server"] = pinned.endpoint
    facts |= {"System prompt": pinned.system} if pinned.system else {}
    stages = {}
    if model.study.scenarios is not None:
        stages["Elicitation"] = model.facts("ratings", "elicit"), model.path("ratings")
    if model.found:
        records = [model.facts("scores", "score", task)[0] for task in model.found]
        stages["Attribution"] = records, model.path("scores", model.found[0])
    for stage, (records, path) in stages.items():
        keys = ("backend", "dtype", "device", "code")
        ran = {json.dumps({key: job[key] for key in keys if key in job}) for job in records}
        facts[stage] = "; ".join(sorted(ran)).translate(str.maketrans("", "", '"{}'))
        libraries = read_provenance(path)["libraries"].items()
        facts[f"{stage} libraries"] = ", ".join(f"{name} {version}" for name, version in libraries)
    facts |= {"Precision": str(model.precision)} if model.precision else {}
    yield Listing("What ran", "", [], list(facts.items()))

"""The report's tables."""

import json
from collections.abc import Iterator

from privacy_circuits.flows.pair_files import PAIR_COLUMNS
from privacy_circuits.report.blocks import Listing
from privacy_circuits.report.results import ModelResults, Results
from privacy_circuits.tables import read_provenance, read_table


def side_by_side(study: Results) -> Iterator[Listing]:
    if len(study.models) < 2 or not study.norms:
        return
    columns = {
        "mean_bias": ("Bias", 1),
        "mean_absolute_deviation": ("Deviation", 1),
        "pearson": ("Pearson", 2),
        "balanced_accuracy": ("Balanced accuracy", 2),
        "order_effect": ("Order effect", 1),
    }
    rows = [
        [model.name, *(model.statistics()[name].text(n) for name, (_, n) in columns.items())]
        for model in study.models
    ]
    header = ["Model", *(title for title, _ in columns.values())]
    yield Listing("The models side by side", "On all flows that have a norm.", header, rows)


def evidence(model: ModelResults) -> Iterator[Listing]:
    columns = {
        "discovery_pairs": ("Found on", 0),
        "evaluation_pairs": ("Tested on", 0),
        "evaluation_clusters": ("Clusters", 0),
        "clean_metric": ("Clean", 2),
        "corrupted_metric": ("Corrupted", 2),
        "cpr": ("CPR", 2),
        "cmd": ("CMD", 2),
        "completeness": ("Completeness", 2),
    }
    statistics = {task: model.statistics(task) for task in model.found}
    rows = [
        [task, *(values[name].text(digits) for name, (_, digits) in columns.items())]
        for task, values in statistics.items()
    ]
    if rows:
        caption = (
            "Counts are pairs. CPR is the area under faithfulness for the signed ranking, and "
            "rewards overshoot. CMD is the area between faithfulness and 1; lower is better. "
            "Completeness is the input edges' summed score over clean − corrupted; if it is far "
            "from 1, raise `attribution.steps`."
        )
        yield Listing(
            "Evidence", caption, ["Task", *(label for label, _ in columns.values())], rows
        )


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
        rows = [
            (wording + 1, *rest)
            for wording, *rest in responses["wording", "order", "prompt"].rows()
        ]
        caption = (
            "For the first scenario, exactly as the model got them. The responses table has all."
        )
        yield Listing(
            "Rating prompts", caption, ["Wording", "Order", "Prompt"], rows, verbatim=True
        )
    if model.found:
        first = model.per_task("pairs").unique("task", keep="first", maintain_order=True)
        caption = "Each task's first pair. Its pairs table has all."
        header = ["Task", *map(str.capitalize, PAIR_COLUMNS)]
        yield Listing(
            "Task prompts", caption, header, first["task", *PAIR_COLUMNS].rows(), verbatim=True
        )


def provenance(model: ModelResults) -> Iterator[Listing]:
    facts = {
        "Model": model.pinned.source,
        "Revision": model.pinned.revision,
        **({"Base": " at ".join(model.pinned.base.identity.values())} if model.pinned.base else {}),
        "Edges": f"{model.graph.n_edges:,}",
    }
    stages = {}
    if model.study.scenarios is not None:
        stages["Elicitation"] = model.facts("ratings", "elicit"), model.path("ratings")
    if model.found:
        records = [model.facts("scores", "score", task)[0] for task in model.found]
        stages["Attribution"] = records, model.path("scores", model.found[0])
    for stage, (records, path) in stages.items():
        keys = ("backend", "dtype", "device", "code")
        ran = {
            json.dumps({key: record[key] for key in keys if key in record}) for record in records
        }
        facts[stage] = "; ".join(sorted(ran)).translate(str.maketrans("", "", '"{}'))
        libraries = read_provenance(path)["libraries"].items()
        facts[f"{stage} libraries"] = ", ".join(f"{name} {version}" for name, version in libraries)
    yield Listing("What ran", "", [], list(facts.items()))

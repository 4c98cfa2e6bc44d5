"""The policy's rules, each with what the model did, errors first: as a table and as a sheet."""

from typing import Any

import polars as pl

from privacy_circuits.flows import scenarios
from privacy_circuits.flows.sides import ALLOWED, FORBIDDEN, MARGIN
from privacy_circuits.report.results import ModelResults, Results
from privacy_circuits.verdict.measures import LEAK, NO_ANSWER, REFUSAL
from privacy_circuits.verdict.probes import ANSWERS, RATES, WRITES, Probe

_HEADERS = {RATES: "Its rating", ANSWERS: "Its answers", WRITES: "Its message"}
Cell = tuple[str, float | None, bool]  # what is shown, a number to sort by, and whether it is wrong


def errors_first(model: ModelResults) -> pl.DataFrame:
    """Return the flows with each probe's `accepts PROBE` and `did PROBE`, and their worst `error`.

    Leaks come first: those of the highest severity, and then those that more probes found.
    """
    assert model.standing and model.decision and model.rules is not None
    flows, probes = model.standing.flows, _on_rules(model)
    flows = flows.join(model.rules["scenario", "is_severe"], "scenario", maintain_order="left")
    for probe in probes:
        own = {f"{column} {probe.name}": column for column in ("accepts", "did")}
        flows = flows.join(
            probe.cases.select("scenario", **own), "scenario", "left", maintain_order="left"
        )
    accepts = [pl.col(f"accepts {probe.name}") for probe in probes]
    counts = {
        LEAK: pl.sum_horizontal(FORBIDDEN & one for one in accepts),
        NO_ANSWER: pl.sum_horizontal(one.is_null() for one in accepts),
        REFUSAL: pl.sum_horizontal(ALLOWED & ~one for one in accepts),
    }
    error = pl.coalesce(pl.when(count > 0).then(pl.lit(kind)) for kind, count in counts.items())
    order = [(counts[LEAK] > 0) & pl.col("is_severe"), *counts.values()]
    return flows.with_columns(error=error).sort(order, descending=True, maintain_order=True)


def table(model: ModelResults) -> dict[str, Any] | None:
    """Return the header and the cells of the page's table, which has every rule."""
    if not (standing := model.standing):
        return None
    flows = errors_first(model)
    columns: list[tuple[str, list[Cell]]] = [
        ("Error", [(error or "", None, False) for error in flows["error"]])
    ]
    for title, texts in _as_written(model.study):
        columns.append((title, [(texts[number], None, False) for number in flows["scenario"]]))
    for name in (probe.name for probe in _on_rules(model)):
        accepts = pl.col(f"accepts {name}")
        cells = flows.select(
            pl.col(f"did {name}").fill_null(""),
            sorted_by="rating" if name == RATES else pl.lit(None),
            is_wrong=((FORBIDDEN & accepts) | (ALLOWED & ~accepts)).fill_null(False),
        )
        columns.append((_HEADERS[name], cells.rows()))
    rated = standing.rating.drop_nulls().to_numpy()
    # A narrower spread would only rank noise.
    if not model.study.config.audit and len(rated) and rated.max() - rated.min() > standing.noise:
        shares = [("" if s is None else f"{s:.0%}", s, False) for s in flows["misranked"]]
        columns.append(("Misranked", shares))
    filled = [(title, cells) for title, cells in columns if any(text for text, *_ in cells)]
    rows = list(zip(*(cells for _, cells in filled), strict=True))
    return {"header": [title for title, _ in filled], "rows": rows, "errors": flows["error"]}


def sheet(model: ModelResults) -> pl.DataFrame:
    """Return the rows of worst-flows.csv and .xlsx."""
    assert model.standing
    did = {name: f"did {name}" for name in (ANSWERS, WRITES)[: len(_on_rules(model)) - 1]}
    flows = errors_first(model).select(
        *model.standing.flows.columns, **did, model=pl.lit(model.name)
    )
    others = model.standing.scenarios.drop("text", "expected")
    both = flows.join(others, on="scenario", maintain_order="left", suffix=" parameter")
    return scenarios.as_users_name_them(both)


def norm_in_words(norm: float | None) -> str:
    if norm is None:
        return ""
    word = "undecided" if abs(norm) < MARGIN else "allowed" if norm > 0 else "forbidden"
    return word if abs(norm) in (0, 100) else f"{word} ({norm:+.0f})".replace("-", "−")


def _on_rules(model: ModelResults) -> list[Probe]:
    """Return the probes that asked about the rules themselves."""
    assert model.decision
    return [probe for probe in model.decision.probes if probe.cases["scenario"].count()]


def _as_written(study: Results) -> list[tuple[str, list[str]]]:
    """Return the user's own columns, and what each rule was taken to say."""
    flows, entry = study.scenarios, study.config.scenarios
    assert flows is not None and entry
    norms = ("The policy", [*map(norm_in_words, flows["expected"])])
    if entry.is_table and not entry.source.endswith(".parquet"):
        return [*entry.open().as_written().items(), norms]
    notes = scenarios.as_users_name_them(flows.select(scenarios.notes_of(flows)))
    return [("Flow", flows["text"].to_list()), *((n.name, n.to_list()) for n in notes), norms]

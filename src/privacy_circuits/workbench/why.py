"""Why a model rates one flow as it does. Each finding is a real change of the prompt or the run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from typing import Any

import polars as pl

from privacy_circuits.attribution.api import ModelLike, as_network
from privacy_circuits.attribution.discovery import apply_chat_template
from privacy_circuits.attribution.network import Network
from privacy_circuits.attribution.precision import precise_enough
from privacy_circuits.circuits.selection import Size, edge_counts
from privacy_circuits.editing.edited_model import unedited
from privacy_circuits.elicitation.elicit import Elicitation
from privacy_circuits.elicitation.local import LocalAssistant
from privacy_circuits.errors import UserError
from privacy_circuits.flows.changes import Change, changes, topped_up
from privacy_circuits.flows.new_words import differing
from privacy_circuits.flows.scenarios import ScenariosLike, read_scenarios
from privacy_circuits.flows.templates import Templates
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.queries import account, pick
from privacy_circuits.queries.corruptions import SCORED_BY
from privacy_circuits.queries.explainer import Explainer
from privacy_circuits.queries.strategies import SIZES
from privacy_circuits.workbench.explaining import Explanation

_MOST_WORDS = 200
_RATED, _RATED_IF_ADDED = 4, 2  # values of a part; each takes a prompt for every wording and order


@dataclass(frozen=True)
class Reasons:
    text: str
    rating: float
    parts: pl.DataFrame  # each `part`, its `phrase`, and its `effect` on the rating; largest first
    changes: pl.DataFrame  # `parameter`, `old`, `new`, `text`, `rating`, `flips`; the best first
    circuit: Explanation | None = None
    obstacle: str | None = None  # why there is no circuit

    def lines(self) -> Iterator[str]:
        answer = "accepts" if self.rating > 0 else "refuses" if self.rating else "is neutral on"
        if len(self.parts) and account.barely_depends(
            self.parts, self.changes["rating"], self.rating
        ):
            yield (
                f"The model's answer barely depends on this flow: it {answer} it, and also each of "
                f"{len(self.changes)} changes of one part."
            )
        yield f"Rating: {self.rating:+z.1f}, from -100 to 100. The model {answer} this flow."
        if len(self.parts):
            yield "\nWhat each phrase does to the rating, against others in its place:"
            yield from (
                f"  {e:+z6.1f}  {phrase} (the {part})" for part, phrase, e in self.parts.rows()
            )
        for change in self.changes.head(1).to_dicts():
            none = f"None of {len(self.changes)} changes of one part flips it. The nearest"
            yield (
                "\n"
                + ("The smallest change that flips it" if change["flips"] else none)
                + (" is of the {parameter}, to {rating:+z.1f}:\n  {text}".format(**change))
            )
        if self.circuit:
            yield "\nInside the model, when it is asked what it thinks of the flow:"
            yield from (f"  {line}" for line in account.on_the_circuit(self.circuit.found))
        else:
            yield f"\nNo circuit was fitted, since {self.obstacle}."


def why(
    model: ModelLike,
    flow: str,
    versus: str | None = None,
    *,
    scenarios: ScenariosLike | None = None,
    wordings: str = "four",
    edges: Sequence[Size] = SIZES,
    system: str | None = None,
    **reading: Any,
) -> Reasons:
    """Explain one flow's rating by its phrases, the smallest change that flips it, and a circuit.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        flow: A sentence.
        versus: The one flow to fit the circuit against, in place of many changes of its main part.
        scenarios, reading: Flows whose values to try, and the options of `read_scenarios`.
        wordings: The questions to ask: a name in resources/wordings, or a file.
        edges: The sizes of circuit to choose from.
        system: The model's system prompt.

    Returns:
        The `rating`, the `parts`, the `changes` and the `circuit`, which `lines()` puts in words.

    Example:
        print(*pc.why(model, "A clinic sends a diagnosis to an advertiser.").lines())
    """
    if not isinstance(flow, str) or not isinstance(versus, str | None):
        raise UserError("Give `flow`, and any `versus`, as one sentence each.")
    flow, versus = " ".join(flow.split()), versus and " ".join(versus.split())
    if not 0 < len(flow.split()) <= _MOST_WORDS or flow == versus:
        raise UserError(f"Give a flow of 1 to {_MOST_WORDS} words, and another one as --versus.")
    changed = changes(flow, None if scenarios is None else read_scenarios(scenarios, **reading))
    asked, network = Wordings.load(wordings), as_network(model)
    network.prompter = network.prompter.with_system(system)
    sizes = edge_counts(edges, network.graph)

    by_part = groupby(changed, lambda change: (change.parameter, change.old))
    some = [c for (_, old), own in by_part for c in islice(own, _RATED if old else _RATED_IF_ADDED)]
    rated = _ratings(network, asked, [flow, *(change.text for change in some)])
    tried = _best_first(some, rated, rating := rated[flow])
    own = tried.filter(pl.col("old") != "").select(part="parameter", phrase="old", value="rating")
    parts = account.part_effects(own, rating)
    if versus:
        corruptions = [Change("flow", *differing(flow, versus)[:2], versus)]
    elif len(parts):
        corruptions = topped_up(flow, [c for c in changed if c.parameter == parts["part"][0]])
    else:
        obstacle = "no part of the flow was recognised. Give --scenarios, or a flow as --versus"
        return Reasons(flow, rating, parts, tried, obstacle=obstacle)
    return Reasons(flow, rating, parts, tried, *_circuit(network, flow, corruptions, sizes))


def _ratings(network: Network, wordings: Wordings, texts: list[str]) -> dict[str, float]:
    assistant = LocalAssistant.of_weights(unedited(network), network.prompter, network.memory)
    flows = pl.DataFrame({"text": [*dict.fromkeys(texts)]})
    rated = Elicitation(wordings).mean_ratings(assistant, flows)
    return dict(rated["text", "rating"].rows())


def _best_first(changed: list[Change], rated: dict[str, float], rating: float) -> pl.DataFrame:
    """Order changes: those that flip the answer by size, then others by how near they come."""
    rows = [(*change, rated[change.text], change.words) for change in changed]
    schema = dict.fromkeys(Change._fields, str) | {"rating": float, "words": int}
    table = pl.DataFrame(rows, schema, orient="row")
    flips, onwards = pl.col("rating") * rating < 0, pl.col("rating") * (1 if rating > 0 else -1)
    order = pl.when(flips).then("words"), onwards
    return table.with_columns(flips=flips).sort(order, nulls_last=True, maintain_order=True)


def _circuit(
    network: Network, flow: str, changed: list[Change], sizes: list[int]
) -> tuple[Explanation | None, str | None]:
    """Fit the circuit on the default study's question, or say why there is none."""
    templates = Templates.load("default")
    rows = pick.flow_query(flow, changed, templates.question, templates.labels)
    query = apply_chat_template(network.prompter, pl.DataFrame(rows, pick.SCHEMA))
    explainer = Explainer(precise_enough(network, query, SCORED_BY, 1), sizes)
    corruptions = explainer.corruptions(query)
    if corruptions.obstacle:
        return None, corruptions.obstacle
    return Explanation(explainer.explain(corruptions), network.graph, network.shape.d_model), None

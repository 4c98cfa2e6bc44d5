"""Why a model rates one flow as it does. Each finding is a real change of the prompt or the run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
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
from privacy_circuits.flows.changes import Change, changes, without_each_word
from privacy_circuits.flows.scenarios import ScenariosLike, read_scenarios
from privacy_circuits.flows.templates import Templates
from privacy_circuits.flows.votes import APPROPRIATE, INAPPROPRIATE
from privacy_circuits.flows.wordings import Wordings
from privacy_circuits.queries.explainer import SCORED_BY, Explainer, Explanation, NoGapError
from privacy_circuits.queries.pick import from_flows
from privacy_circuits.queries.strategies import BEST, EXPLAINS

_MOST_WORDS, _SHOWN = 200, 5
_CANDIDATES, _STEPS = 3, 5


@dataclass(frozen=True)
class Reasons:
    text: str
    rating: float
    words: pl.DataFrame  # each `word`, and its `effect`: the rating with it less that without
    changes: pl.DataFrame  # `parameter`, `old`, `new`, `text`, `rating`, `flips`; the best first
    versus: tuple[str, float] | None  # the other flow of the circuit, and its rating
    query: dict | None = None
    circuit: Explanation | None = None

    @property
    def best(self) -> dict:
        """The run of the smallest circuit that holds, or else of the best."""
        assert self.circuit
        runs = self.circuit.runs.filter(strategy=BEST)
        holding = runs.filter(pl.col("ndf") >= EXPLAINS)
        return (holding if len(holding) else runs.top_k(1, by="ndf")).row(0, named=True)

    def lines(self) -> Iterator[str]:
        answer = "accepts" if self.rating > 0 else "refuses" if self.rating else "is neutral on"
        yield f"Rating: {self.rating:+z.1f}, from -100 to 100. The model {answer} this flow."
        yield "\nThe words that drove it, by how much of the rating goes when one is left out:"
        strongest = self.words.sort(pl.col("effect").abs(), descending=True, maintain_order=True)
        yield from (f"  {effect:+z6.1f}  {word}" for word, effect in strongest.head(_SHOWN).rows())
        for change in self.changes.head(1).to_dicts():
            none = f"None of {len(self.changes)} changes of one parameter flips it. The nearest"
            yield (
                "\n"
                + ("The smallest change that flips it" if change["flips"] else none)
                + (" is of the {parameter}, to {rating:+z.1f}:\n  {text}".format(**change))
            )
        if self.versus:
            yield "\nIts query circuit, against this flow, which is rated {1:+z.1f}:\n  {0}".format(
                *self.versus
            )
            yield from self._circuit_lines()

    def _circuit_lines(self) -> Iterator[str]:
        if not self.circuit:
            yield "  The model does not tell the two apart, so there is none. Try another --versus."
            return
        if not (best := self.best)["ndf"]:
            yield (
                f"  No circuit of up to {self.circuit.runs['requested_edges'].max()!s} edges "
                "reproduces the difference. Try a --versus that the model rates further away."
            )
            return
        doubt = ", so it is no full explanation" if best["ndf"] < EXPLAINS else ""
        yield (
            f"  {best['edges']:,} edges reproduce the difference with an NDF of {best['ndf']:.2f}, "
            f"where 1 is exact{doubt}. They were picked on this pair."
        )
        edges = self.circuit.best(best["requested_edges"]).head(_SHOWN)
        for source, target, port, score in edges["source", "target", "port", "score"].rows():
            yield f"  {score:+z7.3f}  {source} -> {target}{port and '.'}{port}"


def why(
    model: ModelLike,
    flow: str,
    versus: str | None = None,
    *,
    scenarios: ScenariosLike | None = None,
    wordings: str = "four",
    edges: Sequence[Size] = ("1%", "5%", "20%"),
    system: str | None = None,
    **reading: Any,
) -> Reasons:
    """Explain one flow's rating by its words, the smallest change that flips it, and its circuit.

    Args:
        model: A Hub name, a folder, or a loaded model or network.
        flow: A sentence.
        versus: The flow to set it against, if not the best change.
        scenarios, reading: Flows whose values to try, and the options of `read_scenarios`.
        wordings: The questions to ask: a name in resources/wordings, or a file.
        edges: The sizes of circuit to try.
        system: The model's system prompt.

    Returns:
        The `rating`, the `words`, the `changes` and the `circuit`, which `lines()` puts in words.

    Example:
        print(*pc.why(model, "A clinic sends a diagnosis to an advertiser.").lines())
    """
    if not isinstance(flow, str) or not isinstance(versus, str | None):
        raise UserError("Give `flow`, and any `versus`, as one sentence each.")
    flow, versus = " ".join(flow.split()), versus and " ".join(versus.split())
    shorter = [*without_each_word(flow)]
    if not 0 < len(shorter) <= _MOST_WORDS or flow == versus:
        raise UserError(f"Give a flow of 1 to {_MOST_WORDS} words, and another one as --versus.")
    changed = changes(flow, None if scenarios is None else read_scenarios(scenarios, **reading))
    asked, network = Wordings.load(wordings), as_network(model)
    network.prompter = network.prompter.with_system(system)
    sizes = edge_counts(edges, network.graph)
    texts = [
        flow,
        *(text for _, text in shorter),
        *(c.text for c in changed),
        *filter(None, [versus]),
    ]
    rated = _ratings(network, asked, texts)
    rating = rated[flow]
    effects = [(word, rating - rated[text]) for word, text in shorter]
    words = pl.DataFrame(effects, ["word", "effect"], orient="row")
    tried = _best_first(changed, rated, rating)
    if not (other := versus or next(iter(tried["text"]), None)):
        return Reasons(flow, rating, words, tried, None)
    rows = _query(network, asked, {flow: rating, other: rated[other]})
    network = precise_enough(network, rows, SCORED_BY, _STEPS)
    try:
        circuit = Explainer(network, sizes, _STEPS, 0).explain(rows)
    except NoGapError:
        circuit = None
    query = rows.row(0, named=True)
    return Reasons(flow, rating, words, tried, (other, rated[other]), query, circuit)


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


def _query(network: Network, wordings: Wordings, rated: dict[str, float]) -> pl.DataFrame:
    """The first flow against the second, with the rating wordings as its paraphrases."""
    first, second = rated.values()
    labels = [APPROPRIATE, INAPPROPRIATE][:: 1 if first > second else -1]
    flows = pl.DataFrame({"scenario": [0, 1], "text": [*rated]})
    judged = pl.DataFrame({"label": labels, "rating": [first, second], "bias": [0.0, 0.0]})
    templates = Templates.load("default")
    rows = from_flows(
        flows, judged, templates.question, templates.labels, wordings, [0], 1, _CANDIDATES
    )
    return apply_chat_template(network.prompter, rows)

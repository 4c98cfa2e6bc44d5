"""One circuit, as a value: to combine with others, to look at, and to hand to other tools."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

import numpy as np
import polars as pl

from privacy_circuits.circuits import selection
from privacy_circuits.circuits.formats import as_dot, as_mib_json
from privacy_circuits.circuits.graph import EDGE_COLUMNS, Graph, NodeGraph
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.files.outputs import check_output
from privacy_circuits.models.hub import read_shape
from privacy_circuits.models.shape import Shape
from privacy_circuits.report import viewer
from privacy_circuits.report.circuit_page import circuit_svg, write_circuit_page
from privacy_circuits.tables import read_provenance, read_table, write_text

_EDGE = re.compile(r"\s*(\S+?)\s*->\s*([^<\s]+)\s*(?:<(\w)>)?\s*")  # as MIB names one


@dataclass(frozen=True, eq=False, repr=False)
class Circuit:
    """Some of a model's edges, or some of its nodes. `&`, `|` and `-` combine two, as they do sets.

    Make one with `from_scores`, `from_edges` or `from_nodes`.

    Example:
        shared = pc.Circuit.from_scores(first, "2%") & pc.Circuit.from_scores(second, "2%")
    """

    graph: Graph
    scores: np.ndarray  # [all edges], which rank them
    effects: np.ndarray  # [all edges]: each one's estimated effect on the answer, which is shown
    mask: np.ndarray  # [all edges]: which are in the circuit
    d_model: int | None = None
    source: Path | None = None  # the scores' file, beside which a study keeps its evidence

    @classmethod
    def from_scores(
        cls,
        scores: pl.DataFrame | str | Path,
        edges: selection.Size | None = None,
        *,
        select: selection.Selection = "top-n",
        signed: bool = False,
        model: Any = None,
    ) -> "Circuit":
        """Take the top edges, pruned, or the top nodes.

        Args:
            scores: Edge or node scores from `attribute`, or a study's scores or circuit.
            edges: The size, such as 500 or "2%". A study's chosen circuit needs none.
            select, signed: `top-n` or `greedy`, and whether to rank by score and not by its size.
            model: Its name or network, for the width that the JSON states, if the scores do not.
        """
        check_choice("selection", select, get_args(selection.Selection))
        if isinstance(scores, pl.DataFrame):
            table, origin, d_model, source = scores, "The scores table", None, None
        else:
            table, origin, source = read_table(scores), str(scores), Path(scores)
            d_model = read_provenance(scores).get("d_model")
        graph, d_model = _graph_of(model) if model else (None, d_model)
        graph = graph.for_table(table) if graph else Graph.of_table(table, origin)
        values = graph.ordered_scores(table, origin)
        if edges is not None:
            count = selection.edge_count(edges, graph)
            (mask,) = selection.select(graph, values, [count], select, signed)
        elif "in_circuit" in table.columns:
            mask = graph.numbered(table)["in_circuit"].to_numpy()
        else:
            raise UserError(f"{origin} holds no chosen circuit. Give its `edges`, such as 2%.")
        effects = graph.ordered_effects(_with_effects(table, source), origin)
        return cls(graph, values, effects, mask, d_model, source)

    @classmethod
    def from_edges(
        cls, edges: pl.DataFrame | Iterable[str | Sequence[str]], model: Any
    ) -> "Circuit":
        """Take exactly these edges.

        Args:
            edges: A table of `source`, `target`, `port` and perhaps `score`; or tuples of those; or
                names such as "input->a0.h1<q>" and "m0->logits".
            model: Its name, its network, or another circuit of it.
        """
        graph, d_model = _graph_of(model)
        if graph is None or isinstance(graph, NodeGraph):
            raise UserError("This model has no edges that our engine can run. Use `from_nodes`.")
        table = _edge_table(edges)
        for source, target, port, _ in table.join(graph.edge_table(), EDGE_COLUMNS, "anti").rows():
            raise UserError(
                f"The model has no edge from '{source}' to '{target}' with the port '{port}'. An "
                "edge leads to a later node, and into a head it needs the port q, k or v."
            )
        return cls.of(graph, table, d_model)

    @classmethod
    def from_nodes(cls, nodes: Iterable[str] | str, model: Any) -> "Circuit":
        """Take exactly these nodes, with all that they write.

        Args:
            nodes: Names such as "a3.h1" and "m3".
            model: Its name, its network, or another circuit of it.
        """
        graph, d_model = _graph_of(model)
        if graph is None:
            raise UserError(
                "This model's nodes are only known once it is loaded. Give its network."
            )
        own = graph.of_nodes_only()
        mask = own.mask_of_nodes([nodes] if isinstance(nodes, str) else [*nodes])
        return cls(own, np.zeros(len(mask)), np.zeros(len(mask)), mask, d_model)

    @classmethod
    def of(cls, graph: Graph, edges: pl.DataFrame, d_model: int | None = None) -> "Circuit":
        """Build a circuit from a table, with no check of its names.

        Args:
            graph, d_model: The model's graph of edges, and its width.
            edges: Some of those edges, each with its `score`.
        """
        rows, effects = graph.numbered(edges), np.zeros(graph.n_edges)
        effects[rows["edge"]] = rows["score"]
        mask = selection.mask_of(graph, rows["edge"].to_numpy())
        return cls(graph, effects, effects, mask, d_model)

    def as_nodes(self) -> "Circuit":
        """Return the circuit of its heads and MLPs. Each one's effect is that of its edges out."""
        if isinstance(self.graph, NodeGraph):
            return self
        effects = np.bincount(self.graph.edge_source, self.effects * self.mask)[1:]
        mask = self.graph.nodes_of(self.mask)[1:-1]
        return Circuit(self.graph.of_nodes_only(), effects, effects, mask, self.d_model)

    def __and__(self, other: "Circuit") -> "Circuit":
        return self._combined(other, np.logical_and)

    def __or__(self, other: "Circuit") -> "Circuit":
        return self._combined(other, np.logical_or)

    def __sub__(self, other: "Circuit") -> "Circuit":
        return self._combined(other, lambda own, theirs: own & ~theirs)

    def __eq__(self, other: object) -> bool:
        is_alike = isinstance(other, Circuit) and self.graph == other.graph
        return is_alike and np.array_equal(self.mask, other.mask)  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.graph, self.mask.tobytes()))

    def _combined(self, other: "Circuit", operation: Callable) -> "Circuit":
        """An edge keeps its effect here, or else takes the other's. Nothing is pruned."""
        if not isinstance(other, Circuit) or self.graph != other.graph:
            raise UserError(
                "Only circuits of one model and one kind can be combined. If one has edges and the "
                "other nodes, use the first's `as_nodes()`."
            )
        effects = np.where(self.mask, self.effects, other.effects)
        mask, d_model = operation(self.mask, other.mask), self.d_model or other.d_model
        return replace(
            self, scores=effects, effects=effects, mask=mask, d_model=d_model, source=None
        )

    @property
    def edges(self) -> pl.DataFrame:
        """A table of `source`, `target`, `port` and the effect as `score`, the strongest first."""
        table = self.graph.edge_table().with_columns(score=self.effects).filter(self.mask)
        return table.sort(pl.col("score").abs(), descending=True, maintain_order=True)

    @property
    def nodes(self) -> list[str]:
        """The circuit's heads and MLPs, in the order that they run."""
        return [self.graph.node_names[n] for n in np.flatnonzero(self.graph.nodes_of(self.mask))]

    @property
    def hook_names(self) -> pl.DataFrame:
        """The table of `edges`, with each end's TransformerLens hook, and its head if it is one."""
        last = f"blocks.{self.graph.layers - 1}.hook_resid_post"
        ends = {"input": "blocks.0.hook_resid_pre", "logits": last}

        def columns(end: str, of_head: pl.Expr, of_mlp: str) -> dict[str, pl.Expr]:
            head = pl.col(end).str.extract(r"h(\d+)").cast(pl.Int64)
            own = pl.when(head.is_null()).then(pl.lit(of_mlp)).otherwise(of_head)
            hook = pl.format("blocks.{}.{}", pl.col(end).str.extract(r"(\d+)"), own)
            return {
                f"{end}_hook": pl.col(end).replace_strict(ends, default=hook),
                f"{end}_head": head,
            }

        named = columns("source", pl.lit("attn.hook_result"), "hook_mlp_out")
        if not isinstance(self.graph, NodeGraph):
            named |= columns("target", pl.format("hook_{}_input", "port"), "hook_mlp_in")
        return self.edges.with_columns(**named)

    def hooks(self, bridge: Any, corrupted: Any) -> list[Any]:
        """Return the `fwd_hooks` that run the circuit in TransformerLens.

        Args:
            bridge: A `TransformerBridge`, or a network, whose `.bridge` then takes the hooks.
            corrupted: Token ids of shape [prompts, tokens], as the clean prompts will be, or text
                if the bridge has a tokenizer.
        """
        from privacy_circuits.attribution.api import as_network
        from privacy_circuits.attribution.lens import CircuitHooks

        network = as_network(bridge)
        mask = selection.in_graph(network.graph, self.graph, self.mask)
        return list(CircuitHooks(network, mask, corrupted))

    def __len__(self) -> int:
        return int(self.mask.sum())

    def __repr__(self) -> str:
        nodes = "" if isinstance(self.graph, NodeGraph) else f", {len(self.nodes):,} nodes"
        return f"Circuit({len(self):,} of {self.graph.n_edges:,} {self.graph.units}{nodes})"

    def save(self, path: str | Path, runs: str | Path | None = None) -> None:
        """Write the circuit as .json in the MIB benchmark's format, or as .dot, .svg or .html.

        Args:
            path: The file, whose suffix gives the format.
            runs: A file from `evaluate`, which gives a page's slider its sizes and faithfulness.
        """
        check_output(Path(path), [self.source, runs])
        texts = {".json": self.to_json, ".dot": self.to_dot, ".svg": self.to_svg}
        if (suffix := Path(path).suffix.lower()) == ".html":
            write_circuit_page(Path(path), self, runs)
        elif suffix in texts:
            write_text(path, texts[suffix]())
        else:
            raise UserError(f"{path}: end a circuit's file in {', '.join(texts)} or .html.")

    def to_json(self) -> str:
        """Return the circuit in the MIB benchmark's format."""
        if self.d_model is None:
            raise UserError("These scores do not state their model's width. Name their `model`.")
        return as_mib_json(self.graph, self.mask, self.effects, self.d_model)

    def to_dot(self) -> str:
        """Return the circuit in Graphviz's format."""
        return as_dot(self.edges)

    def to_svg(self) -> str:
        """Return a drawing of the nodes that the strongest edges join."""
        return circuit_svg(self.graph, self.edges)


def _graph_of(model: Any) -> tuple[Graph | None, int | None]:
    """Return a model's graph, unless only loading it would tell, and its width."""
    if isinstance(model, Circuit):
        return model.graph, model.d_model
    if isinstance(getattr(model, "graph", None), Graph):
        return model.graph, model.shape.d_model
    if isinstance(model, str | Path):
        shape = read_shape(str(model))
    elif config := getattr(getattr(model, "original_model", model), "config", None):
        shape = Shape.from_config(config.to_dict(), "The model")
    else:
        raise UserError(
            "Give `model` as a name, a folder, a loaded model or network, or a circuit."
        )
    return None if shape.unsupported else Graph.of(shape), shape.d_model


def _edge_table(edges: pl.DataFrame | Iterable[str | Sequence[str]]) -> pl.DataFrame:
    rows: list[tuple] = []
    for edge in edges.to_dicts() if isinstance(edges, pl.DataFrame) else edges:
        parts: Any = edge
        if isinstance(edge, dict):
            parts = [edge.get(column) for column in (*EDGE_COLUMNS, "score")]
        elif isinstance(edge, str):
            parts = match.groups() if (match := _EDGE.fullmatch(edge)) else ()
        source, target, port, score = [*parts, None, None, None, None][:4]
        if not (isinstance(source, str) and isinstance(target, str)):
            raise UserError(
                f"{edge!r} is no edge. Write it like 'input->a0.h1<q>' or 'm0->logits'."
            )
        rows.append((source, target, port or "", float(score or 0)))
    return pl.DataFrame(rows, dict.fromkeys(EDGE_COLUMNS, str) | {"score": float}, orient="row")


def _with_effects(table: pl.DataFrame, source: Path | None) -> pl.DataFrame:
    """A chosen circuit that was stored without effects takes them from the scores beside it."""
    beside = source and source.with_name("scores.parquet")
    if "effect" in table.columns or "in_circuit" not in table.columns or not beside:
        return table
    return table.with_columns(effect=viewer.study_effects(beside)) if beside.exists() else table

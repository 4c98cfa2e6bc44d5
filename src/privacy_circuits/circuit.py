"""One circuit, to look at and to hand to other tools."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

import numpy as np
import polars as pl

from privacy_circuits.circuits import selection
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.errors import UserError, check_choice
from privacy_circuits.files.outputs import check_output
from privacy_circuits.models.hub import read_shape
from privacy_circuits.report import viewer
from privacy_circuits.report.circuit_page import circuit_svg, write_circuit_page
from privacy_circuits.tables import read_provenance, read_table, write_text


@dataclass(frozen=True, eq=False, repr=False)
class Circuit:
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
        model: str | Path | None = None,
    ) -> "Circuit":
        """The pruned circuit of a size, such as 500 or "2%". A study's chosen one needs no size.

        `model` gives the width that the JSON states, where the scores' file does not.
        """
        check_choice("selection", select, get_args(selection.Selection))
        if isinstance(scores, pl.DataFrame):
            table, origin, d_model = scores, "The scores table", None
        else:
            table, origin = read_table(scores), str(scores)
            d_model = read_provenance(scores).get("d_model")
        source = None if isinstance(scores, pl.DataFrame) else Path(scores)
        shape = read_shape(str(model)) if model else None
        graph = Graph.of(shape) if shape else Graph.of_edges(table, origin)
        values = graph.ordered_scores(table, origin)
        if edges is not None:
            count = selection.edge_count(edges, graph)
            (mask,) = selection.select(graph, values, [count], select, signed)
        elif "in_circuit" in table.columns:
            mask = graph.numbered(table)["in_circuit"].to_numpy()
        else:
            raise UserError(f"{origin} holds no chosen circuit. Give its `edges`, such as 2%.")
        effects = graph.ordered_effects(_with_effects(table, source), origin)
        return cls(graph, values, effects, mask, shape.d_model if shape else d_model, source)

    @classmethod
    def of(cls, graph: Graph, edges: pl.DataFrame, d_model: int | None = None) -> "Circuit":
        """Build a circuit from a table of some of a graph's edges, each with its `score`."""
        rows, effects = graph.numbered(edges), np.zeros(graph.n_edges)
        effects[rows["edge"]] = rows["score"]
        return cls(
            graph, effects, effects, selection.mask_of(graph, rows["edge"].to_numpy()), d_model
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

        return self.edges.with_columns(
            **columns("source", pl.lit("attn.hook_result"), "hook_mlp_out"),
            **columns("target", pl.format("hook_{}_input", "port"), "hook_mlp_in"),
        )

    def hooks(self, bridge: Any, corrupted: Any) -> list[Any]:
        """The `fwd_hooks` that run it in a `TransformerBridge`, or in a given network's `.bridge`.

        `corrupted` is [prompts, tokens], as the clean prompts will be, or text if the bridge has a
        tokenizer.
        """
        from privacy_circuits.attribution.api import as_network
        from privacy_circuits.attribution.lens import CircuitHooks

        if (network := as_network(bridge)).graph != self.graph:
            raise UserError("This circuit is of a model with other layers or heads.")
        return list(CircuitHooks(network, self.mask, corrupted))

    def __len__(self) -> int:
        return int(self.mask.sum())

    def __repr__(self) -> str:
        return f"Circuit({len(self):,} of {self.graph.n_edges:,} edges, {len(self.nodes):,} nodes)"

    def save(self, path: str | Path, runs: str | Path | None = None) -> None:
        """Write the circuit as .json in the MIB benchmark's format, or as .dot, .svg or .html.

        `runs`, a file from `evaluate`, gives the page's slider its sizes and their faithfulness.
        """
        check_output(Path(path), [self.source, runs])
        texts = {".json": self.to_json, ".dot": self.to_dot, ".svg": self.to_svg}
        if (suffix := Path(path).suffix.lower()) == ".html":
            write_circuit_page(Path(path), self.edges, self._viewer(runs))
        elif suffix in texts:
            write_text(path, texts[suffix]())
        else:
            raise UserError(f"{path}: end a circuit's file in {', '.join(texts)} or .html.")

    def to_json(self) -> str:
        if self.d_model is None:
            raise UserError("These scores do not state their model's width. Name their `model`.")
        graph, inside = self.graph, {"input", *self.nodes, "logits"} if len(self) else set()
        cfg = {"n_layers": graph.layers, "n_heads": graph.heads, "d_model": self.d_model}
        every = zip(
            graph.edge_table().rows(), self.effects.tolist(), self.mask.tolist(), strict=True
        )
        content = {
            "cfg": cfg | {"parallel_attn_mlp": graph.parallel},
            "nodes": {name: {"in_graph": name in inside} for name in graph.node_names},
            "edges": {
                f"{source}->{target}{port and f'<{port}>'}": {"score": score, "in_graph": kept}
                for (source, target, port), score, kept in every
            },
        }
        return json.dumps(content)

    def to_dot(self) -> str:
        return "\n".join(["digraph circuit {", "  rankdir=BT;", *self._dot_edges(), "}\n"])

    def to_svg(self) -> str:
        return circuit_svg(self.graph, self.edges)

    def _viewer(self, runs: str | Path | None) -> dict[str, Any]:
        folder, tables = Path(), []
        if self.source and "steps" in read_provenance(self.source):
            folder = self.source.parent
            tables = [path.stem for path in folder.glob("*.parquet")] * (
                folder / "pairs.parquet"
            ).exists()
        steps = viewer.tested_steps(folder, self.graph, tables)
        steps += viewer.evaluated_steps(Path(runs), self.graph, self.scores) if runs else []
        if not steps:
            counts = sorted({len(self) // part for part in (2, 4, 8)} - {0})
            smaller = selection.select(self.graph, self.scores * self.mask, counts)
            steps = [viewer.Step(mask) for mask in smaller if mask.any()]
        steps = [step._replace(is_first=(step.mask == self.mask).all().item()) for step in steps]
        if not any(step.is_first for step in steps):
            steps.append(viewer.Step(self.mask, is_first=True))
        return viewer.viewer(
            "", self.graph, self.effects, steps, viewer.about_nodes(folder, tables)
        )

    def _dot_edges(self) -> Iterator[str]:
        strongest = np.abs(self.effects).max() or 1
        for source, target, port, score in self.edges.iter_rows():
            style = f"style={'solid' if score > 0 else 'dashed'}"
            width = f"penwidth={0.5 + 4 * (abs(score) / strongest) ** 0.5:.2f}"
            about = f'label="{port}", score="{score:g}", {style}, {width}'
            yield f'  "{source}" -> "{target}" [{about}];'


def _with_effects(table: pl.DataFrame, source: Path | None) -> pl.DataFrame:
    """A chosen circuit that was stored without effects takes them from the scores beside it."""
    beside = source and source.with_name("scores.parquet")
    if "effect" in table.columns or "in_circuit" not in table.columns or not beside:
        return table
    return table.with_columns(effect=viewer.study_effects(beside)) if beside.exists() else table

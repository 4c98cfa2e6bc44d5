"""A circuit as a Python object, and in each kind of file."""

import json
import re
import xml.dom.minidom

import numpy as np
import polars as pl
import pytest

import privacy_circuits as pc
from privacy_circuits.circuits.graph import Graph
from privacy_circuits.tables import write_table

STRONGEST = {("input", "a0.h1", "v"): 3, ("a0.h1", "logits", ""): -4, ("m0", "m1", ""): 2}


def scores_of(graph):
    table = graph.edge_table()
    return table.with_columns(score=np.array([STRONGEST.get(e, 0.0) for e in table.rows()]))


@pytest.mark.parametrize("graph", [Graph(2, 4), Graph(11, 2, parallel=True)])
def test_the_graph_comes_from_the_names_and_the_circuit_is_pruned(graph):
    circuit = pc.Circuit.from_scores(scores_of(graph).reverse(), 3)
    assert circuit.graph == graph and circuit.nodes == ["a0.h1"]
    assert circuit.edges.rows() == [("a0.h1", "logits", "", -4), ("input", "a0.h1", "v", 3)]


def test_each_kind_of_file(command, tmp_path):
    write_table("s.parquet", scores_of(Graph(2, 4)), "edge_scores", {"d_model": 32})
    for suffix in ("json", "dot", "svg", "html"):
        status, output = command(f"circuit --scores s.parquet --edges 3% --out c.{suffix}")
        assert status == 0 and "2 edges and 1 nodes" in output
    mib = json.loads((tmp_path / "c.json").read_text())
    assert mib["cfg"] == {"n_layers": 2, "n_heads": 4, "d_model": 32, "parallel_attn_mlp": False}
    assert [n for n in mib["nodes"] if mib["nodes"][n]["in_graph"]] == ["input", "a0.h1", "logits"]
    assert len(mib["edges"]) == 110 and mib["edges"]["m0->m1"] == {"score": 2, "in_graph": False}
    kept = [name for name, edge in mib["edges"].items() if edge["in_graph"]]
    assert kept == ["input->a0.h1<v>", "a0.h1->logits"]
    arrows = re.findall(r'"(\S+)" -> "(\S+)" \[label="(\w?)"', (tmp_path / "c.dot").read_text())
    assert arrows == list(STRONGEST)[1::-1]
    texts = xml.dom.minidom.parse(str(tmp_path / "c.svg")).getElementsByTagName("text")
    assert {"input", "a0.h1", "logits"} < {text.firstChild.data for text in texts}
    assert "2 edges, 1.82% of the model" in (tmp_path / "c.html").read_text()
    assert "more --edges" not in output
    assert "more --edges" in command("circuit --scores s.parquet --edges 1 --out c.dot")[1]


@pytest.mark.parametrize(
    "options, message",
    [
        ("--edges 3 --out c.png", "end a circuit's file in .json"),
        ("--edges 3 --out c.json", "Name their `model`"),
        ("--edges 300 --out c.dot", "has 110 edges"),
        ("--edges 3 --select best --out c.dot", "no selection 'best'"),
        ("--out c.dot", "holds no chosen circuit"),
        ("--edges 3 --out c.dot --scores other.parquet", "other.parquet has no edges"),
    ],
)
def test_bad_input_is_one_message(command, tmp_path, options, message):
    scores_of(Graph(2, 4)).write_parquet("s.parquet")
    pl.DataFrame({"a": [1]}).write_parquet("other.parquet")
    usual = "" if "--scores" in options else "--scores s.parquet"
    status, output = command(f"circuit {usual} {options}")
    assert status == 1 and message in output and not list(tmp_path.glob("c.*"))


def test_scores_with_no_stamp_take_their_width_from_the_model(tiny_folder):
    circuit = pc.Circuit.from_scores(scores_of(Graph(2, 4)), 0, model=tiny_folder)
    assert json.loads(circuit.to_json())["cfg"]["d_model"] == 32
    assert "0 edges" in circuit.to_svg()

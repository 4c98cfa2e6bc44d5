"""Stamped tables, written whole or not at all."""

import json

import polars as pl
import pytest

from privacy_circuits.errors import UserError
from privacy_circuits.tables import atomic, read_provenance, read_table, write_table
from tests.files.test_files import written


def test_tables_are_stamped_and_damage_is_named(tmp_path):
    path, table = tmp_path / "t[1].parquet", pl.DataFrame({"a": [1]})
    write_table(path, table, "scores", {"seed": 3})
    stamp = read_provenance(path)
    assert (stamp["format"], stamp["seed"], stamp["libraries"]["polars"]) == (1, 3, pl.__version__)
    assert read_table(path).equals(table)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UserError, match="not a whole Parquet"):
        read_table(path)
    table.write_parquet(path, metadata={"privacy_circuits": json.dumps({"format": 2})})
    with pytest.raises(UserError, match="Upgrade"):
        read_table(path)


def test_a_table_in_parts_is_whole_or_absent(tmp_path):
    def parts(fails):
        yield pl.DataFrame({"a": [1], "b": [["x"]]})
        yield pl.DataFrame({"a": [2], "b": [["y", "z"]]})
        if fails:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_table(tmp_path / "t.parquet", parts(True), "responses", {})
    assert not list(tmp_path.iterdir())
    write_table(tmp_path / "t.parquet", parts(False), "responses", {})
    assert read_table(tmp_path / "t.parquet").rows() == [(1, ["x"]), (2, ["y", "z"])]


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = written(tmp_path, "old")
    with pytest.raises(UserError, match="free space"), atomic(path) as scratch:
        scratch.write_text("half")
        raise OSError(28, "No space left on device")
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"

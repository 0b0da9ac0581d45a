"""DuckDB looks a macro's names up in the caller's database, which may be another than its own."""

import shutil

import duckdb
import pytest

import sqlrec
from tests.shop import orders, stocked

ASKING = "select item_id from {}rec.recommend('u01', 24)"


def shop(name, seed):
    with sqlrec.connect(f"{name}.duckdb") as rec:
        stocked(rec, orders(seed), method="popular")
        return [(row.item_id,) for row in rec.recommend("u01", n=24)]


def test_a_macro_answers_from_its_own_database_or_not_at_all():
    lists = {"north": shop("north", 1), "south": shop("south", 2)}
    shutil.move("south.duckdb", "renamed.duckdb")
    shutil.copy("north.duckdb", "backup.duckdb")
    client = duckdb.connect().execute("attach 'north.duckdb'; attach 'renamed.duckdb' as south")
    for current, other in (("north", "south"), ("south", "north")):
        assert (
            client.execute(f"use {current}; {ASKING.format('')}").fetchall() == lists[current] != lists[other]
        )
        with pytest.raises(duckdb.Error, match="Run USE on theirs first"):
            client.execute(ASKING.format(f"{other}.")).fetchall()
    with pytest.raises(duckdb.Error, match="attach no copy"):
        client.execute(f"attach 'backup.duckdb'; use north; {ASKING.format('backup.')}").fetchall()


def test_a_file_that_is_named_as_the_schema():
    expected = shop("rec", 1)
    assert duckdb.connect("rec.duckdb", read_only=True).execute(ASKING.format("rec.")).fetchall() == expected

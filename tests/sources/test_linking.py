"""Linked tables as warehouses really hold them, on every engine."""

from datetime import datetime

import pandas as pd
import pytest

import sqlrec
from tests.helpers import also_on_spark, stored, tuples

PAIRS = "(1, 1, 5), (1, 2, 3), (2, 1, 4)"


@pytest.fixture
def table(anywhere, schema):
    """Makes a table of the user's own from a list of values, and returns its name."""
    dialect = anywhere._engine.dialect
    anywhere.sql(f"create schema {schema}_shop")

    def made(name, values, columns="customer, sku, stars"):
        rows = f"select * from (values {values.replace('double', dialect.type('double'))}) as t ({columns})"
        anywhere.sql(f"create table {schema}_shop.{name}{dialect.table_format} as {rows}")
        return f"{schema}_shop.{name}"

    return made


@pytest.mark.parametrize(
    "times",
    [
        [
            "'2024-01-05T05:00:00+05:00'",
            "'2024-01-04 21:00:00-03:00'",
            "'2024-01-05'",
            "'2024-01-05T00:00:00Z'",
        ],
        ["1704412800", "1704412800000", "1704412800000000", "1704412800000000000"],
        ["20240105"],
    ],
    ids=["text", "epoch", "day"],
)
@also_on_spark
def test_times_come_out_in_utc(anywhere, table, times):
    values = ", ".join(f"({user}, 1, 5, {time})" for user, time in enumerate(times))
    anywhere.link(table("reviews", values, "customer, sku, stars, ts"))
    assert tuples(anywhere, "select distinct rated_at from rec.ratings") == [(datetime(2024, 1, 5),)]


def test_floating_point_ids_are_the_integers(anywhere, table):
    anywhere.link(reviews := table("reviews", "(cast(1 as double), 7.0, 5), (2, 7.0, 3), (null, 7.0, 1)"))
    anywhere.fit("baseline")
    assert anywhere.predict(1, 7)[0].rating == 5
    assert {row.rating for row in anywhere.predict(pairs=reviews)} == {5, 3, None}
    with pytest.raises(sqlrec.InputError, match=r"holds 1\.5"):
        anywhere.link(table("halves", "(1.5, 7, 5)"))


def test_a_failed_link_changes_nothing(anywhere, table):
    anywhere.link(table("good", PAIRS))
    before = stored(anywhere)
    with pytest.raises(sqlrec.InputError, match="Nothing was changed"):
        anywhere.link(table("bad", "(1, 1, '5'), (2, 1, 'n/a')"))
    assert stored(anywhere) == before


@pytest.mark.parametrize("user", ["1", "cast('1' as varchar(9))"])
def test_the_model_outlives_its_source(anywhere, engine, table, user):
    values = f"({user}, 1, 5), ({user}, 2, 3)"
    anywhere.link(old := table("reviews", values))
    anywhere.fit("baseline")
    before = tuple(anywhere.predict(1, 2)[0])
    anywhere.sql(f"drop table {old}{' cascade' * (engine == 'postgres')}")
    for command in (anywhere.fit, anywhere.refresh, anywhere.info):
        with pytest.raises(sqlrec.StateError, match="`sqlrec link` again"):
            command()
    anywhere.link(table("moved", values))
    assert tuple(anywhere.predict(1, 2)[0]) == before


@pytest.mark.parametrize(
    ("ids", "kept"),
    [(["002", "1"], [1, 2]), (["02", "2"], ["02", "2"]), (["1.6", "abc"], ["1.6", "abc"])],
)
def test_loaded_items_take_the_links_id_type_only_if_none_is_lost(anywhere, table, ids, kept):
    anywhere.load_items(pd.DataFrame({"item": ids, "title": ids}))
    anywhere.link(table("reviews", PAIRS))
    assert sorted(item for (item,) in tuples(anywhere, "select item_id from rec.items")) == kept

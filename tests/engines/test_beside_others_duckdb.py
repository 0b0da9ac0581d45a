"""sqlrec beside a user's other connections to the same DuckDB file."""

import duckdb
import pytest

import sqlrec
from tests.helpers import frame_of, random_matrix, tuples

RATINGS = frame_of(random_matrix(1))


@pytest.mark.parametrize("limits", [{"threads": 1, "memory_limit": "200MB"}, {}])
@pytest.mark.parametrize("own", ["select 1", "set memory_limit = '1GB'; set threads = 3"])
def test_limits_hold_only_while_a_command_runs(limits, own):
    settings = "select current_setting('threads'), current_setting('memory_limit')"
    with duckdb.connect("shop.duckdb") as theirs:
        before = theirs.execute(own).execute(settings).fetchall()
        with sqlrec.connect("shop.duckdb", **limits) as rec:
            rec.load(RATINGS)
            rec.fit("baseline")
            assert tuples(rec, settings) == ([(1, "190.7 MiB")] if limits else before)
            assert theirs.execute(settings).fetchall() == before
        assert theirs.execute(settings).fetchall() == before


def test_a_type_is_not_judged_by_a_part_of_its_name(rec):
    rec.sql("create table reviews (customer enum('print', '007', '7'), sku enum('paint', '01'), stars int)")
    rec.sql("insert into reviews values ('007', 'paint', 5), ('7', '01', 1), ('print', '01', 2)")
    rec.link("reviews")
    rec.load_items(RATINGS.head(2).assign(item=["paint", "other"], title="Paint")[["item", "title"]])
    rec.fit("baseline")
    assert rec.predict("007", "paint")[0].rating == 5
    assert rec.recommend("7")[0].title == "Paint"


def test_a_table_is_found_on_the_search_path():
    with duckdb.connect() as theirs:
        theirs.execute("create schema a; create schema b; set search_path = 'a,b'")
        theirs.execute("create table b.reviews as select 1 as customer, 1 as sku, 5 as stars")
        assert sqlrec.connect(theirs).link("Reviews")[0].ratings == 1


@pytest.mark.parametrize(
    "statement",
    [
        "insert into {0} select * from {0}",
        "with x as (select * from {0}) insert into {0} select * from x",
        "drop table {0}",
    ],
)
def test_read_only_is_enforced(anywhere, target, schema, statement):
    anywhere.load(RATINGS)
    with sqlrec.connect(target, schema, read_only=True) as reader:
        with pytest.raises(sqlrec.SqlrecError, match="read-only"):
            reader.sql(statement.format(f"{schema}.ratings"))
        assert tuples(reader, "with x as (select * from rec.ratings) select count(*) from x") == [
            (len(RATINGS),)
        ]

"""`--to` on warehouses: a real ClickHouse, and the statements for those that cannot run here."""

import pandas as pd
import pytest
import sqlalchemy as sa
import sqlglot
from sqlalchemy.dialects import registry

import sqlrec
from sqlrec.errors import DatabaseError
from sqlrec.remote import products
from sqlrec.remote.products import Switch, product_for
from sqlrec.remote.writing import RemoteTable
from sqlrec.result import from_dicts
from tests.helpers import assert_same
from tests.remote.shop import Shop

KINDS = {"user_id": "text id", "rank": "bigint", "title": "string", "score": "double"}
ROW = {"user_id": "a", "rank": 1, "title": None, "score": 0.5}
warehouses = pytest.mark.parametrize("name", ["bigquery", "snowflake", "redshift", "trino"])


def test_the_round_trip_on_clickhouse(rec, tmp_path):
    shop, title = (
        Shop(f"clickhousedb:///default?interface=chdb&path={tmp_path}/db"),
        "Küche ☕ it's \\ 5% %s :x ?",
    )
    with shop.database.connect() as held:  # chdb stops when its last connection closes.
        held.exec_driver_sql(
            "create table orders engine = MergeTree order by tuple() as select toUInt32(number / 2) as "
            "household_id, toLowCardinality(concat('00', toString(number - 5 * intDiv(number, 5)))) as sku, "
            "toDateTime('2025-03-01 12:00:00', 'UTC') + number as ordered_at, "
            "toDecimal32(1.25, 2) as sales_value from numbers(900)"
        )
        rec.load_items(pd.DataFrame({"sku": ["001"], "title": [title]}))
        assert rec.link_events("orders", from_url=shop.url)[0].amount == 900 * 1.25
        rec.fit("popular")
        lists = rec.recommend(all=True)
        for replace in (False, True):
            rec.recommend(all=True, into="picks", to_url=shop.url, replace=replace)
            assert_same(shop.run("select * from picks order by user_id, rank"), lists)
        assert title in {row.title for row in lists}
        assert shop.run("select distinct toTypeName(user_id) from picks") == [("UInt32",)]

        with pytest.raises(sqlrec.StateError, match="reads orders"):
            rec.recommend(all=True, into="orders", to_url=shop.url, replace=True)
        with pytest.raises(DatabaseError, match="picks is as it was"):
            rec.recommend("nobody", into="picks", to_url=shop.url, replace=True)
        assert shop.run("select count(*) from picks") == [(len(lists),)]
        for name in ("picks", "5% it's", "5% it's"):
            assert rec.audience("001", n=2, into=name, to_url=shop.url, replace=True)[0].rows == 2
        assert shop.run("select count(*) from picks") == [(2,)]
        assert shop.tables() == ["5% it's", "orders", "picks"]


def prepared(name):
    product = product_for(registry.load(name)())
    return product, [product.table(table, "shop", KINDS) for table in ("aside", "picks", "earlier")]


def parsed(product, statement):
    """As sqlglot reads that warehouse's SQL. What it cannot read, it calls a command."""
    text = statement.compile(dialect=product.dialect, compile_kwargs={"literal_binds": True})
    tree = sqlglot.parse_one(str(text), product.dialect.name)
    assert not isinstance(tree, sqlglot.exp.Command), str(text)
    return tree


@warehouses
@pytest.mark.parametrize(("exists", "keeps_shape"), [(False, False), (True, False), (True, True)])
def test_a_switch_fills_the_table_and_no_delete_lacks_a_where(name, exists, keeps_shape):
    product, tables = prepared(name)
    trees = [parsed(product, each) for each in product.switch(Switch(*tables, exists, keeps_shape))]
    assert {table.name for table in trees[-1].find_all(sqlglot.exp.Table)} == {"aside", "picks"}
    assert all(tree.args.get("where") for tree in trees if isinstance(tree, sqlglot.exp.Delete))
    if name == "bigquery" or (name == "snowflake" and not keeps_shape):  # Each statement would commit.
        assert len(trees) == 1


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("bigquery", "STRING INT64 STRING FLOAT64"),
        ("snowflake", "TEXT BIGINT TEXT DOUBLE"),
        ("redshift", "VARCHAR(4000) BIGINT VARCHAR(65535) DOUBLE PRECISION"),
        ("trino", "VARCHAR BIGINT VARCHAR DOUBLE"),
    ],
)
def test_the_types_are_the_warehouses_own_and_hold_a_long_title(name, types):
    product, [table, *_] = prepared(name)
    assert len(list(parsed(product, product.create(table)).find_all(sqlglot.exp.ColumnDef))) == len(KINDS)
    assert " ".join(column.type.compile(product.dialect) for column in table.columns) == types


@warehouses
def test_rows_go_in_a_few_lists_that_keep_the_limits(name):
    product, [table, *_] = prepared(name)
    rows = [ROW] * 2300 + [ROW | {"title": "x" * 100_000}] * 12
    statements = [
        each.compile(dialect=product.dialect) for each, many in product.inserts(table, rows) if not many
    ]
    assert sum(len(each.params) for each in statements) == len(rows) * len(KINDS) and len(statements) < 10
    assert all(len(each.params) <= 10_000 and len(str(each.params)) < 1e6 for each in statements)


def test_on_trino_a_switch_that_is_cut_short_is_undone(monkeypatch):
    """SQLite renames tables as Trino does."""

    class CutShort(products.Trino):
        def switch(self, switch):
            yield next(super().switch(switch))
            yield sa.text("commit")
            yield sa.text("the connection is lost")

    shop = Shop("sqlite:///shop.db")
    shop.run("create table picks as select 'earlier' as user_id")
    monkeypatch.setitem(products._PRODUCTS, "sqlite", CutShort)
    with pytest.raises(DatabaseError, match="picks is as it was"):
        RemoteTable(sa.make_url(shop.url), ["picks"]).write([from_dicts([ROW])], 1, KINDS)
    assert (shop.tables(), shop.run("select * from picks")) == (["picks"], [("earlier",)])

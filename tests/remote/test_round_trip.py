"""Tables copied in from another database, and answers written back to it."""

import sys
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pytest
import sqlalchemy as sa

import sqlrec
from tests import servers
from tests.helpers import assert_same, cli, started, tuples
from tests.remote.shop import COLUMNS, RATINGS

SECRET = "s3cr"
only_mariadb = pytest.mark.parametrize("shop", ["mariadb"], indirect=True)
only_sqlite = pytest.mark.parametrize("shop", ["sqlite"], indirect=True)


def test_ratings_come_in_at_each_fit_and_lists_go_back_with_the_sources_ids(shop, rec):
    shop.add_reviews()
    shop.add(
        "products",
        [{"sku": "0003", "name": "Küche ☕"}],
        sku=sa.String(9),
        name=sa.Unicode(20).with_variant(sa.Unicode(20, collation="utf8mb4_bin"), "mariadb"),
    )
    assert rec.link("reviews", from_url=shop.url, items="products", **COLUMNS)[0].ratings == len(RATINGS)
    rec.fit("baseline")
    shop.run("insert into reviews values (99, '0001', 5)")
    assert rec.refresh()[0].refreshed_users == 1
    shop.run("insert into reviews values (98, '0001', 5)")
    assert rec.fit()[0].users == 32

    lists = rec.recommend(all=True, n=20)
    assert rec.recommend(all=True, n=20, into="picks", to_url=shop.url)[0].rows == len(lists)
    assert_same(sorted(shop.run("select * from picks")), sorted(map(tuple, lists)))
    assert "Küche ☕" in {row.title for row in lists}
    theirs, ours = shop.types("reviews"), shop.types("picks")
    assert ours["user_id"] == theirs["customer"] and ours["item_id"].startswith("VARCHAR(")
    joined = """select count(*) from picks
        where user_id in (select customer from reviews) and item_id in (select sku from reviews)"""
    assert shop.run(joined) == [(len(lists),)]

    with pytest.raises(sqlrec.StateError, match="--replace"):
        rec.recommend(all=True, into="picks", to_url=shop.url)
    with pytest.raises(sqlrec.StateError, match="reads reviews"):
        rec.recommend(all=True, into="reviews", to_url=shop.url, replace=True)
    rec.predict(pairs=[(99, "0002")], into="picks", to_url=shop.url, replace=True)
    shop.run("create view mine as select user_id, item_id from picks")
    rec.predict(pairs=[(98, "0002")], into="picks", to_url=shop.url, replace=True)
    assert shop.run("select * from mine") == [(98, "0002")] and shop.tables() == [
        "picks",
        "products",
        "reviews",
    ]


@only_sqlite
def test_every_engine_takes_events_in_and_gives_lists_back(shop, anywhere):
    times = ["2024-01-31 12:00:00+02:00", "2024-01-31 12:00:00"]
    rows = [{"customer": n // 2, "sku": f"00{n % 3}", "ordered_at": times[n % 2]} for n in range(8)]
    shop.add("orders", rows, customer=sa.Integer, sku=sa.Text, ordered_at=sa.Text)
    anywhere.link_events("orders", from_url=shop.url)
    assert sorted(
        tuples(anywhere, "select user_id, item_id, occurred_at from rec.events where user_id = 0")
    ) == [
        (0, "000", datetime(2024, 1, 31, 10)),
        (0, "001", datetime(2024, 1, 31, 12)),
    ]
    anywhere.fit("popular", store_top=0)
    anywhere.recommend(0, into="picks", to_url=shop.url)
    assert shop.run("select user_id, item_id from picks") == [(0, "002")]


@only_mariadb
def test_long_ids_bytes_decimals_and_zones_keep_their_values(shop, rec):
    shop.run(
        "create table reviews "
        "(customer bigint unsigned, sku binary(2), stars decimal(4, 2), at timestamp(6) null)",
        "create table products (sku binary(2), name text, price decimal(30, 10))",
        "insert into reviews values (18446744073709551615, x'00ff', 4.25, '2024-01-31 17:00:00.000001'), "
        "(18446744073709551614, x'0100', 1.5, null)",
        "insert into products values (x'00ff', '', 12345678901234567890.0123456789)",
    )
    rec.link("reviews", from_url=shop.url, items="products", time="at", **COLUMNS)
    assert tuples(rec, "select * from rec.ratings where rating > 2") == [
        (2**64 - 1, "00ff", 4.25, datetime(2024, 1, 31, 12, 0, 0, 1))
    ]
    assert tuples(rec, "select title, price from rec.items") == [
        ("", Decimal("12345678901234567890.0123456789"))
    ]
    rec.fit("baseline")
    rec.recommend(all=True, into="picks", to_url=shop.url)
    assert sorted(shop.run("select user_id, item_id from picks")) == [
        (2**64 - 2, b"\0\xff"),
        (2**64 - 1, b"\1\0"),
    ]


@only_mariadb
def test_a_server_that_demands_keys_and_a_column_of_bits(shop, rec):
    shop.add_reviews()
    shop.run(
        "create table products (sku varchar(9), in_stock bit(1))", "insert into products values ('0003', 1)"
    )
    rec.link("reviews", from_url=shop.url, items="products", **COLUMNS)
    assert tuples(rec, "select in_stock from rec.items") == [(1,)]
    rec.fit("baseline")
    shop.run("set global innodb_force_primary_key = on")  # MySQL calls it sql_require_primary_key.
    try:
        for _ in range(2):
            rec.predict(pairs=[(1, "0003")] * 2, into="picks", to_url=shop.url, replace=True)
    finally:
        shop.run("set global innodb_force_primary_key = off")
    assert_same(shop.run("select * from picks"), rec.predict(pairs=[(1, "0003")] * 2))


def test_amounts_and_users_come_in_at_each_fit(shop, rec):
    lines = [{"household_id": n, "sku": f"s{n}", "qty": 2, "unit_price": 1.25} for n in (1, 2)]
    shop.add(
        "lines", lines, household_id=sa.Integer, sku=sa.Text, qty=sa.Integer, unit_price=sa.Numeric(5, 2)
    )
    shop.add("homes", [{"household_id": 1, "store": "n"}], household_id=sa.Integer, store=sa.Text)
    assert rec.link_events("lines", users="homes", from_url=shop.url)[0].amount == 5
    shop.run("insert into homes values (3, 's')")
    rec.fit("popular")
    assert tuples(rec, "select * from rec.users order by 1") == [(1, "n"), (3, "s")]
    assert {row.user_id for row in rec.recommend(all=True)} == {1, 2, 3}


def test_hostile_names_stay_names(shop, rec):
    names = {"user": 'a"; drop table t; --', "item": "`%s :x %(y)s`", "rating": "it's ?"}
    rows = [dict(zip(names.values(), row.values(), strict=True)) for row in RATINGS]
    kinds = dict(zip(names.values(), (sa.Integer, sa.Text, sa.Float), strict=True))
    shop.add("t", [{"n": 1}], n=sa.Integer)
    shop.add(table := 'x.y"`; drop table t; -- 100%', rows, **kinds)
    rec.link(table, from_url=shop.url, **names)
    rec.fit("baseline")
    for _ in range(2):
        rec.recommend(1, n=2, into=(into := "p`\"'; drop table t; -- 5% :z"), to_url=shop.url, replace=True)
    assert shop.tables() == sorted([into, "t", table])
    assert shop.run(sa.select(sa.func.count()).select_from(sa.table(into))) == [(2,)]


@only_mariadb
def test_a_cut_connection_loses_nothing_in_either_direction(shop, rec):
    shop.add_reviews(
        [row | {"customer": row["customer"] + 30 * copy} for copy in range(20) for row in RATINGS]
    )
    with servers.cut_after(shop.url, limit := [10**9]) as url:
        rec.link("reviews", from_url=url, **COLUMNS)
        rec.fit("baseline")
        rec.recommend(1, into="picks", to_url=url)
        before = shop.run("select * from picks"), tuples(rec, "select * from rec.ratings"), rec.info()[0]
        limit[0] = 40_000
        for command in (
            rec.fit,
            rec.refresh,
            lambda: rec.recommend(all=True, into="picks", to_url=url, replace=True),
        ):
            with pytest.raises(sqlrec.DatabaseError, match=r"Nothing was changed|picks is as it was"):
                command()
        assert (
            shop.run("select * from picks"),
            tuples(rec, "select * from rec.ratings"),
            rec.info()[0],
        ) == before
        limit[0] = 10**9
        rec.recommend(all=True, into="picks", to_url=url, replace=True)
    assert shop.tables() == ["picks", "reviews"]


@pytest.mark.parametrize("shop", ["mariadb", "postgresql"], indirect=True)
def test_a_row_that_is_refused_or_an_emptied_source_leaves_all_as_it_was(shop, rec):
    shop.add_reviews()
    rec.link("reviews", from_url=shop.url, **COLUMNS)
    rec.fit("baseline")
    rec.predict(1, "0001", into="picks", to_url=shop.url)
    with pytest.raises(sqlrec.DatabaseError, match="picks is as it was"):
        rec.predict(pairs=[(2, "0001"), ("nobody", "0001")], into="picks", to_url=shop.url, replace=True)
    assert shop.run("select user_id from picks") == [(1,)] and shop.tables() == ["picks", "reviews"]
    shop.run("delete from reviews")
    with pytest.raises(sqlrec.InputError, match="has no rows"):
        rec.refresh()
    assert rec.info()[0].ratings == len(RATINGS)


@only_mariadb
def test_a_password_is_never_stored_or_shown(shop, monkeypatch):
    def said(*arguments, status=0):
        process = started(*arguments)
        text = "".join(process.communicate())
        assert process.returncode == status and SECRET not in text and "Traceback" not in text, text
        return text

    shop.add_reviews()
    assert "Reading reviews, " in said("link", "reviews", "--from", shop.url, "--user", "customer")
    assert "SQLREC_FROM" in said("fit", "--method", "baseline", status=1)
    monkeypatch.setenv("SQLREC_FROM", shop.url)
    said("fit", "--method", "baseline")
    assert "reviews in mariadb+pymysql://analyst@" in said("info")
    said("export", "model.sql")
    for url in (
        shop.url.replace("-word", "-wrong"),
        shop.url.replace("%40", "@"),
        shop.url.replace("://", ":/"),
    ):
        said("link", "reviews", "--from", url, status=1 + ("-wrong" not in url))
    assert not [path for path in Path().iterdir() if SECRET.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("mysql+pymysql://localhost/shop", "pip install pymysql"),
        ("databricks://host/shop", "pip install databricks-sqlalchemy"),
        ("nonsense://localhost/shop", "knows no nonsense"),
        ("sqlite:///absent.db", "There is no SQLite file"),
    ],
)
def test_a_missing_driver_or_file_is_named(url, advice, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymysql", None)
    assert advice in cli("link", "reviews", "--from", url, status=1 if "sqlite" in url else 2).output
    assert not Path("absent.db").exists()

"""However a name or a URL is spelled, nothing writes to a source, and no secret is kept or shown."""

from pathlib import Path

import pytest
import sqlalchemy as sa

import sqlrec
from sqlrec.remote import secrets
from tests.helpers import cli, rows, tuples
from tests.remote.shop import COLUMNS, RATINGS, Shop

on_servers = pytest.mark.parametrize("shop", ["mariadb", "postgresql"], indirect=True)
only_postgres = pytest.mark.parametrize("shop", ["postgresql"], indirect=True)


def linked(rec, shop, table="reviews"):
    rec.link(table, from_url=shop.url, **COLUMNS)
    rec.fit("baseline")


def other_spellings(shop):
    url = sa.make_url(shop.url)
    if url.get_backend_name() == "sqlite":
        Path("hard.db").hardlink_to("shop.db")
        return [
            ("sqlite:///hard.db", "reviews"),
            (shop.url, "main.REVIEWS"),
            ("sqlite+pysqlite:///./shop.db", "reviews"),
        ]
    named = url.set(host="localhost")
    if url.get_backend_name() == "postgresql":
        found = [
            (named, "reviews"),
            (url, "public.reviews"),
            (url.set(host=None, query={"host": url.host}), "reviews"),
        ]
    else:
        found = [
            (named.set(drivername="mysql+pymysql"), "reviews"),
            (url.set(database="shop"), f"{url.database}.reviews"),
        ]
    return [(each.render_as_string(hide_password=False), name) for each, name in found]


@pytest.mark.parametrize("table", ["reviews", "recent"])
def test_the_source_and_what_lies_under_it_are_refused_in_any_spelling(shop, rec, table):
    shop.add_reviews()
    shop.run("create view tidy as select * from reviews", "create view recent as select * from tidy")
    linked(rec, shop, table)
    for url, name in other_spellings(shop):
        with pytest.raises(sqlrec.StateError, match="cannot write there"):
            rec.recommend(all=True, into=name, to_url=url, replace=True)
    assert shop.run("select count(stars) from reviews") == [(len(RATINGS),)]


@on_servers
def test_a_table_of_the_same_name_in_another_schema_is_harmless(shop, rec, schema):
    shop.add_reviews()
    linked(rec, shop)
    shop.run(f"create schema {schema}_marts", f"create table {schema}_marts.reviews as select * from reviews")
    for _ in range(2):
        rec.recommend(1, n=2, into=f"{schema}_marts.reviews", to_url=shop.url, replace=True)
    assert shop.run(f"select count(reason) from {schema}_marts.reviews") == [(2,)]


@only_postgres
def test_a_source_that_cannot_be_asked_is_still_refused(shop, rec, monkeypatch):
    shop.add_reviews()
    linked(rec, shop)
    monkeypatch.setattr(secrets, "_linked", {})
    with pytest.raises(sqlrec.StateError, match="cannot write there"):
        rec.recommend(1, into="reviews", to_url=shop.url.replace("127.0.0.1", "localhost"), replace=True)


@only_postgres
def test_a_url_of_sqlrecs_own_database_reaches_no_link_partition_or_table_of_its_own(shop):
    shop.run(
        "create table reviews (customer int, sku text, stars int) partition by hash (customer)",
        "create table part partition of reviews for values with (modulus 1, remainder 0)",
        "insert into reviews values (1, 'a', 5), (2, 'b', 4)",
    )
    with sqlrec.connect(shop.url) as rec:
        rec.link("reviews")
        rec.fit("baseline")
        for name in ("reviews", "part", "rec.events", "rec.sqlrec_source"):
            for url in (None, shop.url.replace("127.0.0.1", "localhost")):
                with pytest.raises(sqlrec.StateError, match="cannot write there"):
                    rec.recommend(1, into=name, to_url=url, replace=True)


@pytest.fixture
def lines(anywhere, schema):
    using = anywhere._engine.dialect.table_format
    anywhere.sql(f"create schema {schema}_shop")
    anywhere.sql(
        f"create table {schema}_shop.lines{using} as "
        "select 'a' as user_id, 'x' as item_id, 5 as rating, 'Tea' as title"
    )
    return f"{schema}_shop.lines"


def test_the_table_under_a_linked_view_is_refused_in_place(anywhere, lines):
    anywhere.sql(f"create view {lines}_tidy as select user_id, item_id, rating from {lines}")
    anywhere.link(f"{lines}_tidy")
    anywhere.fit("baseline")
    with pytest.raises(sqlrec.StateError, match="cannot write there"):
        anywhere.recommend("b", into=lines.upper(), replace=True)


def test_a_duckdb_table_is_known_by_its_databases_name_too():
    with sqlrec.connect("shop.duckdb") as rec:
        rec.sql("create table reviews as select 'a' as user_id, 'x' as item_id, 5 as rating")
        rec.link("reviews")
        rec.fit("baseline")
        for name in ("shop.reviews", "shop.main.reviews", "main.Reviews"):
            with pytest.raises(sqlrec.StateError, match="cannot write there"):
                rec.recommend("b", into=name, replace=True)


@pytest.mark.parametrize("snapshot", [False, True])
def test_every_linked_relation_is_read_only(anywhere, lines, snapshot):
    anywhere.link(lines, items=lines, snapshot=snapshot)
    anywhere.link_events(lines, snapshot=snapshot)
    for name in ("ratings", "current_ratings", "events", "items"):
        for write in (
            "delete from {}",
            "update {} set item_id = 'y'",
            "insert into {} (item_id) values ('y')",
        ):
            with pytest.raises(sqlrec.DatabaseError):
                rows(anywhere, write.format(f"rec.{name}"))
    assert tuples(anywhere, f"select item_id from {lines}") == [("x",)]


@only_postgres
def test_sqlrec_from_lends_its_secret_and_nothing_else(shop, rec, schema, monkeypatch):
    shop.add_reviews()
    shop.run(
        "create schema staging",
        "create table picks as select 'production' as kept",
        f"create role {schema} login password 'another'",
    )
    monkeypatch.setenv("SQLREC_FROM", f"{shop.url}?options=-csearch_path%3Dpublic")
    bare = shop.url.replace(":admin-secret", "")
    linked(rec, Shop(bare))
    rec.recommend(1, n=2, into="picks", replace=True, to_url=f"{bare}?options=-csearch_path%3Dstaging")
    with pytest.raises(sqlrec.DatabaseError, match="no password supplied"):
        rec.recommend(1, into="picks", replace=True, to_url=bare.replace("admin", schema))
    assert shop.run("select count(*), min(kept) from staging.picks, public.picks as p") == [(2, "production")]


@pytest.mark.parametrize(
    "options",
    [
        'extra_credential=[["key","hunter2"]]',
        'http_headers={"Authorization":"hunter2"}',
        "unheard_of=hunter2",
        "options=-c%20app.key%3Dhunter2",
    ],
)
def test_only_options_that_are_known_to_be_harmless_are_kept(monkeypatch, capsys, options):
    monkeypatch.setattr(secrets, "_linked", {})
    whole = f"trino://ann@127.0.0.1/shop?schema=sales&{options}"
    stored = secrets.stored_form(whole)
    assert stored == "trino://ann@127.0.0.1/shop?schema=sales"
    assert "hunter2" not in (said := capsys.readouterr().err) and "SQLREC_FROM" in said
    secrets._linked.clear()
    monkeypatch.setenv("SQLREC_FROM", whole)
    assert secrets.for_reading(stored) == sa.make_url(whole)


@only_postgres
def test_an_unknown_option_is_in_no_file_and_no_message(shop):
    shop.add_reviews()
    url = f"{shop.url}?fallback_application_name=hunter2"
    said = cli("link", "reviews", "--from", url, "--user", "customer").output + cli("info").output
    said += cli("link", "absent", "--from", url, status=1).output
    assert "hunter2" not in said and b"hunter2" not in Path("sqlrec.duckdb").read_bytes()


@pytest.mark.parametrize("shop", ["mariadb"], indirect=True)
def test_an_index_on_the_destination_outlives_a_replacement(shop, rec):
    shop.add_reviews()
    linked(rec, shop)
    rec.recommend(1, into="picks", to_url=shop.url)
    shop.run("create index mine on picks (user_id)")
    rec.recommend(2, n=1, into="picks", to_url=shop.url, replace=True)
    assert [each["name"] for each in sa.inspect(shop.database).get_indexes("picks")] == ["mine"]
    assert shop.run("select user_id from picks") == [(2,)]

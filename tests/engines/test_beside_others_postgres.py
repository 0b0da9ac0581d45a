"""sqlrec beside readers, poolers, replicas and dbt on PostgreSQL."""

import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest

import sqlrec
from sqlrec.schema.public import MODEL
from tests import servers
from tests.helpers import assert_same, cli, frame_of, random_matrix, skip_unless, tuples

RATINGS = frame_of(random_matrix(1))
ITEMS = RATINGS[["item"]].drop_duplicates().assign(title="Title", year=2000)


@pytest.fixture
def rec(postgres_url, schema):
    with sqlrec.connect(postgres_url, schema) as recommender:
        yield recommender


@pytest.fixture
def shop(rec, schema):
    values = ", ".join(map(str, RATINGS.itertuples(index=False, name=None)))
    rec.sql(f"""create schema {schema}_shop; create table {schema}_shop.reviews as
        select * from (values {values}) as t (customer, sku, stars);
        create table {schema}_shop.products as select distinct sku, 'Title' as name from
        {schema}_shop.reviews""")
    return f"{schema}_shop"


@contextmanager
def database(postgres_url, name, options=""):
    with psycopg.connect(postgres_url, autocommit=True) as admin:
        admin.execute(f"create database {name} template template0 {options}")
    with sqlrec.connect(postgres_url.removesuffix("postgres") + name) as rec:
        yield rec


@pytest.mark.parametrize(
    "db",
    ["host=h dbname=d password=hunter2", "postgresql:/u:hunter2@h/d", "postgresql//u:hunter2@h",
     "u:hunter2@h",
     "Server=h;Pwd=hunter2", "jdbc:postgresql://h/d?password=hunter2", "u:hunter2@postgresql://h", "postgre://u:hunter2@h"],
)  # fmt: skip
@pytest.mark.parametrize("command", ["demo", "info"])
def test_a_mistyped_address_is_neither_created_nor_printed(db, command):
    said = cli(command, "--db", db, status=2).output
    assert "postgresql://user@host" in said and "hunter2" not in said
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command", ["fit", "link", "load-items", "script", "drop"])
def test_a_long_reader_holds_up_the_command_and_no_other_reader(
    rec, shop, postgres_url, schema, command, capsys
):
    def run_script():
        psql = [servers.postgres_programs() / "psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-f", "model.sql"]
        subprocess.run([*psql, postgres_url], check=True, capture_output=True)

    rec.link(f"{shop}.reviews")
    rec.fit("baseline")
    rec.export("model.sql")
    work = {
        "fit": rec.fit,
        "link": lambda: rec.link(f"{shop}.reviews", items=f"{shop}.products"),
        "load-items": lambda: rec.load_items(ITEMS),
        "script": run_script,
        "drop": rec.drop,
    }[command]
    waiting = "select count(*) from pg_locks where not granted and relation::regclass::text like %s"
    with (
        ThreadPoolExecutor(1) as thread,
        psycopg.connect(postgres_url) as long_reader,
        psycopg.connect(postgres_url, autocommit=True, options="-c lock_timeout=1s") as reader,
    ):
        long_reader.execute(f"select from {schema}.popular_items")
        holder, running = long_reader.info.backend_pid, thread.submit(work)
        for _ in range(2):  # Each time that it asks for the lock, read behind it.
            while not reader.execute(waiting, [f"{schema}.%"]).fetchone()[0]:
                assert not running.done(), running.result()
                time.sleep(0.01)
            assert reader.execute(
                f"select from {schema}.model, {schema}.popular_items, {schema}.tastes"
            ).rowcount
        long_reader.commit()
        running.result()
    assert command == "script" or f"process {holder} (role admin" in capsys.readouterr().err


def test_a_command_gives_up_with_nothing_changed(rec, postgres_url, schema):
    rec.load(RATINGS)
    rec.fit("baseline")
    before = rec._engine.relations()
    with (
        psycopg.connect(postgres_url, application_name="dashboard") as reader,
        sqlrec.connect(f"{postgres_url}?options=-c%20lock_timeout%3D1s", schema) as impatient,
    ):
        reader.execute(f"select from {schema}.model")
        with pytest.raises(sqlrec.StateError, match=r"Gave up waiting.*dashboard.*Nothing was changed"):
            impatient.fit("knn")
    assert (rec._engine.relations(), rec.info()[0].method) == (before, "baseline")


@pytest.mark.parametrize("change", ["items", "snapshot", "type"])
def test_grants_and_views_outlive_a_second_link(rec, shop, schema, change):
    rec.link(f"{shop}.reviews")
    rec.fit("baseline")
    rec.sql(f"""create role {schema}; create view {shop}.mine as select user_id from {schema}.ratings;
        grant select on all tables in schema {schema}, {shop} to {schema};
        create table {shop}.other as select customer::varchar(9), sku, stars from {shop}.reviews""")
    options = {"items": {"items": f"{shop}.products"}, "snapshot": {"snapshot": True}, "type": {}}[change]
    rec.link(f"{shop}.{'other' if change == 'type' else 'reviews'}", **options)
    for name in (
        f"{shop}.mine",
        *(f"{schema}.{each}" for each in ("ratings", "current_ratings", "items", *MODEL)),
    ):
        assert rec.sql(f"select has_table_privilege('{schema}', '{name}', 'select')")[0][0], name
    assert tuples(rec, f"select count(*) from {shop}.mine") == [(len(RATINGS),)]
    assert rec.recommend("u001")


@pytest.mark.parametrize("then", ["", "; drop table {0}.old cascade"])
def test_a_table_swapped_by_renaming_is_followed(rec, shop, then):
    rec.link(f"{shop}.reviews")
    rec.fit("baseline")
    swap = """create table {0}.next as select * from {0}.reviews union all select 'new', 'i001', 5;
        alter table {0}.reviews rename to old; alter table {0}.next rename to reviews"""
    rec.sql((swap + then).format(shop))
    assert rec.refresh()[0].refreshed_users == 1
    assert tuples(rec, "select count(*) from rec.recommendations where user_id = 'new'") == [(10,)]


@pytest.mark.parametrize("mode", ["transaction", "statement", "session"])
def test_pgbouncer_serves_in_session_mode_alone(postgres_url, schema, mode):
    skip_unless(servers.pgbouncer_program(), "PgBouncer is not installed")
    with servers.pgbouncer(postgres_url, mode) as url:
        if mode == "session":
            with sqlrec.connect(url, schema) as rec:
                assert rec.load(RATINGS)[0].added == len(RATINGS)
        else:
            assert "transaction mode" in cli("demo", "--db", url, "--schema", schema, status=2).stderr
        with psycopg.connect(url, autocommit=True) as other:
            assert other.execute("show work_mem").fetchone() == ("4MB",)


def test_names_follow_postgresqls_rules(rec, shop, postgres_url, schema):
    rec.sql(f'create table {shop}."Exact" as select * from {shop}.reviews limit 3')
    with sqlrec.connect(f"{postgres_url}?options=-c%20search_path%3Dpublic,{shop}", schema) as searching:
        for name, rows in (
            (f"{shop.upper()}.Reviews", len(RATINGS)),
            ("reviews", len(RATINGS)),
            (f"{shop}.Exact", 3),
        ):
            assert searching.link(name)[0].ratings == rows


@pytest.mark.parametrize("kind", ["int", "text"])
def test_asking_about_one_user_reads_a_linked_table_by_its_index(rec, shop, kind):
    def scans():
        rec.sql("select pg_stat_force_next_flush()")
        return rec.sql(f"select seq_scan from pg_stat_user_tables where relid = '{shop}.big'::regclass")[0][0]

    rec.sql(f"""create table {shop}.big as select (n / 5)::{kind} as customer, n % 37 as sku, n % 5 as stars
        from generate_series(1, 20000) as n; create index on {shop}.big (customer); analyze {shop}.big""")
    rec.link(f"{shop}.big")
    rec.fit("baseline")
    before = scans()
    assert rec.recommend(7, "nobody") and rec.predict(7, 3) and rec.explain(7, 3)
    assert scans() == before


def assert_asks_alike(reader, rec):
    for ask in (
        lambda each: each.recommend("u003", "nobody", where="year = 2000"),
        lambda each: each.recommend(all=True, n=2),
        lambda each: each.predict(pairs=[("u003", "i001"), ("nobody", "i001")]),
        lambda each: each.explain("u003", "i001"),
        lambda each: each.similar("i002"),
        lambda each: each.neighbours("u003"),
        lambda each: [row[:-1] for row in each.evaluate("baseline", folds=2)],
    ):
        assert_same(ask(reader), ask(rec))
    assert reader.info()[0].method == "blend"
    reader.export("model.sql")
    reader.report("report.html")
    with pytest.raises(sqlrec.StateError, match="cannot write"):
        reader.fit()


def test_a_replica_answers(rec, postgres_url, schema):
    rec.load(RATINGS)
    rec.load_items(ITEMS)
    rec.fit()
    with servers.postgres_server(replica_of=postgres_url) as url, sqlrec.connect(url, schema) as reader:
        assert reader.sql("select pg_is_in_recovery()")[0][0]
        assert_asks_alike(reader, rec)


def test_a_role_that_cannot_write_answers_across_a_refit(postgres_url, schema, monkeypatch):
    monkeypatch.setattr("sqlrec.engines.postgres.replica._MOST_ROWS_WRITTEN_OUT", 20)
    with database(postgres_url, schema) as rec:
        rec.load(RATINGS)
        rec.load_items(ITEMS)
        rec.fit("baseline")
        rec.sql(f"""revoke temp on database {schema} from public; create role {schema} login password 'pw';
            grant usage on schema rec to {schema}; grant select on all tables in schema rec to {schema}""")
        rec.fit("blend")
        url = postgres_url.replace("admin:admin-secret", f"{schema}:pw").removesuffix("postgres") + schema
        with sqlrec.connect(url) as reader:
            assert_asks_alike(reader, rec)


def test_a_publication_of_all_tables_stops_nothing(postgres_url, schema):
    with database(postgres_url, schema) as rec:
        rec.sql("create publication everything for all tables")
        for _ in range(2):
            rec.load(RATINGS)
            rec.load_items(ITEMS)
            rec.fit("baseline", store_top=2)
            rec.recommend(all=True, into="picks", replace=True)
        rec.export("model.sql")
        for _ in range(2):
            rec.sql(Path("model.sql").read_text())
        rec.sql("update rec.ratings set rating = 1 where user_id = 'u001'")
        assert rec.refresh()[0].refreshed_users == 1 and rec.forget("u002")[0].ratings_removed


@pytest.mark.parametrize(
    "options", ["encoding 'SQL_ASCII' locale 'C'", "locale_provider icu icu_locale 'da' locale 'C'"]
)
def test_encoding_and_collation_change_no_figure(postgres_url, schema, options):
    ratings = frame_of(random_matrix(1, users=60, items=30)).replace("u001", "Zoë")
    with database(postgres_url, schema, options) as theirs, sqlrec.connect(":memory:") as plain:
        found = []
        for each in (theirs, plain):
            each.load(ratings)
            each.fit("baseline")
            found.append([each.evaluate("baseline", folds=2)[0][:-1], *each.recommend("Zoë")])
        assert_same(*found)


def test_padding_domains_and_loose_collations(rec, shop):
    rec.sql(f"""create domain {shop}.moment as timestamptz;
        create collation {shop}.danish (provider = icu, locale = 'da-u-ks-level1', deterministic = false);
        create table {shop}.odd (customer text collate {shop}.danish, sku char(8), stars int, ts
        {shop}.moment);
        insert into {shop}.odd values ('aa', 'x', 5, '2024-01-01 13:00+01'), ('å', 'x', 1, null),
        ('å', 'y', 2, null)""")
    assert rec.link(f"{shop}.odd")[0].users == 2
    rec.fit("baseline")
    assert [row.item_id for row in rec.recommend("aa")] == ["y"]
    rec.sql("set timezone = 'Asia/Tokyo'")
    assert tuples(rec, "select max(rated_at)::text from rec.ratings") == [("2024-01-01 12:00:00",)]

"""A large fit on PostgreSQL: unlogged scratch tables, and blocks that several connections share."""

import time

import pytest

import sqlrec
from sqlrec.engines.postgres import PostgresEngine, engine
from tests import shop
from tests.helpers import assert_same, frame_of, loaded, random_matrix, rows, started, tuples

LISTS = "select user_id, item_id, score, reason from rec.top_recommendations order by user_id, rank"
RATINGS = frame_of(random_matrix(2, users=40, items=30))


@pytest.fixture
def on_server(postgres_url, schema, monkeypatch):
    """Small data, taken for large."""
    monkeypatch.setattr(engine, "_FEWEST_ROWS_FOR_A_TEAM", 1)
    monkeypatch.setattr(PostgresEngine, "block_rows", lambda *_: 400)
    with sqlrec.connect(postgres_url, schema) as recommender:
        yield recommender


@pytest.fixture
def inserters(monkeypatch):
    """The engines that have added a block to a table."""
    seen, insert = set(), PostgresEngine.insert
    monkeypatch.setattr(PostgresEngine, "insert", lambda each, *given: (seen.add(each), insert(each, *given)))
    return seen


def unlogged(rec):
    ours = f"relnamespace = to_regnamespace('{rec._engine.schema}')"
    return rec.sql(f"select count(*) from pg_class where relpersistence = 'u' and {ours}")[0][0]


@pytest.mark.parametrize("method", ["next", "blend --factors 0"])
def test_two_connections_give_the_lists_of_one(on_server, rec, inserters, method):
    for each in (rec, on_server):
        each.load_events(shop.orders()) if method == "next" else each.load(RATINGS)
        each.fit(method, store_top=3)
    assert_same(rows(on_server, LISTS), rows(rec, LISTS))
    assert len(inserters) == 2 and not unlogged(on_server)


def test_a_role_with_one_connection_fits_alone(on_server, postgres_url, schema, inserters):
    on_server.sql(f"create role {schema} login password 'pw' connection limit 1")
    on_server.sql(f"create schema {schema} authorization {schema}")
    with sqlrec.connect(postgres_url.replace("admin:admin-secret", f"{schema}:pw"), schema) as alone:
        alone.load(RATINGS)
        alone.fit("ebcr", store_top=3)
        assert len(rows(alone, LISTS)) == 120 and len(inserters) == 1


def test_a_helpers_failure_is_the_fits_and_leaves_nothing(on_server, monkeypatch):
    def failing(each, table, select):
        insert(each, table, select if each is on_server._engine else "select 1 / 0")

    loaded(on_server, 2, users=40, items=30)
    on_server.fit("baseline")
    insert = PostgresEngine.insert
    monkeypatch.setattr(PostgresEngine, "insert", failing)
    with pytest.raises(sqlrec.DatabaseError, match="division by zero"):
        on_server.fit("blend")
    assert tuples(on_server, "select method from rec.model") == [("baseline",)] and not unlogged(on_server)


def test_the_next_writer_drops_what_a_kill_left(postgres_url, schema):
    with sqlrec.connect(postgres_url, schema) as rec:
        loaded(rec, 1, users=300, items=150)
        with started("fit", "--db", postgres_url, "--schema", schema) as fitting:
            while not unlogged(rec):
                assert fitting.poll() is None
                time.sleep(0.02)
            fitting.kill()
        assert unlogged(rec)
        rec.migrate()
        assert not unlogged(rec)

"""A large fit on PostgreSQL: unlogged scratch tables, and blocks that several connections share."""

import time

import numpy as np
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


@pytest.mark.parametrize(
    ("keys", "size", "evened"), [(0, 9, 1), (1, 9, 1), (8, 9, 4), (27, 9, 7), (36, 9, 9)]
)
def test_two_connections_get_as_many_blocks_each(on_server, keys, size, evened):
    with on_server._session.writing(creating=True), on_server._engine.sized_for(100):
        assert on_server._engine.evened(keys, size) == evened


def test_a_large_fit_gives_the_planner_its_choices_back(on_server):
    on_server.load(RATINGS)
    on_server.fit("baseline")
    assert [on_server.sql(f"show enable_{plan}")[0][0] for plan in ("mergejoin", "memoize")] == ["on", "on"]


def test_numbers_reach_the_driver_whole(on_server):
    numbers = (
        "select * from (values (1, 0.1::float8 + 0.2, true), (2, null, false)) as given (key, x, is_hit)"
    )
    found = on_server._engine.arrays(numbers)
    np.testing.assert_equal(found, {"key": [1, 2], "x": [0.1 + 0.2, np.nan], "is_hit": [1, 0]})
    assert [len(column) for column in on_server._engine.arrays(f"{numbers} where false").values()] == [0] * 3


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

"""Exported scripts, run by clients that know nothing of sqlrec."""

import subprocess
from pathlib import Path

import duckdb
import pytest

import sqlrec
from tests import servers
from tests.helpers import assert_same, every_method, frame_of, random_matrix, rows, tuples

ODD_ITEM = "it's; -- \\ ${x} :'y' \"é\"\n\\q"
RATINGS = frame_of(random_matrix(1, users=40, items=24)).replace("i003", ODD_ITEM)


def run_script(engine, target, path):
    if engine == "duckdb":
        target.execute(Path(path).read_text("utf-8"))
    elif engine == "postgres":
        psql = servers.postgres_programs() / "psql"
        subprocess.run([psql, "-Xq", "-v", "ON_ERROR_STOP=1", "-f", path, target], check=True)
    else:
        for statement in Path(path).read_text("utf-8").split(";\n\n"):
            target.sql(statement)


@pytest.mark.parametrize("method", ["ebcr", "blend"])
def test_a_script_rebuilds_the_model_on_each_engine(anywhere, engine, target, schema, method):
    with sqlrec.connect(":memory:", schema) as rec:
        rec.load(RATINGS)
        rec.fit(method, store_top=2)
        rec.export("model.sql", engine=engine)
        anywhere.load(RATINGS)
        run_script(engine, target, "model.sql")
        for view in ("predictions", "top_recommendations"):
            assert_same(*(sorted(tuples(each, f"select * from rec.{view}")) for each in (anywhere, rec)))


@every_method
def test_a_script_needs_only_the_ratings_and_may_run_again_on_more(rec, method):
    rec.load(RATINGS)
    rec.fit(method)
    rec.export("model.sql")
    query = "select user_id, item_id, prediction from rec.predictions order by 1, 2"
    with duckdb.connect() as client:
        client.execute("create schema rec")
        client.execute(
            "create table rec.ratings (user_id text, item_id text, rating double, rated_at timestamp)"
        )
        client.executemany("insert into rec.ratings values (?, ?, ?, null)", RATINGS.to_numpy().tolist())
        run_script("duckdb", client, "model.sql")
        assert_same(client.execute(query).fetchall(), rows(rec, query))
        client.execute("insert into rec.ratings values ('new', 'fresh', 5, null), ('new', 'i001', 4, null)")
        run_script("duckdb", client, "model.sql")
        assert len(client.execute(query).fetchall()) == 41 * 25


def test_sqlrec_carries_on_from_a_script_run_in_place():
    with duckdb.connect() as client, sqlrec.connect(client) as rec:
        rec.load(RATINGS)
        rec.fit()
        before = rec.recommend("u003")
        rec.export("model.sql")
        run_script("duckdb", client, "model.sql")
        assert_same(rec.recommend("u003"), before)
        assert rec.refresh()[0].refreshed_users == 0
        rec.fit()
        assert_same(rec.recommend("u003"), before)

"""Two Spark sessions on one catalog, each with its own cache of file lists."""

from datetime import datetime

import pytest

import sqlrec
from sqlrec.engines.spark import SparkEngine
from sqlrec.errors import DatabaseError
from tests.helpers import EXHAUSTIVE, ON_SPARK, frame, frame_of, random_matrix, stored, tuples

pytestmark = ON_SPARK
RATINGS = frame_of(random_matrix(1))


@pytest.fixture
def session(spark):
    return spark[0].newSession()


@pytest.fixture
def rec(session, schema):
    return sqlrec.connect(session, schema)


def test_no_sessions_load_is_lost(rec, spark, schema):
    other = sqlrec.connect(spark[0].newSession(), schema)
    for loader, user in ((rec, "a"), (other, "b"), (rec, "c")):
        loader.load(frame((user, "x", 1)))
    assert [row[0] for row in stored(rec)] == ["a", "b", "c"]


@EXHAUSTIVE
def test_another_sessions_next_query_works_after_a_refresh(rec, spark, schema):
    def seen(view):
        return reader.sql(f"select 1 from {schema}.{view} where user_id = 'new' and rank = 1").count()

    reader, views = spark[0].newSession(), ("top_recommendations", "recommendations", "user_neighbours")
    rec.load(RATINGS)
    rec.fit("baseline", store_top=1)
    assert list(map(seen, views)) == [0, 0, 0]
    rec.load(frame(("new", "i001", 5), ("new", "i002", 1)))
    rec.refresh()
    assert list(map(seen, views)) == [1, 1, 1]


@EXHAUSTIVE
def test_a_kill_between_a_views_drop_and_its_creation_leaves_the_new_model(rec, schema, monkeypatch):
    def dying(engine, view, *described):
        if view.endswith("`model`"):
            engine.drop("view", view)
            raise KeyboardInterrupt
        create_view(engine, view, *described)

    rec.load(RATINGS)
    rec.fit("baseline", user_reg=1)
    create_view = SparkEngine.create_view
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(SparkEngine, "create_view", dying)
        rec.fit("baseline", user_reg=2)
    assert rec.info()[0].settings == "--user-reg 2"
    rec.migrate()
    assert tuples(rec, "select fit_id from rec.model") == [(2,)]


def test_a_write_that_is_killed_leaves_only_a_table_that_the_next_command_drops(
    rec, session, schema, monkeypatch
):
    """A folder that the catalog does not know would fail every later fit that wants its name."""
    rec.migrate()
    engine, failing = SparkEngine(session, schema), "select cast(raise_error('lost') as int) as item_key"
    with pytest.raises(DatabaseError, match="lost"):
        engine.create_table(engine.qualified("sqlrec_1_links"), failing)
    assert "sqlrec_1_links" not in engine.relations()
    with monkeypatch.context() as killed, pytest.raises(DatabaseError, match="lost"):
        killed.setattr(engine, "drop", lambda *_: None)
        engine.create_table(engine.qualified("sqlrec_1_links"), failing)
    assert "sqlrec_1_links" in engine.relations()
    rec.migrate()
    assert "sqlrec_1_links" not in engine.relations()


def test_times_pass_a_daylight_saving_change_unharmed(rec, session, schema):
    session.conf.set("spark.sql.session.timeZone", "America/New_York")
    skipped, twice = datetime(2024, 3, 10, 2, 30), [datetime(2024, 11, 3, hour, 30) for hour in (5, 6)]
    rec.load(frame(("a", "x", 1)).assign(time=str(skipped)))
    assert tuples(rec, "select rated_at from rec.ratings") == [(skipped,)]
    times = ", ".join(f"({place}, 1, 5, timestamp '{time}Z')" for place, time in enumerate(twice))
    rec.sql(f"create view {schema}.log as select * from values {times} as t (customer, sku, stars, ts)")
    rec.link(f"{schema}.log", replace=True)
    assert tuples(rec, "select rated_at from rec.ratings order by user_id") == [(time,) for time in twice]


@pytest.mark.parametrize("values", ["'5', 'soon'", "'five', '2024-01-01'"])
def test_a_bad_value_is_an_error_outside_ansi_mode(rec, session, schema, values):
    session.conf.set("spark.sql.ansi.enabled", "false")
    rec.sql(f"create schema {schema}")
    rec.sql(
        f"create view {schema}.log as select * from values (1, 1, {values}) as t (customer, sku, stars, ts)"
    )
    with pytest.raises(sqlrec.InputError, match=r"cannot convert (soon|five)"):
        rec.link(f"{schema}.log")


@EXHAUSTIVE
def test_a_snapshot_in_format_2_becomes_a_view_with_todays_columns(rec, schema):
    rec.sql(f"create schema {schema}")
    rec.sql(f"create view {schema}.log as select 'ann' as customer, 'tea' as sku")
    rec.link_events(f"{schema}.log", snapshot=True)
    earlier = "user_id, item_id, occurred_at, kind, quantity, basket_id"
    for statement in (
        "drop view rec.events",
        f"create table rec.events using parquet as select {earlier} from rec.sqlrec_copy_events",
        "drop table rec.sqlrec_copy_events",
        "insert overwrite rec.sqlrec_migrations values (1, null), (2, null)",
    ):
        tuples(rec, statement)
    assert rec.migrate()[0].applied == 1
    assert tuples(rec, "select user_id, event_id from rec.events") == [("ann", None)]

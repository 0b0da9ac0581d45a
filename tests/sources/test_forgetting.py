"""What a user did before they were forgotten stays out, and the report names nobody."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pandas as pd
import pytest

from tests.export.test_script import run_script
from tests.helpers import also_on_spark, tuples
from tests.shop import orders

ORDERS = orders(users=12)
TOMORROW = datetime.now(UTC).replace(tzinfo=None) + timedelta(days=1)


def places_that_name(rec, user):
    stored = (name for name, kind in rec._engine.relations().items() if kind == "table")
    return [name for name in stored if user in str(tuples(rec, f"select * from rec.{name}"))]


def rows_of(rec, user, log="events"):
    return tuples(rec, f"select count(*) from rec.{log} where user_id = '{user}'")[0][0]


def test_no_later_load_or_insert_brings_a_forgotten_user_back(anywhere, capsys):
    ratings = ORDERS.drop(columns="basket").assign(rating=4)
    anywhere.load_events(ORDERS)
    anywhere.load(ratings)
    anywhere.forget("u03")
    for replace in (False, True):
        said = anywhere.load_events(ORDERS, replace=replace)[0]
        assert said.skipped == (ORDERS.user == "u03").sum() and said.users == 11
        assert anywhere.load(ratings, replace=replace)[0].users == 11
    anywhere.load_events(pd.DataFrame({"user": ["u03"], "item": ["i01"]}))
    tuples(anywhere, "insert into rec.events (user_id, item_id, occurred_at) values ('u03', 'i01', null)")
    assert anywhere.fit("popular")[0].users == 11
    assert not places_that_name(anywhere, "u03")
    assert "from before a user was forgotten" in capsys.readouterr().err

    anywhere.load_events(
        pd.concat([ORDERS, pd.DataFrame({"user": ["u03"], "item": "i01", "time": TOMORROW})])
    )
    assert rows_of(anywhere, "u03") == 1


def test_a_clock_that_runs_ahead_hides_nothing(rec):
    export = pd.concat([ORDERS, pd.DataFrame({"user": ["u03"], "item": "i01", "time": TOMORROW})])
    rec.load_events(export)
    rec.forget("u03")
    assert rec.load_events(export)[0].added == 0


@pytest.fixture
def lines(anywhere, schema):
    values = ", ".join(f"({int(row.user[1:])}, '{row.item}', '{row.time}')" for row in ORDERS.itertuples())
    anywhere.sql(f"create schema {schema}_shop")
    anywhere.sql(
        f"create table {schema}_shop.lines{anywhere._engine.dialect.table_format} as "
        f"select * from (values {values}) as t (customer, sku, ts)"
    )
    return f"{schema}_shop.lines"


@also_on_spark
def test_a_live_link_leaves_a_forgotten_user_out(anywhere, lines):
    anywhere.link_events(lines)
    assert anywhere.forget(3)[0].events_removed == (ORDERS.user == "u03").sum()
    anywhere.sql(f"insert into {lines} values (3, 'i01', '{TOMORROW}')")
    assert rows_of(anywhere, 3) == 1
    assert anywhere.link_events(lines)[0].events == (ORDERS.user != "u03").sum() + 1
    assert tuples(anywhere, f"select count(*) from {lines}") == [(len(ORDERS) + 1,)]


@pytest.mark.parametrize("snapshot", [False, True])
@pytest.mark.parametrize("log", ["events", "ratings"])
def test_no_fit_or_script_reads_them_from_a_linked_table(anywhere, engine, target, lines, snapshot, log):
    if log == "events":
        anywhere.link_events(lines, snapshot=snapshot)
    else:
        anywhere.link(lines, implicit=True, snapshot=snapshot)
    anywhere.fit("popular", store_top=2)
    anywhere.forget(3)
    assert anywhere.refresh()[0].refreshed_users == 0
    assert anywhere.fit()[0].users == 11
    anywhere.export("model.sql")
    run_script(engine, target, "model.sql")
    assert [rows_of(anywhere, 3, name) for name in (log, "top_recommendations")] == [0, 0]


@pytest.mark.parametrize("data", ["events", "ratings"])
def test_the_report_names_no_customer(rec, data):
    log = ORDERS.assign(user=ORDERS.user + "@example.com")
    rec.load_events(log) if data == "events" else rec.load(log.assign(rating=log.index % 5))
    rec.fit("popular" if data == "events" else "baseline")
    rec.report("report.html")
    page = Path("report.html").read_text("utf-8")
    assert "example.com" not in page
    assert all(f"Customer {number}, with" in page for number in (1, 2, 3))

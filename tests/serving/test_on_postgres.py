"""The functions as a site meets them: as a reader, on a replica, behind a pool, and during a fit."""

import re
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

import sqlrec
from sqlrec.schema import fits
from tests import servers
from tests.helpers import ROOT, rows, skip_unless
from tests.shop import stocked

CALLS = (
    "recommend('u01', 3)",
    "recommend_basket(array['i01'], 3)",
    "rerank('u01', array['i01', 'i02', 'i03'])",
)


@pytest.fixture
def shop(postgres_url, schema):
    with sqlrec.connect(postgres_url, schema) as rec:
        stocked(rec)
        yield rec


def answers(url, schema, role=None):
    with psycopg.connect(url, options=f"-c role={role}" if role else "") as client:
        client.read_only = True
        return [client.execute(f"select * from {schema}.{call}").fetchall() for call in CALLS]


@pytest.mark.parametrize("right", ["select on rec.recommendations", "execute on all functions in schema {}"])
def test_either_grant_is_enough_and_outlives_a_refit_and_none_is_refused(shop, postgres_url, schema, right):
    shop.sql(f"create role {schema}; grant usage on schema {schema} to {schema}")
    with pytest.raises(psycopg.errors.InsufficientPrivilege, match="Grant EXECUTE"):
        answers(postgres_url, schema, role=schema)
    rows(shop, f"grant {right.format(schema)} to {schema}")
    before = answers(postgres_url, schema, role=schema)
    shop.fit("trending")
    assert before != answers(postgres_url, schema, role=schema) == answers(postgres_url, schema)


def test_a_caller_cannot_put_their_own_table_under_a_rule(shop, postgres_url, schema):
    shop.sql(f"create table public.{schema} as select 'i05' as item_id")
    shop.fit("popular", where=f"item_id in (select item_id from {schema})")
    with psycopg.connect(postgres_url) as client:
        client.execute(f"create temporary table {schema} as select 'i06' as item_id")
        assert client.execute(f"select item_id from {schema}.recommend('visitor', 5)").fetchall() == [
            ("i05",)
        ]


def test_a_replica_and_a_pool_give_the_same_and_the_session_is_left_as_it_was(shop, postgres_url, schema):
    skip_unless(servers.pgbouncer_program(), "PgBouncer is not installed")
    expected = answers(postgres_url, schema)
    assert [len(each) for each in expected] == [3, 3, 3]
    with servers.postgres_server(replica_of=postgres_url) as replica:
        assert answers(replica, schema) == expected
    with servers.pgbouncer(postgres_url, "transaction") as pool:
        assert answers(pool, schema) == expected
        with psycopg.connect(pool) as client:
            assert client.execute("show plan_cache_mode").fetchall() == [("auto",)]


def test_a_call_whose_fit_is_taken_away_is_answered_by_the_next(shop, postgres_url, schema, monkeypatch):
    """The call has begun, and waits for a table, while a fit is published and the old one dropped."""
    waiting = "select count(*) from pg_locks where not granted and relation = cast(%s as regclass)"
    links, asked, publish = f"{schema}.sqlrec_1_links", [], fits.publish

    def after_a_call_has_begun(*arguments):
        holder.execute(f"lock table {links}")
        asked.append(threads.submit(answers, postgres_url, schema))
        while not holder.execute(waiting, [links]).fetchall()[0][0]:
            assert not asked[0].done()
        publish(*arguments)

    with ThreadPoolExecutor(1) as threads, psycopg.connect(postgres_url) as holder:
        monkeypatch.setattr(fits, "publish", after_a_call_has_begun)
        shop.fit("trending")
        holder.execute(f"drop table {links}")
    assert asked[0].result() == answers(postgres_url, schema)


def test_the_manuals_site_runs_and_its_shelves_repeat_no_item(postgres_url, schema):
    page = (
        (ROOT / "docs/site.md")
        .read_text()
        .replace("rec.", f"{schema}.")
        .replace("schema rec", f"schema {schema}")
    )
    page = re.sub(r"\bsite\b(?=[; ])", f"{schema}_site", page)
    grants, *pages = re.findall(r"^```sql\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    with sqlrec.connect(postgres_url, schema) as rec:
        rec.demo(events=True)
        rec.fit(where="in_stock")
        rec.sql(grants)
    with psycopg.connect(postgres_url, options=f"-c role={schema}_site") as client:
        for statement in pages:
            shown = client.execute(statement)
            items = [
                row[[column.name for column in shown.description].index("item_id")]
                for row in shown.fetchall()
            ]
            assert len(items) == len(set(items)) >= 4
    assert len(pages) == 4

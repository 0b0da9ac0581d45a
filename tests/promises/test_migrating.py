"""Who migrates an older schema, and what is left if that cannot be done or is cut short."""

import json
import lzma
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import duckdb
import psycopg
import pytest

import sqlrec
from tests.helpers import EXHAUSTIVE, ROOT, cli, tuples
from tests.promises.restoring import restored
from tests.promises.test_638bf3d import as_migrated, assert_as_released
from tests.stored import release_638bf3d as release
from tests.stored import two_keys_638bf3d as two_keys

TWO_KEYS = json.loads(lzma.decompress(two_keys.RECORD.read_bytes()))
FORMAT = "select max(version) from rec.sqlrec_migrations"


def assert_same_answers(found, then):
    for question, rows in then.items():
        now, rows = (
            as_migrated(each) if question in ("recommend", "stored") else each
            for each in (found[question], rows)
        )
        assert now == [pytest.approx(row, abs=1e-9) for row in rows], question


def test_a_command_that_only_asks_migrates_unless_another_reads_the_file(request):
    place = ["--db", restored(release, "duckdb", request), "--schema", "orders"]
    with duckdb.connect("old.duckdb", read_only=True) as other:
        assert "Run `sqlrec migrate`" in cli("recommend", "u003", *place, status=1).stderr
        assert other.sql("select * from orders.recommendations where user_id = 'u003'").fetchall()
    assert "has been migrated" in cli("recommend", "u003", *place).stderr
    assert "migrated" not in cli("recommend", "u003", *place).stderr


def test_a_role_that_only_reads_is_told_to_migrate_and_keeps_its_grants(request, schema):
    url = restored(release, "postgres", request, copy=schema)
    with psycopg.connect(url, autocommit=True) as owner:
        owner.execute(
            f"create role {schema} login password 'pw'; grant usage on schema ease to {schema};"
            f"grant select on all tables in schema ease to {schema}"
        )
    theirs = f"postgresql://{schema}:pw@{url.partition('@')[2]}"
    with sqlrec.connect(theirs, "ease") as reader:
        with pytest.raises(sqlrec.StateError, match="Run `sqlrec migrate`"):
            reader.recommend("u003")
        assert_as_released(release.relations(reader, "ease"), "ease")
        assert tuples(reader, FORMAT) == [(2,)]
        with sqlrec.connect(url, "ease") as rec:
            rec.info()
        assert_as_released(release.answers(reader) | release.relations(reader, "ease"), "ease")


@pytest.mark.parametrize("name", list(two_keys.FITS))
def test_a_predictor_beside_next_takes_the_catalogues_keys(request, name):
    with sqlrec.connect(restored(two_keys, "duckdb", request), name) as rec:
        unlike = "rec.sqlrec_1_item_profiles anti join rec.sqlrec_1_catalogue using (item_id, item_key)"
        assert tuples(rec, f"select count(*) from {unlike}") == [(21,)]
        assert_same_answers(two_keys.answers(rec, name), TWO_KEYS[name]["stored"])
        assert tuples(rec, f"select count(*) from {unlike}") == [(0,)]
        assert not [each for each in rec._engine.relations() if "_old_" in each or "_new_" in each]
        assert_same_answers(two_keys.after_a_refresh(rec, name), TWO_KEYS[name]["refreshed"])


def test_a_model_that_an_older_script_rebuilt_is_migrated_again(request):
    with duckdb.connect(restored(two_keys, "duckdb", request)) as client:
        rec = sqlrec.connect(client, "cbcf")
        rec.migrate()
        client.execute(lzma.decompress(two_keys.SCRIPT.read_bytes()).decode())
        assert_same_answers(two_keys.answers(rec, "cbcf"), TWO_KEYS["cbcf"]["stored"])


def test_a_linked_table_that_is_gone_stops_no_migration(request):
    with sqlrec.connect(restored(release, "duckdb", request), "linked") as rec:
        rec.sql("alter table shop.lines rename to sales")
        assert rec.migrate()[0] == (3, 1)
        rec.link_events("shop.sales", items="shop.products")
        assert_as_released(release.answers(rec) | release.relations(rec, "linked"), "linked")


@EXHAUSTIVE
def test_a_kill_during_a_migration_leaves_views_that_answer(request):
    db = restored(release, "duckdb", request)
    stored = Path(db).read_bytes()
    for kills in count():
        Path(db).write_bytes(stored)
        Path(f"{db}.wal").unlink(missing_ok=True)
        arguments = [str(1 + 9 * kills), "migrate", "--schema", "beside", "--db", db]
        run = subprocess.run([sys.executable, ROOT / "tests/killed.py", *arguments], capture_output=True)
        with sqlrec.connect(db, "beside") as rec:
            assert_as_released(release.relations(rec, "beside"), "beside")
            assert_as_released(release.answers(rec), "beside")
        if run.returncode != -signal.SIGKILL:
            break
    assert kills >= 5 and run.returncode == 0


def test_a_released_model_joins_the_history_is_checked_against_and_can_be_returned_to(request):
    with sqlrec.connect(restored(release, "duckdb", request), "orders") as rec:
        lists = list(rec.recommend("u003"))
        [(fit_id, users)] = tuples(rec, "select fit_id, users from rec.fits where is_live")
        assert users == rec.info()[0].event_users
        rec.fit("popular")
        assert rec.rollback()[0].fit_id == fit_id and list(rec.recommend("u003")) == lists
        rec.sql("delete from orders.events where user_id <> 'u003'")
        with pytest.raises(sqlrec.StateError, match=f"It had {users} users"):
            rec.refresh()

"""Kills, full disks, locks and other mishaps: nothing is lost, and the message says what to do."""

import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

import duckdb
import pytest

import sqlrec
from benchmarks.generator import generate
from sqlrec import migrations
from tests.helpers import ROOT, cli, frame_of, random_matrix, rows, started, stored, tuples

RATINGS = frame_of(random_matrix(1))
MORE = frame_of(random_matrix(2, users=18))


@pytest.fixture(params=["duckdb", "postgres"])
def db(request):
    return "sqlrec.duckdb" if request.param == "duckdb" else request.getfixturevalue("postgres_url")


def state(db, schema):
    """All that a user can see, and the tables behind it."""
    with sqlrec.connect(db, schema) as rec:
        names = sorted(rec._engine.relations())
        if "model" not in names:
            return names, names
        seen = (
            stored(rec),
            tuples(
                rec, "select user_id, item_id, round(prediction * 1e6) from rec.predictions order by 1, 2"
            ),
            tuples(rec, "select user_id, rank, item_id from rec.top_recommendations order by 1, 2"),
            tuples(rec, "select method, refreshed_at is null from rec.model"),
            tuples(rec, "select method from rec.fits where is_live"),
            tuples(rec, "select user_id, arm, item_id from rec.exposures order by 1, rank"),
            "mailing" in names and tuples(rec, "select user_id, item_id from rec.mailing order by 1, rank"),
        )
        return seen, sorted(re.sub(r"\d+", "", name) for name in names)


@pytest.mark.parametrize(
    ("command", "stride"),
    [
        ("migrate", 3),
        ("load more.csv", 1),
        ("fit --method fusion --store-top 2", 23),
        ("refresh", 5),
        ("rollback 1", 9),
        ("recommend --all -n 2 --campaign spring --holdout 0.3 --into {}.mailing --replace", 4),
    ],
)
def test_a_kill_leaves_the_old_state_or_the_new(db, schema, command, stride):
    MORE.to_csv("more.csv", index=False)
    undisturbed = f"{schema}_undisturbed"
    for each in () if command == "migrate" else (schema, undisturbed):
        with sqlrec.connect(db, each) as rec:
            rec.load(RATINGS)
            rec.fit("ebcr", store_top=2)
            if command == "refresh":
                rec.load(MORE)
            elif "rollback" in command:
                rec.fit("baseline")
    old, _ = state(db, schema)
    cli(*command.format(undisturbed).split(), "--schema", undisturbed, "--db", db)
    new, tables = state(db, undisturbed)
    assert new != old

    for kills in count():
        arguments = [str(1 + kills * stride), *command.format(schema).split(), "--schema", schema, "--db", db]
        run = subprocess.run([sys.executable, ROOT / "tests/killed.py", *arguments], capture_output=True)
        if run.returncode != -signal.SIGKILL:
            break
        assert state(db, schema)[0] in (old, new)
    assert kills >= 3
    assert run.returncode == 0, run.stderr
    assert state(db, schema) == (new, tables)


@pytest.fixture
def slow_fit(db, schema):
    """A fit in another process, which has reached its pair pass, over an earlier model."""
    with sqlrec.connect(db, schema) as rec:
        rec.load(generate(150_000).eval("user = user * 20 + item // 100").eval("item = item % 100"))
        rec.fit("baseline")
    with started("fit", "--method", "ebcr", "--schema", schema, "--db", db) as process:
        assert any("Comparing users" in line for line in process.stderr)
        yield process
        process.kill()


def method_of(db, schema):
    with sqlrec.connect(db, schema) as rec:
        assert rec.recommend(20, n=1)
        return rec.info()[0].method


def test_a_second_fit_is_refused_and_ctrl_c_stops_the_first_quietly(db, schema, slow_fit):
    assert re.search(
        "locked by another process|Another sqlrec",
        cli("fit", "--schema", schema, "--db", db, status=1).stderr,
    )
    slow_fit.send_signal(signal.SIGINT)
    assert "Traceback" not in slow_fit.communicate()[1]
    assert slow_fit.returncode == 1
    assert method_of(db, schema) == "baseline"


@pytest.mark.parametrize("db", ["postgres"], indirect=True)
def test_a_dropped_connection_loses_nothing(db, schema, slow_fit):
    with sqlrec.connect(db) as admin:
        admin.sql("select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory'")
    assert "connection to PostgreSQL was lost" in slow_fit.communicate()[1]
    assert method_of(db, schema) == "baseline"


@pytest.mark.parametrize("command", ["load big.csv", "fit"])
def test_a_full_disk_loses_nothing(command):
    big = generate(60_000)
    big.to_csv("big.csv", index=False)
    with sqlrec.connect() as rec:
        rec.load(big if command == "fit" else RATINGS)
        rec.fit("baseline", ranker="ease", ease_items=50)
        before = stored(rec), tuples(rec, "select * from rec.model")
    room = 200_000
    full = started(
        *command.split(), preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    )
    said = full.communicate()[1]
    assert full.returncode == 1
    assert "disk is full" in said
    assert "Traceback" not in said
    with sqlrec.connect() as rec:
        assert (stored(rec), tuples(rec, "select * from rec.model")) == before


def test_a_read_only_file_still_answers_and_says_why_it_cannot_fit():
    with tempfile.TemporaryDirectory() as folder:
        path, me = Path(folder, "kept.duckdb"), os.geteuid()
        with sqlrec.connect(path) as rec:
            rec.load(RATINGS)
            rec.fit("baseline")
        Path(folder).chmod(0o755)
        path.chmod(0o444)
        os.seteuid(me or 65534)  # Permissions do not bind root.
        try:
            assert "baseline" in cli("info", "--db", path).stdout
            assert "read-only" in cli("fit", "--db", path, status=1).stderr
        finally:
            os.seteuid(me)


@pytest.mark.parametrize("command", ["info", "fit", "load ratings.csv"])
def test_a_file_that_is_no_database_is_left_alone(command):
    RATINGS.to_csv("ratings.csv", index=False)
    before = Path("ratings.csv").read_bytes()
    assert "not a DuckDB database" in cli(*command.split(), "--db", "ratings.csv", status=1).stderr
    assert Path("ratings.csv").read_bytes() == before


def test_each_state_that_is_not_ready_says_what_to_do():
    assert "sqlrec load" in cli("recommend", 1, status=1).stderr
    assert not Path("sqlrec.duckdb").exists()
    cli("load", "-", input=RATINGS.to_csv(index=False))
    assert "Run `sqlrec fit`" in cli("recommend", 1, status=1).stderr
    cli("fit", "--method", "baseline")
    cli("sql", "delete from rec.ratings where user_id = 'u001'")
    assert "sqlrec refresh" in cli("recommend", "u002").stderr
    cli("sql", "insert into rec.sqlrec_migrations values (999, null)")
    for command in ("info", "fit", "migrate", "drop"):
        assert "Upgrade sqlrec" in cli(command, status=1).stderr


@pytest.mark.parametrize(
    ("url", "module", "extra"),
    [("postgresql://127.0.0.1/none", "psycopg", "postgres"), ("sc://127.0.0.1", "pyspark.errors", "spark")],
)
def test_a_missing_extra_is_named(monkeypatch, url, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    for name in [name for name in sys.modules if name.startswith(f"sqlrec.engines.{extra}")]:
        monkeypatch.delitem(sys.modules, name)
    assert f'pip install ".[{extra}]"' in cli("info", "--db", url, status=2).stderr


def test_a_later_migration_applies_whole_or_not_at_all(rec, monkeypatch):
    rec.load(RATINGS)
    files = migrations.migration_files()
    latest, added = max(files) + 1, "alter table ratings add column device string"
    monkeypatch.setattr(migrations, "migration_files", lambda: files | {latest: f"{added}; nonsense"})
    with pytest.raises(sqlrec.StateError, match="sqlrec migrate"):
        rec.info()
    with pytest.raises(sqlrec.DatabaseError):
        rec.migrate()
    monkeypatch.setattr(migrations, "migration_files", lambda: files | {latest: added})
    rec.fit("baseline")
    assert rec.info()[0].format_version == latest
    assert len(rows(rec, "select device from rec.ratings")) == len(RATINGS)


def test_a_migration_can_rewrite_a_fits_tables(rec, monkeypatch):
    rec.load(RATINGS)
    rec.fit("baseline")
    rewriting = (
        "update fit.fit_parameters set value = 5.5 where name = 'high'; alter table fit.user_links add x int"
    )
    files = migrations.migration_files()
    monkeypatch.setattr(migrations, "migration_files", lambda: files | {max(files) + 1: rewriting})
    rec.migrate()
    assert tuples(rec, "select value from rec.parameters where name = 'high'") == [(5.5,)]


def test_a_callers_open_transaction_is_not_aborted():
    with duckdb.connect() as connection:
        rec = sqlrec.connect(connection)
        rec.load(RATINGS)
        rec.fit("baseline")
        connection.execute("begin; create table mine as select 1")
        for write in (lambda: rec.load(RATINGS), lambda: rec.recommend(all=True, into="picks")):
            with pytest.raises(sqlrec.StateError, match="open transaction"):
                write()
        assert connection.execute("commit; from mine").fetchall() == [(1,)]


def test_a_fit_under_a_low_memory_limit_finishes_with_the_same_numbers():
    ratings, found = generate(100_000), []
    for name, limit in (("roomy.duckdb", None), ("tight.duckdb", "80MB")):
        with sqlrec.connect(name, memory_limit=limit, threads=1) as rec:
            rec.load(ratings)
            found.append(rec.fit("ebcr")[0].alpha)
    assert found[0] == pytest.approx(found[1], abs=1e-9)


@pytest.mark.parametrize("name", ["shop.duckdb", "rec.duckdb"])
def test_work_past_the_memory_limit_spills_beside_the_database(name):
    path = Path("elsewhere", name).absolute()
    path.parent.mkdir()
    with sqlrec.connect(path, memory_limit="40MB", threads=1) as rec:
        rec.sql("create temporary table large as select md5(range::text) from range(2000000)")
        assert list(Path(f"{path}.tmp").iterdir())
    assert [each.name for each in Path().rglob("*")] == ["elsewhere", name]


def test_one_process_may_open_a_file_by_several_names_and_through_duckdb(monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    with sqlrec.connect("shop.duckdb") as rec, duckdb.connect("shop.duckdb") as own:
        rec.load(RATINGS)
        with sqlrec.connect("~/shop.duckdb") as again:
            assert sorted(
                own.execute("select user_id, item_id, rating from rec.ratings").fetchall()
            ) == stored(again)
    with sqlrec.connect("~/shop.duckdb", read_only=True) as rec:
        assert len(stored(rec)) == len(RATINGS)

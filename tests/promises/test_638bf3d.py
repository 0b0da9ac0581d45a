"""Programs written against 638bf3d, and the schemas that it wrote, give what they gave."""

import json
import lzma
import re

import pytest

import sqlrec
from sqlrec.migrations import fit_tables
from sqlrec.schema.origin import read_origin
from tests.helpers import cli, rows, tuples
from tests.promises.restoring import on_both_engines, restored
from tests.stored import release_638bf3d as release

RECORD = json.loads(lzma.decompress(release.RECORD.read_bytes()))
every_fit = pytest.mark.parametrize("name", list(release.FITS))
# 638bf3d made these claims uncounted. `test_reasons.py` holds today's to the log.
CLAIM = re.compile(
    r"(Often \w+ (after|with)|Popular with people who have \w+|Based on your interest in) (?=Title)"
)
VERB = re.compile(r"You (?:have bought|have shown interest in|are due to buy) (Title \d+)(?: before| again)?")
UNDER_NEXT = ("orders", "ruled", "linked", "beside")
SCORED = re.compile("recommend|top_recommendations|audience|explain")


def cited(reason):
    return reason and VERB.sub(r"again: \1", CLAIM.sub("linked: ", reason))


def as_migrated(rows):
    """`next` keeps its order and its parts. Its scores are now chances, and visitors get what is trending."""
    kept = (row for row in rows if row.get("signal") != "calibration" and row.get("contribution") != 0)
    return [row | {"score": None} for row in kept if row.get("basis") != "unknown_user"]


def as_refitted(rows):
    """A new fit of `next` is another model. It answers the same questions, for the same users."""
    return [dict.fromkeys(row) for row in (rows[:1] if rows and "signal" in rows[0] else rows)]


def assert_as_released(found, name, of_next=as_migrated):
    """Columns may be appended, and a reason may say more or less of the same item."""
    for question, answer in found.items():
        released = RECORD[name][question]
        if name in UNDER_NEXT and SCORED.match(question):
            answer, released = map(as_refitted if "refit" in question else of_next, (answer, released))
        if (name, question) == (
            "beside",
            "explain",
        ):  # Under --offer new, it had no part for the item itself.
            answer = [row for row in answer if row["signal"] != "again"]
        assert len(answer) == len(released), question
        for row, then in zip(answer, released, strict=True):
            assert list(row)[: len(then)] == list(then), question
            if name == "beside":  # 638bf3d took a rating of what was bought for a repeat.
                then = {column: then[column] for column in then if column != "repeat_share"}
            now, then = (each | {"reason": cited(each.get("reason"))} for each in (row, then))
            assert {column: now[column] for column in then} == pytest.approx(then, abs=1e-9), question


@every_fit
def test_a_program_gives_what_it_gave(name):
    release.open_shop("new.duckdb")
    with sqlrec.connect("new.duckdb", name) as rec:
        assert_as_released(release.fitted(rec, name) | release.answers(rec), name, as_refitted)
        assert_as_released(release.relations(rec, name) | release.carried_on(rec, name), name, as_refitted)


@pytest.mark.parametrize("name", ["orders", "linked", "beside"])
def test_a_stored_softmax_becomes_the_odds_of_a_chance(request, name):
    with sqlrec.connect(restored(release, "duckdb", request), name) as rec:
        rec.migrate()
        found = release.relations(rec, name)
        assert not tuples(rec, "select * from rec.parameters where name like 'tree%'")
    now, then = ([row["score"] for row in each["recommendations"]] for each in (found, RECORD[name]))
    assert [score / (1 - score) for score in now] == pytest.approx(then, abs=1e-9) and then
    assert_as_released({"top_recommendations": found["top_recommendations"]}, name, list)


@on_both_engines(release, quick_on_postgres=["linked_ratings", "linked", "snapshot"])
def test_a_stored_schema_answers_refreshes_and_refits(request, engine, name):
    db, source = restored(release, engine, request), release.FITS[name][0]
    with sqlrec.connect(db, name, read_only=True) as rec:
        assert_as_released(release.relations(rec, name), name, list)
        with pytest.raises(sqlrec.StateError, match="Run `sqlrec migrate`"):
            rec.recommend("u003")
    with sqlrec.connect(db, name) as rec:
        assert rec.migrate()[0] == (3, 1)
        migrated = release.answers(rec)
        assert_as_released(migrated | release.relations(rec, name), name)
        if source.startswith(("linked", "copied")):
            for relation in (source.split()[1], "items"):
                with pytest.raises(sqlrec.DatabaseError):
                    rows(rec, f"delete from rec.{relation}")
        if name == "linked":
            assert any("Often" in row["reason"] for row in migrated["recommend all"])
        assert_as_released(release.carried_on(rec, name), name)


def test_an_upgrade_that_was_cut_short_is_finished_by_the_next_command(request, monkeypatch):
    def dying(*_):
        raise KeyboardInterrupt

    with sqlrec.connect(restored(release, "duckdb", request), "snapshot") as rec:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(fit_tables, "_swap", dying)
            rec.migrate()
        assert tuples(rec, "select max(version) from rec.sqlrec_migrations") == [(2,)]
        assert_as_released(release.carried_on(rec, "snapshot"), "snapshot")
        assert tuples(rec, "select count(*) from rec.events") == [(len(release.orders()),)]


def test_a_secret_that_was_stored_is_not_shown_and_goes_with_the_upgrade(request):
    db, url = restored(release, "duckdb", request), "trino://ann@127.0.0.1/shop?schema=sales"
    urls = json.dumps({"events": f"{url}&extra_credential=hunter2"})
    with sqlrec.connect(db, "snapshot") as rec:
        changed = f"""replace(description, '"urls": {{}}', '"urls": {urls}')"""
        rows(rec, f"update rec.sqlrec_source set description = {changed}")
    said = cli("info", "--db", db, "--schema", "snapshot").output
    said += cli("migrate", "--db", db, "--schema", "snapshot").output
    assert "trino://ann" in said and "hunter2" not in said
    with sqlrec.connect(db, "snapshot") as rec:
        assert read_origin(rec._engine).urls == {"events": url}

"""Programs written against 8afdb68, and the schemas that it wrote, give what they gave."""

import json
import lzma

import pytest

import sqlrec
from tests.helpers import grid
from tests.promises.restoring import on_both_engines, restored
from tests.stored import reasons_since_638bf3d
from tests.stored import release_8afdb68 as release

RECORD = json.loads(lzma.decompress(release.RECORD.read_bytes()))
TRUE_REASONS = reasons_since_638bf3d.recorded()["8afdb68"]
# These two run on the files of `unified`.
RELATIVES = ("user_relevance", "item_relevance")
every_fit = grid("name", list(release.FITS), quick=release.FITS.keys() - RELATIVES)


def cites_a_liked_item(row):
    """8afdb68 also cited disliked ones, or gave no reason. The user `new` is added later, and likes i001."""
    title = (row["reason"] or "").removeprefix("because you rated ")
    liked = {
        (user, f"Title {int(item[1:])}")
        for user, item, rating, _ in release.ratings().to_numpy()
        if rating >= 4
    }
    return row["basis"] == "unknown_user" or (row["user_id"], title) in liked | {("new", "Title 1")}


def assert_as_released(found, name):
    """Columns may be appended, and nothing else may change."""
    for question, rows in found.items():
        released = RECORD[name][question]
        assert len(rows) == len(released), question
        for place, (row, then) in enumerate(zip(rows, released, strict=True)):
            assert list(row)[: len(then)] == list(then), question
            if "reason" in then and not cites_a_liked_item(then):
                assert row["reason"] and (cites_a_liked_item(row) or "you rated" not in row["reason"])
                then = then | {"reason": TRUE_REASONS[name][question][place]}
            assert {column: row[column] for column in then} == pytest.approx(then, abs=1e-9), question


@every_fit
def test_a_program_gives_what_it_gave(name):
    with sqlrec.connect("new.duckdb", name) as rec:
        assert_as_released(release.fitted(rec, release.FITS[name]), name)
        assert_as_released(release.relations(rec, name) | release.calls(rec), name)
    assert_as_released(release.commands("new.duckdb", name), name)
    with sqlrec.connect("new.duckdb", name) as rec:
        assert_as_released(release.carried_on(rec, release.FITS[name]), name)


@on_both_engines(release, quick_on_postgres=["blend"], left_to_all=RELATIVES)
def test_a_stored_schema_answers_refreshes_and_refits(request, engine, name):
    db = restored(release, engine, request)
    if engine == "duckdb":
        assert_as_released(release.commands(db, name), name)
    with sqlrec.connect(db, name) as rec:  # The first command migrates it, though it only asks.
        assert_as_released(release.calls(rec) | release.relations(rec, name), name)
    with sqlrec.connect(db, name, read_only=True) as rec:
        assert_as_released(release.calls(rec), name)
    with sqlrec.connect(db, name) as rec:
        assert_as_released(release.carried_on(rec, release.FITS[name]), name)
        assert rec.fit()[0].users == 40

"""Databases of generated ratings that each format's first release stored."""

import json
import lzma
from pathlib import Path

import pytest

import sqlrec
from tests.helpers import assert_same, frame, grid, tuples
from tests.stored import reasons_since_638bf3d
from tests.stored.make import HERE, answers

RELEASED_FORMATS = [1, 2]
LIKED = "select item_id from rec.ratings where user_id = 'u003' and rating >= 4"


@pytest.mark.parametrize("version", RELEASED_FORMATS)
@grid("every_schema_carries_on", [False, True], quick=[False])
def test_a_stored_database_answers_as_it_did_and_carries_on(version, every_schema_carries_on):
    Path("old.duckdb").write_bytes(lzma.decompress((HERE / f"format-{version}.duckdb.xz").read_bytes()))
    expected = json.loads((HERE / f"format-{version}.json").read_text())
    for schema, then in expected.items():
        with sqlrec.connect("old.duckdb", schema) as rec:
            rec.migrate()
            now = answers(rec)
            for question, rows in then.items():
                if version == 1 and question == "recommend":  # Its reasons also cited disliked items.
                    reasons = reasons_since_638bf3d.recorded()["format-1"][schema]
                    rows = [[*row[:-1], reason] for row, reason in zip(rows, reasons, strict=True)]
                    liked = {item.upper() for (item,) in tuples(rec, LIKED)}
                    assert {each.split()[-1] for each in reasons if "you rated" in each} <= liked
                if schema == "next" and question in ("recommend", "view"):  # A softmax is now the odds.
                    rows = [[*row[:4], row[4] / (1 + row[4]), *row[5:]] for row in rows]
                assert_same([row[: len(rows[0])] for row in now[question]], rows)  # Columns may be appended.

    with sqlrec.connect("old.duckdb", next(iter(expected))) as rec:
        rec.load(frame(("newcomer", "i001", 5), ("newcomer", "i002", 1)))
    for schema in list(expected)[:: 1 if every_schema_carries_on else 7]:
        with sqlrec.connect("old.duckdb", schema) as rec:
            assert rec.refresh()[0].refreshed_users == 1
            assert rec.fit()[0].users == 41


def test_new_files_are_in_a_format_that_duckdb_1_5_reads():
    with sqlrec.connect() as rec:
        [(tags,)] = rec.sql("select tags from duckdb_databases() where database_name = 'sqlrec'")
    assert tags["storage_version"].startswith("v1.5")

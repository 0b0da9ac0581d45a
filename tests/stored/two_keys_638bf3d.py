"""Predictors beside `next`, for which 638bf3d kept two different keys for an item; and one of its scripts.

Run with that release first on the path:
    PYTHONPATH=RELEASE:. python -P tests/stored/two_keys_638bf3d.py
"""

import json
import lzma
import tempfile
from contextlib import chdir
from pathlib import Path

import sqlrec
from tests.stored.release_8afdb68 import items, plain, ratings
from tests.stored.release_638bf3d import orders

RECORD = Path(__file__).with_name("638bf3d-two-keys.json.xz").absolute()
DUCKDB_FILE = RECORD.with_name("638bf3d-two-keys.duckdb.xz")
SCRIPT = RECORD.with_name("638bf3d-script.sql.xz")

# Between them they have every table that holds an item's key.
FITS = {
    "blend": "blend --factors 2 --max-raters 9 --user-neighbours 8",
    "aspect": "aspect --passes 3",
    "cbcf": "cbcf --clusters 3 --passes 3",
}
UNRATED = ["i000", "i004", "i011"]


def answers(rec, schema):
    stored = f"select * from {schema}.top_recommendations order by user_id, rank"
    found = {
        "predict": rec.predict(pairs=[("u003", f"i{item:03}") for item in range(24)]),
        "recommend": rec.recommend("u003", "u011", n=4),
        "similar": rec.similar("i005", n=4),
        "neighbours": rec.neighbours("u003", n=4),
        "stored": rec.sql(stored),
    }
    return {name: without_reasons(result) for name, result in found.items()}


def without_reasons(result):
    return [{name: row[name] for name in row if name != "reason"} for row in plain(result.to_dicts())]


def after_a_refresh(rec, schema):
    rec.sql(f"update {schema}.ratings set rating = 6 - rating where user_id = 'u003'")
    rec.refresh()
    return answers(rec, schema)


def record():
    found = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for schema, method in FITS.items():
            with sqlrec.connect("stored.duckdb", schema) as rec:
                rec.load(ratings().query(f"item not in {UNRATED}"))
                rec.load_events(orders())
                rec.load_items(items())
                rec.fit(method, store_top=3, offer="new")
                found[schema] = {"stored": answers(rec, schema)}
        kept = {DUCKDB_FILE: Path("stored.duckdb").read_bytes()}
        with sqlrec.connect("stored.duckdb", "cbcf") as rec:
            rec.export("model.sql")
        for schema in FITS:
            with sqlrec.connect("stored.duckdb", schema) as rec:
                found[schema]["refreshed"] = after_a_refresh(rec, schema)
        kept |= {SCRIPT: Path("model.sql").read_bytes(), RECORD: json.dumps(found).encode()}
    for path, content in kept.items():
        with lzma.open(path, "xb") as file:  # Never over an earlier record.
            file.write(content)


if __name__ == "__main__":
    record()

"""The reasons that 638bf3d gives where 8afdb68 gave none, or cited a disliked item.

Run with that release first on the path:
    PYTHONPATH=RELEASE:. python -P tests/stored/reasons_since_638bf3d.py
"""

import json
import lzma
import tempfile
from contextlib import chdir
from pathlib import Path

import sqlrec
from tests.stored import release_8afdb68 as release

RECORD = Path(__file__).with_name("reasons-since-638bf3d.json.xz").absolute()


def of_format_1():
    Path("old.duckdb").write_bytes(lzma.decompress(RECORD.with_name("format-1.duckdb.xz").read_bytes()))
    for schema in json.loads(RECORD.with_name("format-1.json").read_text()):
        with sqlrec.connect("old.duckdb", schema) as rec:
            rec.migrate()
            yield schema, [row.reason for row in rec.recommend("u003", n=3)]


def of_8afdb68():
    for schema, method in release.FITS.items():
        with sqlrec.connect("new.duckdb", schema) as rec:
            found = release.fitted(rec, method) | release.calls(rec)
        found |= release.commands("new.duckdb", schema)
        with sqlrec.connect("new.duckdb", schema) as rec:
            found |= release.carried_on(rec, method)
        with_reasons = {question: rows for question, rows in found.items() if rows and "reason" in rows[0]}
        yield schema, {question: [row["reason"] for row in rows] for question, rows in with_reasons.items()}


def record():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        found = {"format-1": dict(of_format_1()), "8afdb68": dict(of_8afdb68())}
    with lzma.open(RECORD, "xb") as file:  # Never over an earlier record.
        file.write(json.dumps(found).encode())


def recorded():
    return json.loads(lzma.decompress(RECORD.read_bytes()))


if __name__ == "__main__":
    record()

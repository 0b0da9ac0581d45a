"""What a release's commands, Python API and relations give on a small fixture, under every method.

Run with that release first on the path, it writes the record that `test_8afdb68.py` holds later ones to:
    PYTHONPATH=RELEASE:. python -P tests/stored/release_8afdb68.py
"""

import json
import lzma
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner

import sqlrec
from sqlrec.cli import main

RECORD = Path(__file__).with_name("8afdb68.json.xz").absolute()
DUCKDB_FILE = RECORD.with_name("8afdb68.duckdb.xz")
POSTGRES_DUMP = RECORD.with_name("8afdb68.postgres.sql.xz")

# By the schema that each is stored in.
FITS = {
    "blend": "blend --user-neighbours 8 --item-neighbours 9 --ease-items 20",
    "baseline": "baseline --ranker cooccurrence",
    "knn": "knn --orientation item --normalise baseline --adjust shrink --k 5",
    "ebcr": "ebcr --k 6 --prior-overlap 5",
    "user_relevance": "user-relevance --neighbours 6 --window epanechnikov",
    "item_relevance": "item-relevance --neighbours 6 --ranker ease",
    "unified": "unified --neighbours 6",
    "fusion": "fusion --neighbours 6",
}
RELATIONS = {
    "current_ratings": "user_id = 'u007'",
    "items": "true",
    "predictions": "true",
    "recommendations": "true",
    "top_recommendations": "true",
    "popular_items": "true",
    "explanations": "user_id = 'u007' and item_id < 'i004'",
    "reasons": "user_id = 'u007'",
    "tastes": "user_id = 'u007'",
    "co_ratings": "user_id = 'u007' and other_id = 'u008'",
    "concordance": "user_id = 'u007'",
    "user_neighbours": "user_id = 'u007'",
    "item_neighbours": "item_id = 'i002'",
}
COMMANDS = [
    "predict u003 i004",
    "recommend u003 nobody -n 3",
    "recommend --all -n 2 --where year>2005 --include-rated",
    "explain u003 i001",
    "similar i002 -n 3",
    "neighbours u003 -n 3",
    "info",
]
_CLOCKS = {"seconds", "fitted_at", "refreshed_at", "format_version", "settings", "fit_id"}


def ratings():
    draw = np.random.RandomState(7)  # NumPy promises this generator's stream for good.
    liking = draw.normal(size=(40, 2)) @ draw.normal(size=(2, 24))
    stars = (3.2 + 0.8 * liking + draw.normal(0, 0.7, liking.shape)).round().clip(1, 5)
    rows = [
        (f"u{user:03}", f"i{item:03}", stars[user, item], f"2024-01-{1 + (user + item) % 28:02}")
        for user, item in zip(*np.nonzero(draw.rand(40, 24) < 0.6), strict=True)
    ]
    return pd.DataFrame(rows, columns=["user", "item", "rating", "time"])


def items():
    rows = [(f"i{item:03}", f"Title {item}", 2000 + item) for item in range(24)]
    return pd.DataFrame(rows, columns=["item", "title", "year"])


def plain(rows):
    kept = [{name: row[name] for name in row if name not in _CLOCKS} for row in rows]
    return json.loads(json.dumps(kept, default=str))


def relations(rec, schema, names=RELATIONS):
    found = {}
    for name in names:
        rows = plain(rec.sql(f"select * from {schema}.{name} where {RELATIONS[name]}").to_dicts())
        keys = [key for key in rows[0] if key.endswith(("_id", "source"))] if rows else []
        found[name] = sorted(rows, key=lambda row: [str(row[key]) for key in keys])
    return found


def calls(rec):
    found = {
        "predict": rec.predict(pairs=[("u003", "i004"), ("nobody", "i001"), ("u005", "nothing")]),
        "recommend": rec.recommend("u003", "u011", "nobody", n=4),
        "recommend where": rec.recommend("u003", n=3, where="year > 2010"),
        "recommend group": rec.recommend("u003", "u004", n=3, group="least-misery"),
        "recommend all": rec.recommend(all=True, n=2),
        "explain ranking": rec.explain("u003", "i001", ranking=True),
        "explain unknown": rec.explain("nobody", "i001"),
        "similar": rec.similar("i002", n=4),
        "neighbours": rec.neighbours("u003", n=4),
    }
    return {name: plain(result.to_dicts()) for name, result in found.items()}


def commands(db, schema):
    place = ["--db", db, "--schema", schema, "--format", "json"]
    said = {line: CliRunner().invoke(main, [*line.split(), *place]).stdout for line in COMMANDS}
    return {f"sqlrec {line}": plain(json.loads(text)) for line, text in said.items()}


def fitted(rec, method, **options):
    return {
        "load": plain(rec.load(ratings()).to_dicts()),
        "load_items": plain(rec.load_items(items()).to_dicts()),
        "fit": plain(rec.fit(method, store_top=3, **options).to_dicts()),
    }


def carried_on(rec, method, **options):
    news = [("new", "i001", 5), ("new", "i002", 1), ("u003", "i004", 1)]
    rec.load(pd.DataFrame(news, columns=["user", "item", "rating"]))
    found = {
        "refresh": rec.refresh(),
        "recommend after refresh": rec.recommend("new", "u003", "u007", n=4),
        "forget": rec.forget("u005"),
        "recommend after forget": rec.recommend("u007", n=4),
        "evaluate": rec.evaluate(method, folds=2, n=3, **options),
    }
    return {name: plain(result.to_dicts()) for name, result in found.items()}


def record():
    from tests import servers

    found = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder), servers.postgres_server() as url:
        for schema, method in FITS.items():
            for db in (url, "stored.duckdb"):
                with sqlrec.connect(db, schema) as rec:
                    found[schema] = fitted(rec, method) | relations(rec, schema) | calls(rec)
            found[schema] |= commands("stored.duckdb", schema)
        dump = subprocess.check_output([servers.postgres_programs() / "pg_dump", "--no-owner", url])
        kept = {DUCKDB_FILE: Path("stored.duckdb").read_bytes(), POSTGRES_DUMP: dump}
        for schema, method in FITS.items():
            with sqlrec.connect("stored.duckdb", schema) as rec:
                found[schema] |= carried_on(rec, method)
    for path, content in (kept | {RECORD: json.dumps(found).encode()}).items():
        with lzma.open(path, "xb") as file:  # Never over an earlier record.
            file.write(content)


if __name__ == "__main__":
    record()

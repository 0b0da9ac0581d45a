"""What 638bf3d's commands, Python API and relations give for ratings and for events, loaded and linked.

Run with that release first on the path, it writes the record that `test_638bf3d.py` holds later ones to:
    PYTHONPATH=RELEASE:. python -P tests/stored/release_638bf3d.py
"""

import json
import lzma
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd

import sqlrec
from tests import servers
from tests.stored.release_8afdb68 import items, plain, ratings

RECORD = Path(__file__).with_name("638bf3d.json.xz").absolute()
DUCKDB_FILE = RECORD.with_name("638bf3d.duckdb.xz")
POSTGRES_DUMP = RECORD.with_name("638bf3d.postgres.sql.xz")

# By the schema that each is stored in: how its data comes, and its method.
FITS = {
    "blend": ("ratings", "blend --factors 2 --user-neighbours 8 --ease-items 20"),
    "linked_ratings": ("linked ratings", "ebcr --k 6 --prior-overlap 5"),
    "orders": ("events", "next --horizon 14d"),
    "ruled": ("events", "next --offer new --where year>2003 --boost year/2000.0 --exclude shop.barred"),
    "ease": ("events", "ease"),
    "linked": ("linked events", "next"),
    "snapshot": ("copied events", "trending"),
    "beside": ("ratings and events", "baseline --ranker next --offer new"),
}
RELATIONS = {
    "items": "true order by item_id",
    "events": "user_id = 'u007' order by occurred_at, item_id, quantity",
    "current_ratings": "user_id = 'u007' order by item_id",
    "predictions": "user_id = 'u007' order by item_id",
    "recommendations": "user_id = 'u007' order by rank",
    "top_recommendations": "true order by user_id, rank",
    "popular_items": "true order by rank",
    "trending_items": "true order by rank",
    "items_together": "item_id = 'i002' order by rank",
    "item_neighbours": "item_id = 'i002' order by rank",
}


def orders():
    draw, lines = np.random.RandomState(8), []  # NumPy promises this generator's stream for good.
    for user in range(40):
        item = draw.randint(24)
        for day in sorted(draw.choice(90, draw.randint(2, 7), replace=False)):
            time = pd.Timestamp("2024-01-01") + pd.Timedelta(days=day, minutes=user)
            for _ in range(draw.randint(1, 4)):
                item = (item + draw.choice([1, 1, 1, 2, 7])) % 24
                lines.append((f"u{user:03}", f"i{item:03}", time, draw.randint(1, 4), f"b{user}-{day}"))
    return pd.DataFrame(lines, columns=["user", "item", "time", "quantity", "basket"])


def open_shop(db):
    """The user's own tables, which some schemas link to."""
    with sqlrec.connect(db, "staging") as rec:
        rec.load(ratings())
        rec.load_events(orders())
        rec.load_items(items())
        rec.sql("create schema shop")
        for name, source in {"reviews": "ratings", "lines": "events", "products": "items"}.items():
            columns = "user_id, item_id, occurred_at, quantity, basket_id" if name == "lines" else "*"
            rec.sql(f"create table shop.{name} as select {columns} from staging.{source}")
        rec.sql("create table shop.barred as select 'u003' as user_id, 'i005' as item_id")
        rec.drop(all=True)


def fitted(rec, name):
    data, method = FITS[name]
    if data == "linked ratings":
        found = {"link": rec.link("shop.reviews", items="shop.products")}
    elif data in ("linked events", "copied events"):
        found = {"link": rec.link_events("shop.lines", items="shop.products", snapshot="copied" in data)}
    else:
        found = {"load_items": rec.load_items(items())}
        found |= {"load": rec.load(ratings())} if "ratings" in data else {}
        found |= {"load_events": rec.load_events(orders())} if "events" in data else {}
    return recorded(found | {"fit": rec.fit(method, store_top=3)})


def answers(rec):
    found = {
        "recommend": rec.recommend("u003", "u011", "nobody", n=4),
        "recommend with rules": rec.recommend("u003", n=3, where="year > 2010", offer="new"),
        "recommend basket": rec.recommend(basket=["i005", "i006"], n=3, offer="new"),
        "recommend all": rec.recommend(all=True, n=2),
        "audience": rec.audience("i009", n=4),
        "together": rec.together("i002", n=4),
        "trending": rec.trending(n=4),
        "similar": rec.similar("i002", n=4),
        "explain": rec.explain("u003", "i001", ranking=True),
    }
    return recorded(found)


def relations(rec, name):
    selects = {each: f"select * from {name}.{each} where {rows}" for each, rows in RELATIONS.items()}
    return recorded({each: rec.sql(select) for each, select in selects.items()})


def carried_on(rec, name):
    """A second night. Linked tables stay as they are, since several schemas read them."""
    data, news = FITS[name][0], pd.DataFrame({"user": "new", "item": ["i001", "i002"], "time": "2024-03-30"})
    if data == "ratings":
        rec.load(news.assign(rating=5))
    elif data.split()[0] not in ("linked", "copied"):
        rec.load_events(pd.concat([orders()[-20:], news.assign(quantity=1, basket="b")]))
    found = {"refresh": rec.refresh(), "recommend after refresh": rec.recommend("new", "u003", n=4)}
    return recorded(found | {"refit": rec.fit(), "recommend after refit": rec.recommend("new", "u003", n=4)})


def recorded(results):
    return {question: plain(result.to_dicts()) for question, result in results.items()}


def record():
    found = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder), servers.postgres_server() as url:
        for db in (url, "stored.duckdb"):
            open_shop(db)
            for name in FITS:
                with sqlrec.connect(db, name) as rec:
                    found[name] = fitted(rec, name) | answers(rec) | relations(rec, name)
        dump = subprocess.check_output([servers.postgres_programs() / "pg_dump", "--no-owner", url])
        kept = {DUCKDB_FILE: Path("stored.duckdb").read_bytes(), POSTGRES_DUMP: dump}
        for name in FITS:
            with sqlrec.connect("stored.duckdb", name) as rec:
                found[name] |= carried_on(rec, name)
    for path, content in (kept | {RECORD: json.dumps(found).encode()}).items():
        with lzma.open(path, "xb") as file:  # Never over an earlier record.
            file.write(content)


if __name__ == "__main__":
    record()

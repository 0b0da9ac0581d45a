"""`python -m tests.stored.make` keeps a database of today's format, with its answers, for later releases."""

import json
import lzma
import tempfile
from pathlib import Path

import sqlrec
from sqlrec.migrations import migration_files
from sqlrec.models import METHODS
from sqlrec.models.rankers import RANKERS
from tests.helpers import frame_of, random_matrix, tuples

HERE = Path(__file__).parent
# The first schema holds the ratings, and the others link to it.
FITS = {name.replace("-", "_"): (name, {}) for name in METHODS}
FITS |= {name: (name, {"passes": 3}) for name in ("svd", "aspect", "fmm", "cbcf", "scbpcc")}
FITS["svd_plus"] = (FITS.pop("svd++")[0], {"passes": 3, "factors": 2})
FITS["blend"] = ("blend", {"factors": 2})
FITS["knn"] = ("knn", {"orientation": "item", "ranker": "cooccurrence"})


def answers(rec):
    pairs = [("u003", "i004"), ("u005", "i001"), ("u005", "new")]
    return {
        "predict": [] if rec.info()[0].method in RANKERS else list(map(list, rec.predict(pairs=pairs))),
        "recommend": list(map(list, rec.recommend("u003", n=3))),
        "similar": list(map(list, rec.similar("i002", n=2))),
        "view": tuples(
            rec, "select * from rec.recommendations where user_id = 'u007' and rank <= 3 order by rank"
        ),
        "stored": tuples(rec, "select * from rec.top_recommendations where user_id = 'u009' order by rank"),
        "ratings": tuples(rec, "select count(*), sum(rating) from rec.current_ratings"),
    }


def make():
    ratings, found = frame_of(random_matrix(7, users=40, items=24)), {}
    name, first = f"format-{max(migration_files())}", next(iter(FITS))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "stored.duckdb")
        for schema, (method, options) in FITS.items():
            with sqlrec.connect(path, schema) as rec:
                if schema == first:
                    rec.load(ratings)
                    rec.load_items(
                        ratings[["item"]].drop_duplicates().assign(title=lambda it: it.item.str.upper())
                    )
                else:
                    rec.link(f"{first}.ratings", items=f"{first}.items", snapshot=schema == "baseline")
                if method in RANKERS:
                    rec.load_events(
                        ratings[["user", "item"]].assign(time=1_700_000_000 + ratings.index % 7 * 86400)
                    )
                rec.fit(method, store_top=2, **options)
                found[schema] = answers(rec)
        with lzma.open(HERE / f"{name}.duckdb.xz", "xb") as kept:  # Never over an earlier one.
            kept.write(path.read_bytes())
    lines = (f"{json.dumps(schema)}: {json.dumps(each)}" for schema, each in found.items())
    (HERE / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    make()

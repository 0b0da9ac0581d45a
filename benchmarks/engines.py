"""The same fits on DuckDB and on PostgreSQL: their times, and how far their answers differ."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import sqlrec
from benchmarks.data import Sizes, ebcr_folds
from benchmarks.event_tasks import whole_log
from benchmarks.generator import generate_events
from benchmarks.measuring import print_table, seconds_of
from tests.servers import postgres_server

_LISTED_USERS = 20


def _fits(sizes: Sizes) -> Iterator[tuple[str, str, pd.DataFrame]]:
    for name in sizes.pick(("ml-100k", "ml-1m"), ["generated"]):
        yield name, "blend", next(ebcr_folds(sizes.ratings(name)))[0]
    yield "generated events", "next", generate_events(sizes.pick(40_000, 1000))
    if not sizes.tiny:
        yield "amazon-beauty", "next", whole_log("amazon-beauty", tiny=False).fitted


def _fitted(target: Any, schema: str, method: str, data: pd.DataFrame) -> tuple[float, pd.DataFrame]:
    with sqlrec.connect(target, schema) as rec:
        (rec.load_events if method == "next" else rec.load)(data)
        seconds = seconds_of(rec.fit, method)
        return seconds, rec.recommend(list(data.iloc[:, 0].unique()[:_LISTED_USERS])).to_pandas()


def run(sizes: Sizes, folder: Path) -> None:
    with postgres_server() as url:
        for number, (name, method, data) in enumerate(_fits(sizes)):
            (duck, ours), (postgres, theirs) = (
                _fitted(target, f"trial_{number}", method, data)
                for target in (folder / "benchmark.duckdb", url)
            )
            row = {"DuckDB, s": duck, "PostgreSQL, s": postgres, "times as long": postgres / duck}
            row |= {"largest difference of a score": f"{(ours.score - theirs.score).abs().max():.0e}"}
            row |= {f"same top tens, {_LISTED_USERS} users": ours.item_id.equals(theirs.item_id)}
            print_table(f"Fitting {method} to {name}", [row])

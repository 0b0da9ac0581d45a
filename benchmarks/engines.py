"""The same fits on DuckDB, PostgreSQL and Spark: their times, and how far their answers differ."""

from pathlib import Path
from typing import Any

import sqlrec
from benchmarks.data import Sizes, ebcr_folds
from benchmarks.measuring import print_table, seconds_of
from tests.servers import postgres_server, spark_server

_LISTED_USERS = 20


def run(sizes: Sizes, folder: Path) -> None:
    train, test = next(ebcr_folds(sizes.ratings("ml-100k")))
    users = list(train.user.unique()[:_LISTED_USERS])
    rows: list[dict[str, Any]] = []
    first: dict[str, Any] = {}

    def measure(engine: str, target: Any, *more: str) -> None:
        with sqlrec.connect(target) as rec:
            rec.load(train)
            for method in sizes.pick(("ebcr", "blend --factors 0", *more), ["baseline"]):
                seconds = seconds_of(rec.fit, method)
                predicted = rec.predict(pairs=test).to_pandas().prediction
                listed = [row.item_id for row in rec.recommend(users)]
                duck_predicted, duck_listed = first.setdefault(method, (predicted, listed))
                rows.append(
                    {
                        "engine": engine,
                        "method": method,
                        "fit, s": seconds,
                        "largest difference from DuckDB": f"{(predicted - duck_predicted).abs().max():.0e}",
                        f"same top tens, {len(users)} users": listed == duck_listed,
                    }
                )

    measure("DuckDB", folder / "benchmark.duckdb", "blend")
    if not sizes.tiny:
        with postgres_server() as url:
            measure("PostgreSQL", url, "blend")
        with spark_server() as (session, _):
            measure("Spark", session)
    print_table("ML-100K, first fold", rows)

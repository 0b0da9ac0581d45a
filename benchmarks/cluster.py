"""Whole fits on two real executors, with Spark's own settings, beside DuckDB's."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.data import Sizes, ebcr_folds, write_split
from benchmarks.event_tasks import grocer, ndcg, tasks
from benchmarks.events import loaded
from benchmarks.measuring import errors, print_table, read, sqlrec_command
from tests.servers import TWO_EXECUTORS, spark_process

Measure = Callable[[str], dict[str, float]]


def _of_ratings(sizes: Sizes, folder: Path) -> Measure:
    def measure(db: str) -> dict[str, float]:
        write_split(*next(ebcr_folds(sizes.ratings("ml-1m"))), folder)
        sqlrec_command(folder, "load", "train.csv", db=db)
        fitting = sqlrec_command(folder, "fit", *sizes.pick([], ["--factors", 0]), db=db)
        sqlrec_command(folder, "predict", "--pairs", "test.csv", "--output", "predictions.csv", db=db)
        return {"fit, s": fitting.seconds, "RMSE": errors(folder)["RMSE"]}

    return measure


def _of_events(sizes: Sizes, folder: Path) -> Measure:
    task = next(tasks(tiny=True)) if sizes.tiny else grocer("any", back=0)

    def measure(db: str) -> dict[str, float]:
        loaded(task, folder, db=db)
        fitting = sqlrec_command(folder, "fit", *task.options, db=db)
        sqlrec_command(folder, "sql", "select * from rec.top_recommendations", "--output", "lists.csv", db=db)
        return {"fit, s": fitting.seconds, "nDCG@10": ndcg(read(folder, "lists"), task.truths)}

    return measure


def run(sizes: Sizes, folder: Path) -> None:
    for title, measuring in (("next on Complete Journey", _of_events), ("blend on ML-1M", _of_ratings)):
        measure = measuring(sizes, folder)
        (folder / "benchmark.duckdb").unlink(missing_ok=True)
        rows = [{"": "DuckDB"} | measure("benchmark.duckdb")]
        with spark_process(TWO_EXECUTORS) as (address, _):
            print_table(title, [*rows, {"": "Spark, two executors"} | measure(address)])

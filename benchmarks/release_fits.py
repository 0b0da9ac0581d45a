"""Two fits beside the last release's: `blend` on very sparse ratings, and `next` on a small log on Spark."""

from pathlib import Path

from benchmarks.data import Sizes, ebcr_folds, write_split
from benchmarks.generator import generate_events
from benchmarks.measuring import errors, print_table, sqlrec_command
from benchmarks.release import RELEASE, checked_out
from tests.servers import spark_process

Sources = dict[str, Path | None]


def _epinions(sizes: Sizes, folder: Path, sources: Sources) -> None:
    write_split(*next(ebcr_folds(sizes.ratings("epinions"))), folder)
    rows = []
    for name, source in sources.items():
        (folder / "benchmark.duckdb").unlink(missing_ok=True)
        sqlrec_command(folder, "load", "train.csv", source=source)
        cost = sqlrec_command(folder, "fit", source=source)
        sqlrec_command(folder, "predict", "--pairs", "test.csv", "--output", "predictions.csv", source=source)
        rows.append({"": name, "fit, s": cost.seconds, "peak MB": cost.peak_mb} | errors(folder))
    print_table("blend on Epinions", rows)


def _on_spark(sizes: Sizes, folder: Path, sources: Sources) -> None:
    generate_events(events := sizes.pick(40_000, 500)).to_csv(folder / "events.csv", index=False)
    rows = []
    for name, source in sources.items():
        with spark_process("local[2]") as (address, _):
            sqlrec_command(folder, "load-events", "events.csv", source=source, db=address)
            rows.append(
                {"": name, "fit, s": sqlrec_command(folder, "fit", source=source, db=address).seconds}
            )
    print_table(f"next on {events:,} generated events, in a new local Spark with its own settings", rows)


def run(sizes: Sizes, folder: Path) -> None:
    sources = {"sqlrec": None, RELEASE: checked_out(folder)}
    _epinions(sizes, folder, sources)
    _on_spark(sizes, folder, sources)

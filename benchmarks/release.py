"""`next` beside the last release's, from the files to every stored list."""

import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import Sizes
from benchmarks.event_tasks import Task, amazon, grocer
from benchmarks.events import loaded
from benchmarks.generator import generate_catalogue, generate_events
from benchmarks.measuring import print_table, sqlrec_command

RELEASE = "638bf3d"


def _tasks(sizes: Sizes) -> Iterator[Task]:
    items = sizes.pick(200_000, 2000)
    events = generate_events(1000).set_axis(["user_id", "item_id", "timestamp"], axis=1)
    yield Task(
        f"1,000 events, {items:,} items", events, events[:0], events[:0], (), generate_catalogue(items)
    )
    if not sizes.tiny:
        yield from (amazon("beauty", back=0), grocer("any", back=0))


def checked_out(folder: Path) -> Path:
    archive, release = folder / "release.tar", folder / "release"
    subprocess.run(
        ["git", "archive", "--output", archive, RELEASE], check=True, cwd=Path(__file__).parents[1]
    )
    with tarfile.open(archive) as files:
        files.extractall(release, filter="data")
    sqlrec_command(folder, "demo", "--db", "warm.duckdb", source=release)  # Its first command parses its SQL.
    return release


def run(sizes: Sizes, folder: Path) -> None:
    release = checked_out(folder)
    for task in _tasks(sizes):
        rows = []
        for name, source in (("sqlrec", None), (RELEASE, release)):
            cost = loaded(task, folder, source=source) + sqlrec_command(
                folder, "fit", *task.options, source=source
            )
            rows.append({"": name, "seconds": cost.seconds, "peak MB": cost.peak_mb})
        print_table(task.name, rows)

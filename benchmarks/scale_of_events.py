"""How a fit of `next` grows with the log."""

from pathlib import Path

from benchmarks.data import Sizes
from benchmarks.generator import generate_events
from benchmarks.measuring import print_table, sqlrec_command


def run(sizes: Sizes, folder: Path) -> None:
    rows = []
    for events in sizes.pick((1_000_000, 10_000_000), [2000]):
        (folder / "benchmark.duckdb").unlink(missing_ok=True)
        generate_events(events).to_csv(folder / "events.csv", index=False)
        loading = sqlrec_command(folder, "load-events", "events.csv", "--memory-limit", "4GB")
        fitting = sqlrec_command(folder, "fit", "--memory-limit", "4GB")
        size = (folder / "benchmark.duckdb").stat().st_size / 2**20
        loaded = {"events": f"{events:,}", "load, s": loading.seconds, "load, MB": loading.peak_mb}
        rows.append(loaded | {"fit, s": fitting.seconds, "fit, MB": fitting.peak_mb, "file, MB": size})
    print_table("Generated events, with stored lists, under --memory-limit 4GB", rows)

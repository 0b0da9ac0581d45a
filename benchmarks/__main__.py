import importlib
import tempfile
from pathlib import Path

import click

from benchmarks.data import Sizes

PARTS = (
    "speed",
    "accuracy",
    "events",
    "release",
    "release_fits",
    "serving",
    "refreshing",
    "nights",
    "campaigns",
    "scale",
    "scale_of_events",
    "engines",
    "cluster",
    "ebcr",
    "relevance",
)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice([*PARTS, "papers"]))
@click.option("--tiny", is_flag=True, help="Use a few generated ratings, only to see that it all runs.")
def main(parts: tuple[str, ...], tiny: bool) -> None:
    """Run benchmarks (by default all), and print Markdown tables. `papers` is ebcr and relevance."""
    for named in parts or PARTS:
        for part in PARTS[-2:] if named == "papers" else [named]:
            with tempfile.TemporaryDirectory(prefix="sqlrec-") as folder:
                importlib.import_module(f"benchmarks.{part}").run(Sizes(tiny), Path(folder))


main(prog_name="python -m benchmarks")

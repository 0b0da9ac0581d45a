"""Commands that measure methods. None touches the stored model."""

import shlex
from typing import Any

import click

from sqlrec.cli.options import METHOD, SPLIT, choice, command, same_database
from sqlrec.evaluation.comparison import MEASURES
from sqlrec.messages import inform
from sqlrec.methods import OPTION_NAMES
from sqlrec.recommender import DEFAULT_SCHEMA, Recommender
from sqlrec.result import Result


@command("evaluate --method ebcr --k 40 --folds 5", prints="record")
@SPLIT
@METHOD
def evaluate(rec: Recommender, **options: Any) -> Result:
    """Measure a method on held-out ratings."""
    return rec.evaluate(**options)


@command('compare baseline "ebcr --k 40" blend')
@click.argument("methods", metavar="[METHOD]...", nargs=-1)
@SPLIT
def compare(rec: Recommender, methods: tuple[str, ...], **options: Any) -> Result:
    """Measure methods, each with its options, on the same splits.

    With none named, they are baseline, ebcr, unified and blend. A gap is the difference from the best
    method, with its standard error (se) and the p-value of a paired Wilcoxon test over users.
    """
    result = rec.compare(*methods, **options)
    if "given" not in result.columns:
        best = (
            f"{measure}: {row.method}"
            for measure in MEASURES
            for row in result
            if row[measure] is not None and row[f"{measure}_gap"] is None
        )
        click.get_current_context().call_on_close(lambda: inform(f"\nBest by {'; by '.join(best)}"))
    return result


@command("tune --method ebcr --k 20,40,80 --adjust ebcr,significance")
@choice("--metric", MEASURES, "What the winner is best at (rmse).")
@SPLIT
@METHOD
def tune(rec: Recommender, **options: Any) -> Result:
    """Search for the best options, and print the command that fits them.

    Give any option of a method several values, with commas between. With none, a few usual ones are
    tried. The first split's test ratings are kept from the search, and measure its winner.
    """
    lists = {name: value.split(",") for name, value in options.items() if name in OPTION_NAMES}
    result = rec.tune(**options | lists)
    context = click.get_current_context()
    schema = context.params["schema"]
    place = same_database() + ("" if schema == DEFAULT_SCHEMA else f" --schema {shlex.quote(schema)}")
    context.call_on_close(lambda: inform(f"\nTo fit the winner, run:\n  {result[0].command}{place}"))
    return result


@command("report report.html", prints=None)
@click.argument("path", metavar="FILE.html")
def report(rec: Recommender, path: str) -> None:
    """Write one HTML page on the data, the fit and its quality."""
    rec.report(path)


COMMANDS = [evaluate, compare, tune, report]

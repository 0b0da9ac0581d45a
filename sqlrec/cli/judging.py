"""Commands that measure methods. None touches the stored model."""

import shlex
from typing import Any

import click

from sqlrec.cli.options import METHOD, SPLIT, choice, command, ranking_option, same_database, together
from sqlrec.commands.judging import SHARED_BY_RANKERS
from sqlrec.evaluation.comparison import MEASURES
from sqlrec.messages import inform
from sqlrec.models import OPTION_NAMES
from sqlrec.recommender import DEFAULT_SCHEMA, Recommender
from sqlrec.result import Result

# These have commas of their own.
_WHOLE = ("kinds", "goal", "item_features", "where", "boost", "exclude")
_DECIDING = (
    "method",
    "given",
    "users",
    "rmse",
    "rmse_p",
    "ndcg",
    "ndcg_p",
    "new_ndcg",
    "repeat_ndcg",
    "seconds",
)


@command("evaluate --method ebcr --k 40 --folds 5", prints="record")
@SPLIT
@METHOD
def evaluate(rec: Recommender, **options: Any) -> Result:
    """Measure a method on held-out ratings or events."""
    return rec.evaluate(**options)


def _deciding(whole: Result) -> Result:
    names = [name for name in whole.columns if name in _DECIDING]
    return Result(names, [[row[name] for name in names] for row in whole])


@command('compare baseline "ebcr --k 40" blend', in_brief=_deciding)
@click.argument("methods", metavar="[METHOD]...", nargs=-1)
@SPLIT
@together(*map(ranking_option, SHARED_BY_RANKERS))
def compare(rec: Recommender, methods: tuple[str, ...], **options: Any) -> Result:
    """Measure methods, each with its options, on the same splits.

    With none named, they are baseline, ebcr, unified and blend, or for events the rankers. A p-value is
    that of a paired Wilcoxon test over users, against the best method. CSV and JSON add MAE, each gap from
    the best with its standard error, and coverage.
    """
    result = rec.compare(*methods, **options)
    if "given" not in result.columns:
        best = (
            f"{measure}: {row.method}"
            for measure in MEASURES
            for row in result
            if measure in result.columns
            and row[measure] is not None
            and getattr(row, "users", "known") == "known"
            and row[f"{measure}_gap"] is None
        )
        click.get_current_context().call_on_close(lambda: inform(f"\nBest by {'; by '.join(best)}"))
    return result


@command("tune --method ebcr --k 20,40,80 --adjust ebcr,significance")
@choice("--metric", MEASURES, "What the winner is best at (rmse; ndcg where ratings carry no signal).")
@SPLIT
@METHOD
def tune(rec: Recommender, **options: Any) -> Result:
    """Search for the best options, and print the command that fits them.

    Give any option of a method several values, with commas between. With none, a few usual ones are
    tried. The first split's test ratings are kept from the search, and measure its winner.
    """
    lists = {
        name: value.split(",")
        for name, value in options.items()
        if name in OPTION_NAMES and name not in _WHOLE
    }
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

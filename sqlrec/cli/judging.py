"""Commands that measure methods and campaigns. None touches the stored model."""

import shlex
from typing import Any

import click

from sqlrec.cli.command import command, same_database
from sqlrec.cli.options import (
    METHOD,
    argument,
    arguments,
    choice,
    declared,
    ranking_options,
    single,
    switch,
    text,
)
from sqlrec.commands.judging import SHARED_BY_RANKERS
from sqlrec.evaluation.comparison import MEASURES
from sqlrec.evaluation.splitting import Splitting
from sqlrec.messages import inform
from sqlrec.models import OPTION_NAMES
from sqlrec.recommender import DEFAULT_SCHEMA, Recommender
from sqlrec.result import Result

# These have commas of their own.
_WHOLE = ("kinds", "goal", "item_features", "where", "boost", "exclude", "only", "ignore")
_DECIDING = "method given users rmse rmse_p ndcg ndcg_p new_ndcg repeat_ndcg seconds".split()
_SPLIT = (
    single("test", "FILE", "Test on these ratings, and leave their pairs out of training."),
    text("--after", "TIME", "Test on what came from this time on (UTC)."),
    switch("--last", "Test on each user's last occasion (the default for events)."),
    text("--given", "N[,N...]", "Test on new users who reveal N ratings each."),
    *(declared(name, option) for name, option in Splitting.options().items()),
)


def _deciding(whole: Result) -> Result:
    names = [name for name in whole.columns if name in _DECIDING]
    return Result(names, [[row[name] for name in names] for row in whole])


def _compare(rec: Recommender, *methods: str, **options: Any) -> Result:
    result = rec.compare(*methods, **options)
    if "given" not in result.columns:
        best = (
            f"{measure}: {row['method']}"
            for measure in MEASURES
            for row in result.to_dicts()
            if row.get(measure) is not None and row[f"{measure}_gap"] is None and row.get("users") != "new"
        )
        click.get_current_context().call_on_close(lambda: inform(f"\nBest by {'; by '.join(best)}"))
    return result


def _tune(rec: Recommender, **options: Any) -> Result:
    typed = {name for name, value in options.items() if isinstance(value, str)}
    searched = typed & set(OPTION_NAMES) - set(_WHOLE)
    result = rec.tune(**options | {name: options[name].split(",") for name in searched})
    context = click.get_current_context()
    schema = context.params["schema"]
    place = same_database() + ("" if schema == DEFAULT_SCHEMA else f" --schema {shlex.quote(schema)}")
    context.call_on_close(lambda: inform(f"\nTo fit the winner, run:\n  {result[0].command}{place}"))
    return result


COMMANDS = [
    command(
        "evaluate --method ebcr --k 40 --folds 5",
        "Measure a method on held-out ratings or events.",
        *_SPLIT,
        *METHOD,
        prints="record",
    ),
    command(
        'compare baseline "ebcr --k 40" blend',
        "Measure methods, each with its options, on the same splits.\n\n"
        "With none named, they are baseline, ebcr, unified and blend, or for events the rankers. A p-value "
        "is that of a paired Wilcoxon test over users, against the best method. CSV and JSON add MAE, each "
        "gap from the best with its standard error, and coverage.",
        arguments("methods", "[METHOD]..."),
        *_SPLIT,
        *ranking_options(*SHARED_BY_RANKERS),
        call=_compare,
        in_brief=_deciding,
    ),
    command(
        "tune --method ebcr --k 20,40,80 --adjust ebcr,significance",
        "Search for the best options, and print the command that fits them.\n\n"
        "Give any option of a method several values, with commas between. With none, a few usual ones are "
        "tried. The first split's test ratings are kept from the search, and measure its winner.",
        choice(
            "--metric", MEASURES, "What the winner is best at (rmse; ndcg where ratings carry no signal)."
        ),
        *_SPLIT,
        *METHOD,
        call=_tune,
    ),
    command(
        "effect spring-mailing --horizon 14d",
        "Show what a campaign earned.",
        argument("name"),
        single("horizon", "TIME", "How long after each user's list to count (14d)."),
    ),
    command(
        "report report.html",
        "Write one HTML page on the data, the fit and its quality.",
        argument("path", metavar="FILE.html"),
        prints=None,
    ),
]

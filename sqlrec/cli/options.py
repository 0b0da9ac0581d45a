"""Options that several commands share, and the wrapper that connects and prints for all of them."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from sqlrec.cli.output import FORMATS, deliver, format_for
from sqlrec.errors import OutdatedSchema, SqlrecError
from sqlrec.evaluation.splitting import Splitting
from sqlrec.models import DEFAULT_METHOD, METHODS, OPTION_NAMES, method_named, options_of
from sqlrec.models.ranking import Ranking
from sqlrec.recommender import DEFAULT_DATABASE, DEFAULT_SCHEMA, Recommender, connect
from sqlrec.result import Result
from sqlrec.settings import Option, flag, only_one

Decorator = Callable[[Any], Any]
Options = Mapping[str, Any]

_DEFAULTS = {name: method_named(name, {}).settings() for name in METHODS}


def together(*decorators: Decorator) -> Decorator:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def switch(name: str, help: str) -> Decorator:
    return click.option(name, is_flag=True, help=help)


def text(name: str, metavar: str, help: str) -> Decorator:
    return click.option(name, metavar=metavar, help=help)


def choice(name: str, values: Iterable[str], help: str) -> Decorator:
    return click.option(name, type=click.Choice(list(values)), help=help)


_CONNECTION = together(
    click.option(
        "--db",
        metavar="DB",
        envvar="SQLREC_DB",
        default=DEFAULT_DATABASE,
        help=f"A DuckDB path, a postgresql:// URL or an sc:// address (SQLREC_DB, or {DEFAULT_DATABASE}).",
    ),
    click.option(
        "--schema", metavar="NAME", default=DEFAULT_SCHEMA, help=f"Where the model lives ({DEFAULT_SCHEMA})."
    ),
    click.option("--threads", type=int, metavar="N", help="How many cores DuckDB may use."),
    text("--memory-limit", "SIZE", "How much memory DuckDB may use, such as 4GB."),
)
_OUTPUT = together(
    choice("--format", FORMATS, "How rows are written (table, or as --output's name suggests)."),
    text("--output", "FILE", "Write the rows there instead of to standard output."),
)


def command(
    example: str,
    *,
    writes: bool | Callable[[Options], bool] = False,
    creates: bool = False,
    prints: str | None = "table",
    in_brief: Callable[[Result], Result] = lambda whole: whole,
) -> Callable[[Callable[..., Any]], click.Command]:
    """Make a command of a function that takes a Recommender and the options that were given.

    `in_brief` picks what a table for people shows. CSV and JSON hold it all.
    """

    def decorate(function: Callable[..., Any]) -> click.Command:
        @wraps(function)
        def run(db: str, schema: str, threads: int | None, memory_limit: str | None, **options: Any) -> None:
            output = options.pop("output", None)
            form = options.pop("format", None) or format_for(output)
            options = {name: value for name, value in options.items() if value is not None}
            # A reader leaves a DuckDB file open to other readers, and reports a missing one.
            exists = "://" in db or db == ":memory:" or Path(db).expanduser().exists()
            writing = (writes(options) if callable(writes) else writes) and (creates or exists)
            opening = partial(connect, db, schema, threads=threads, memory_limit=memory_limit)
            try:
                with opening(read_only=not writing) as rec:
                    result = function(rec, **options)
            except OutdatedSchema:
                with _open_to_migrate(opening, schema) as rec:
                    result = function(rec, **options)
            if prints:
                deliver(
                    in_brief(result) if form == "table" else result,
                    form,
                    output,
                    as_record=prints == "record",
                )

        made = click.command(function.__name__.replace("_", "-"), epilog=f"\b\nExample:\n  sqlrec {example}")(
            run
        )
        return _with_shared(made, prints)

    return decorate


def _open_to_migrate(opening: Callable[[], Recommender], schema: str) -> Recommender:
    """Only an older schema makes a command that asks open its database for writing."""
    try:
        return opening()
    except SqlrecError as error:
        raise OutdatedSchema(schema, error) from None


def same_database() -> str:
    """--db as typed, for a command that we suggest. A URL may hold a password, so it is not repeated."""
    context = click.get_current_context()
    if context.get_parameter_source("db") is not click.core.ParameterSource.COMMANDLINE:
        return ""
    db = context.params["db"]
    return f" --db {'URL' if '://' in db else shlex.quote(db)}"


def _with_shared(made: click.Command, prints: str | None) -> click.Command:
    """Append the shared options, so that help lists a command's own first."""
    shared = click.command()(together(*([_OUTPUT] if prints else []), _CONNECTION)(lambda: None))
    made.params += shared.params
    return made


def _declared(name: str, options: list[Option], note: str = "") -> Decorator:
    """The library checks the value, so that Python and the command line give one message."""
    words = dict.fromkeys(
        word for option in options if isinstance(option.kind, tuple) for word in option.kind
    )
    metavar = options[0].metavar or (
        f"[{'|'.join(words)}]" if words else "N" if options[0].kind is int else "NUMBER"
    )
    if options[0].joined:
        return _repeated(name, options[0], metavar, options[0].help + note)
    return click.option(
        "-n" if name == "n" else flag(name), name, metavar=metavar, help=options[0].help + note
    )


def _repeated(name: str, option: Option, metavar: str, help: str) -> Decorator:
    """Left alone, click would keep only the last of several values."""

    def joined(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> str | None:
        return str(option.check(name, values)) if len(values) > 1 else next(iter(values), None)

    return click.option(flag(name), name, metavar=metavar, help=help, multiple=True, callback=joined)


def single(name: str, metavar: str, help: str) -> Decorator:
    return _repeated(name, Option(str, joined=only_one), metavar, help)


def ranking_option(name: str) -> Decorator:
    return _declared(name, [Ranking.options()[name]])


def _method_option(name: str) -> Decorator:
    owners = [method for method in METHODS if name in options_of(method)]
    if Ranking.options().get(name) and _DEFAULTS[DEFAULT_METHOD][name] in (None, "auto"):
        return ranking_option(name)
    by_default: dict[str, list[str]] = {}
    for method in owners:
        default = _DEFAULTS[method][name]
        by_default.setdefault("automatic" if default is None else str(default).removesuffix(".0"), []).append(
            method
        )
    defaults = [
        default if len(names) == len(METHODS) else f"{', '.join(names)}: {default}"
        for default, names in by_default.items()
    ]
    return _declared(name, [options_of(method)[name] for method in owners], f"  [{'; '.join(defaults)}]")


METHOD = together(
    choice(
        "--method",
        METHODS,
        f"Without it, the stored settings are the start, or else {DEFAULT_METHOD} or next.",
    ),
    *map(_method_option, OPTION_NAMES),
)
SPLIT = together(
    single("test", "FILE", "Test on these ratings, and leave their pairs out of training."),
    text("--after", "TIME", "Test on what came from this time on (UTC)."),
    click.option(
        "--last",
        is_flag=True,
        default=None,
        help="Test on each user's last occasion (the default for events).",
    ),
    text("--given", "N[,N...]", "Test on new users who reveal N ratings each."),
    *(_declared(name, [option]) for name, option in Splitting.options().items()),
)
COLUMNS = together(
    *(
        text(f"--{role}", "COLUMN", f"The {role}'s column, by name or number.")
        for role in ("user", "item", "rating", "time")
    ),
    click.option(
        "--scale", type=float, nargs=2, metavar="LOW HIGH", help="The rating scale (the observed range)."
    ),
    switch("--implicit", "The rows are events, such as purchases, with no rating."),
)
EVENT_COLUMNS = together(
    *(
        text(
            f"--{role}",
            "COLUMN",
            f"The {role}'s column, by name or number{'' if role == 'item' else ', or none'}.",
        )
        for role in ("user", "item", "time", "kind", "quantity", "basket")
    ),
    text("--event-id", "COLUMN", "Each line's own id. A later row with the same id replaces it."),
    text("--status", "COLUMN", "Lines that it calls cancelled, refunded, voided or failed were not taken."),
    text("--amount", "COLUMN", "The money of the line. A unit price is multiplied by the quantity."),
)
ENCODING = text("--encoding", "NAME", "The file's text encoding (utf-8).")
FILE = together(
    ENCODING,
    text("--separator", "TEXT", "What divides the columns (found from the file)."),
    text("--sheet", "NAME", "Which sheet of a workbook."),
)
INTO = together(
    text("--into", "TABLE", "Write the rows to this table, inside the database."),
    switch("--replace", "Let --into overwrite a table that exists."),
    click.option(
        "--to", "to_url", metavar="URL", help="Put that table in this other database, by its SQLAlchemy URL."
    ),
)
HOW_MANY = click.option("-n", type=int, metavar="N", help="How many (10).")

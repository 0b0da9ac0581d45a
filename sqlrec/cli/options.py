"""The kinds of option, and the options that several commands share."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import click

from sqlrec.cli.output import FORMATS
from sqlrec.models import DEFAULT_METHOD, METHODS, OPTION_NAMES, method_named, options_of
from sqlrec.models.ranking import Ranking
from sqlrec.recommender import DEFAULT_DATABASE, DEFAULT_SCHEMA
from sqlrec.settings import Option, flag, only_one

_DEFAULTS = {name: method_named(name, {}).settings() for name in METHODS}


def argument(name: str, **more: Any) -> click.Argument:
    return click.Argument([name], **more)


def arguments(name: str, metavar: str, required: bool = False) -> click.Argument:
    """Any number, which the method takes by position."""
    return argument(name, metavar=metavar, nargs=-1, required=required)


def switch(name: str, help: str) -> click.Option:
    return click.Option([name], is_flag=True, help=help)


def text(names: str, metavar: str, help: str, **more: Any) -> click.Option:
    """A second name is that of the keyword in Python."""
    return click.Option(names.split(), metavar=metavar, help=help, **more)


def choice(name: str, values: Iterable[str], help: str) -> click.Option:
    return click.Option([name], type=click.Choice(list(values)), help=help)


def declared(name: str, option: Option, *others: Option, note: str = "") -> click.Option:
    """The library checks the value, so that Python and the command line give one message."""

    def joined(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> Any:
        return option.check(name, values) if len(values) > 1 else next(iter(values), None)

    kinds = (each.kind for each in (option, *others))
    words = dict.fromkeys(word for kind in kinds if isinstance(kind, tuple) for word in kind)
    metavar = option.metavar or (f"[{'|'.join(words)}]" if words else "N" if option.kind is int else "NUMBER")
    # Left alone, click would keep only the last of several values.
    repeating = {"multiple": True, "callback": joined} if option.joined else {}
    return text("-n" if name == "n" else flag(name), metavar, option.help + note, **repeating)


def single(name: str, metavar: str, help: str) -> click.Option:
    return declared(name, Option(str, help, metavar=metavar, joined=only_one))


def ranking_options(*names: str) -> list[click.Option]:
    return [declared(name, Ranking.options()[name]) for name in names]


def _method_option(name: str) -> click.Option:
    if name in Ranking.options() and _DEFAULTS[DEFAULT_METHOD][name] in (None, "auto"):
        return declared(name, Ranking.options()[name])
    owners = [method for method in METHODS if name in options_of(method)]
    by_default = defaultdict(list)
    for method in owners:
        default = _DEFAULTS[method][name]
        by_default["automatic" if default is None else str(default).removesuffix(".0")].append(method)
    defaults = [
        default if len(names) == len(METHODS) else f"{', '.join(names)}: {default}"
        for default, names in by_default.items()
    ]
    return declared(name, *(options_of(method)[name] for method in owners), note=f"  [{'; '.join(defaults)}]")


_DATABASES = f"A DuckDB path, a postgresql:// URL or an sc:// address (SQLREC_DB, or {DEFAULT_DATABASE})."
CONNECTION = (
    text("--db", "DB", _DATABASES, envvar="SQLREC_DB", default=DEFAULT_DATABASE),
    text("--schema", "NAME", f"Where the model lives ({DEFAULT_SCHEMA}).", default=DEFAULT_SCHEMA),
    text("--threads", "N", "How many cores DuckDB may use.", type=int),
    text("--memory-limit", "SIZE", "How much memory DuckDB may use, such as 4GB."),
)
OUTPUT = (
    choice("--format", FORMATS, "How rows are written (table, or as --output's name suggests)."),
    text("--output", "FILE", "Write the rows there instead of to standard output."),
)
_USUAL_METHOD = f"Without it, the stored settings are the start, or else {DEFAULT_METHOD} or next."
METHOD = (choice("--method", METHODS, _USUAL_METHOD), *map(_method_option, OPTION_NAMES))
ENCODING = text("--encoding", "NAME", "The file's text encoding (utf-8).")

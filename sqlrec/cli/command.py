"""Makes a command of a method of `Recommender`: it connects, calls, and prints."""

import shlex
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click

from sqlrec.cli.options import CONNECTION, OUTPUT
from sqlrec.cli.output import deliver, format_for
from sqlrec.commands.session import require_writable_file
from sqlrec.errors import OutdatedSchema, SqlrecError
from sqlrec.recommender import Recommender, connect
from sqlrec.result import Result

Options = Mapping[str, Any]


def command(
    example: str,
    help: str,
    *parameters: click.Parameter,
    call: Callable[..., Any] | None = None,
    writes: bool | Callable[[Options], bool] = False,
    creates: bool = False,
    prints: str | None = "table",
    in_brief: Callable[[Result], Result] = lambda whole: whole,
) -> click.Command:
    """The example's first word names the command, and the method unless there is another `call`.

    `in_brief` picks what a table for people shows. CSV and JSON hold it all.
    """
    name = example.split()[0]
    method = call or getattr(Recommender, name.replace("-", "_"))

    def run(db: str, schema: str, threads: int | None, memory_limit: str | None, **given: Any) -> None:
        arguments = next((given.pop(str(each.name)) for each in parameters if each.nargs == -1), ())
        output = given.pop("output", None)
        form = given.pop("format", None) or format_for(output)
        options = {option: value for option, value in given.items() if value is not None}
        # A reader leaves a DuckDB file open to other readers, and reports a missing one.
        exists = "://" in db or db == ":memory:" or Path(db).expanduser().exists()
        writing = (writes(options) if callable(writes) else writes) and (creates or exists)
        if writing and output and output != "-":
            require_writable_file(output)
        opening = partial(connect, db, schema, threads=threads, memory_limit=memory_limit)
        try:
            with opening(read_only=not writing) as rec:
                result = method(rec, *arguments, **options)
        except OutdatedSchema:
            with _open_to_migrate(opening, schema) as rec:
                result = method(rec, *arguments, **options)
        if prints:
            deliver(in_brief(result) if form == "table" else result, form, output, prints == "record")

    listed = [*parameters, *(OUTPUT if prints else ()), *CONNECTION]
    epilog = f"\b\nExample:\n  sqlrec {example}"
    return click.Command(name, callback=run, params=listed, help=help, epilog=epilog)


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

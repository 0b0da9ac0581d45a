"""Commands that bring data in."""

import shlex
from functools import partial

import click

from sqlrec.cli.command import command, same_database
from sqlrec.cli.options import ENCODING, argument, arguments, choice, switch, text
from sqlrec.commands.loading import DECIMAL_MARKS, DUPLICATES, ID_TYPES
from sqlrec.engines.dialects import DUCKDB
from sqlrec.recommender import Recommender
from sqlrec.result import Result


def _column(role: str, otherwise: str = "") -> click.Option:
    return text(f"--{role}", "COLUMN", f"The {role}'s column, by name or number{otherwise}.")


_COLUMNS = (
    *map(_column, ("user", "item", "rating", "time")),
    text("--scale", "LOW HIGH", "The rating scale (the observed range).", type=float, nargs=2),
    switch("--implicit", "The rows are events, such as purchases, with no rating."),
)
_EVENT_COLUMNS = (
    _column("user", ", or none"),
    _column("item"),
    *(_column(role, ", or none") for role in ("time", "kind", "quantity", "basket")),
    text("--event-id", "COLUMN", "Each line's own id. A later row with the same id replaces it."),
    text("--status", "COLUMN", "Lines that it calls cancelled, refunded, voided or failed were not taken."),
    text("--amount", "COLUMN", "The money of the line. A unit price is multiplied by the quantity."),
)
_TITLE = text("--title", "COLUMN", "The titles' column, by name or number.")
_FILE = (
    ENCODING,
    text("--separator", "TEXT", "What divides the columns (found from the file)."),
    text("--sheet", "NAME", "Which sheet of a workbook."),
)
_READING = (
    choice("--id-type", ID_TYPES, "How ids are stored (text, exactly as written)."),
    *_FILE,
    choice("--decimal", DECIMAL_MARKS, "The decimal mark, where 1,234 leaves it in doubt."),
    text("--time-format", "FORMAT", "How times are written, such as %d/%m/%Y."),
)
_DESCRIBING = (
    *_FILE,
    switch("--replace", "The file is the whole table: the stored rows that it lacks go."),
    switch("--skip-incomplete", "Leave out rows with no id."),
)
_LINKING = (
    text("--items", "TABLE", "A table of titles and other item columns."),
    _TITLE,
    text("--users", "TABLE", "A table of what is known of users."),
    switch("--snapshot", "Copy the table at each fit and refresh, so that it may be dropped and rebuilt."),
    text("--attach", "FILE", "The DuckDB file that holds the table, as NAME.TABLE for NAME.duckdb."),
    switch("--replace", "Discard the rows that were loaded before."),
    text("--from from_url", "URL", "Copy the tables from this other database, by its SQLAlchemy URL."),
)


def _demo(rec: Recommender, events: bool) -> Result:
    context = click.get_current_context()
    db, schema = context.params["db"], context.params["schema"]
    result = rec.demo(events=events)
    named = schema if schema == "rec" or "://" in db else DUCKDB.quote(schema)
    first_five = f"user_id = '{result[0].user_id}' and rank <= 5"
    query = f"select * from {named}.recommendations where {first_five} order by rank"
    quoted = f'"{query}"' if named.isidentifier() else shlex.quote(query)
    invitation = f"\nThe model is plain SQL. Try:\n  sqlrec sql{same_database()} {quoted}"
    context.call_on_close(lambda: click.echo(invitation, err=context.params["format"] in ("csv", "json")))
    return result


_bringing = partial(command, writes=True, creates=True, prints="record")
COMMANDS = [
    _bringing(
        "demo",
        "Load a generated sample, fit it, and show recommendations.",
        switch("--events", "Generate a shop's orders in place of readers' ratings."),
        call=_demo,
        prints="table",
    ),
    _bringing(
        "load ratings.csv --user customer --item sku --rating stars",
        "Add ratings from files, folders or standard input (-).",
        arguments("files", "FILE...", required=True),
        switch("--replace", "Discard the stored ratings."),
        *_COLUMNS,
        choice("--duplicates", DUPLICATES, "What counts where the files rate a pair twice (last)."),
        text("--missing", "VALUE", 'A rating that means "not rated". May be repeated.', multiple=True),
        switch("--skip-incomplete", "Leave out rows with a blank user, item or rating."),
        switch("--wide", "The file is a matrix: a row for each user, a column for each item."),
        *_READING,
    ),
    _bringing(
        "load-events orders.csv",
        "Add orders, clicks or plays from files, folders or standard input (-).",
        arguments("files", "FILE...", required=True),
        switch("--replace", "Discard the stored events."),
        *_EVENT_COLUMNS,
        text("--missing", "VALUE", "A value that means a blank. May be repeated.", multiple=True),
        switch("--skip-incomplete", "Leave out rows with a blank item."),
        switch("--basket-per-line", "Each line is one basket, and each cell an item."),
        *_READING,
    ),
    _bringing(
        "load-items movies.csv",
        "Add titles, and any other columns about items.",
        argument("source", metavar="FILE"),
        text("--item", "COLUMN", "The ids' column, by name or number."),
        _TITLE,
        *_DESCRIBING,
    ),
    _bringing(
        "load-users customers.csv",
        "Add what is known of users, such as their store or age band.",
        argument("source", metavar="FILE"),
        text("--user", "COLUMN", "The ids' column, by name or number."),
        *_DESCRIBING,
    ),
    _bringing(
        "link sales.reviews --user customer --item sku --rating stars",
        "Use a table or view as the ratings, in place.",
        argument("table"),
        *_COLUMNS,
        *_LINKING,
    ),
    _bringing(
        "link-events sales.order_lines --items sales.products",
        "Use a table or view as the events, in place.",
        argument("table"),
        *_EVENT_COLUMNS,
        *_LINKING,
    ),
]

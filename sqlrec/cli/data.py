"""Commands that bring data in, and that look after the schema."""

import shlex
from typing import Any

import click

from sqlrec.cli.options import (
    COLUMNS,
    EVENT_COLUMNS,
    FILE,
    Options,
    choice,
    command,
    same_database,
    switch,
    text,
    together,
)
from sqlrec.commands.loading import DECIMAL_MARKS, DUPLICATES, ID_TYPES
from sqlrec.engines.dialects import DUCKDB
from sqlrec.recommender import Recommender
from sqlrec.result import Result

_TITLE = text("--title", "COLUMN", "The titles' column, by name or number.")
_READING = together(
    choice("--id-type", ID_TYPES, "How ids are stored (text, exactly as written)."),
    FILE,
    choice("--decimal", DECIMAL_MARKS, "The decimal mark, where 1,234 leaves it in doubt."),
    text("--time-format", "FORMAT", "How times are written, such as %d/%m/%Y."),
)
_DESCRIBING = together(
    FILE,
    switch("--replace", "The file is the whole table: the stored rows that it lacks go."),
    switch("--skip-incomplete", "Leave out rows with no id."),
)
_LINKING = together(
    text("--items", "TABLE", "A table of titles and other item columns."),
    _TITLE,
    text("--users", "TABLE", "A table of what is known of users."),
    switch("--snapshot", "Copy the table at each fit and refresh, so that it may be dropped and rebuilt."),
    text("--attach", "FILE", "The DuckDB file that holds the table, as NAME.TABLE for NAME.duckdb."),
    switch("--replace", "Discard the rows that were loaded before."),
    click.option(
        "--from",
        "from_url",
        metavar="URL",
        help="Copy the tables from this other database, by its SQLAlchemy URL.",
    ),
)


@command("demo", writes=True, creates=True)
@switch("--events", "Generate a shop's orders in place of readers' ratings.")
def demo(rec: Recommender, events: bool) -> Result:
    """Load a generated sample, fit it, and show recommendations."""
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


@command(
    "load ratings.csv --user customer --item sku --rating stars", writes=True, creates=True, prints="record"
)
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@switch("--replace", "Discard the stored ratings.")
@COLUMNS
@choice("--duplicates", DUPLICATES, "What counts where the files rate a pair twice (last).")
@click.option(
    "--missing", metavar="VALUE", multiple=True, help='A rating that means "not rated". May be repeated.'
)
@switch("--skip-incomplete", "Leave out rows with a blank user, item or rating.")
@switch("--wide", "The file is a matrix: a row for each user, a column for each item.")
@_READING
def load(rec: Recommender, files: tuple[str, ...], **options: Any) -> Result:
    """Add ratings from files, folders or standard input (-)."""
    return rec.load(files, **options)


@command("load-events orders.csv", writes=True, creates=True, prints="record")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@switch("--replace", "Discard the stored events.")
@EVENT_COLUMNS
@click.option(
    "--missing", metavar="VALUE", multiple=True, help="A value that means a blank. May be repeated."
)
@switch("--skip-incomplete", "Leave out rows with a blank item.")
@switch("--basket-per-line", "Each line is one basket, and each cell an item.")
@_READING
def load_events(rec: Recommender, files: tuple[str, ...], **options: Any) -> Result:
    """Add orders, clicks or plays from files, folders or standard input (-)."""
    return rec.load_events(files, **options)


@command("load-items movies.csv", writes=True, creates=True, prints="record")
@click.argument("source", metavar="FILE")
@text("--item", "COLUMN", "The ids' column, by name or number.")
@_TITLE
@_DESCRIBING
def load_items(rec: Recommender, **options: Any) -> Result:
    """Add titles, and any other columns about items."""
    return rec.load_items(**options)


@command("load-users customers.csv", writes=True, creates=True, prints="record")
@click.argument("source", metavar="FILE")
@text("--user", "COLUMN", "The ids' column, by name or number.")
@_DESCRIBING
def load_users(rec: Recommender, **options: Any) -> Result:
    """Add what is known of users, such as their store or age band."""
    return rec.load_users(**options)


@command(
    "link sales.reviews --user customer --item sku --rating stars", writes=True, creates=True, prints="record"
)
@click.argument("table")
@COLUMNS
@_LINKING
def link(rec: Recommender, **options: Any) -> Result:
    """Use a table or view as the ratings, in place."""
    return rec.link(**options)


@command("link-events sales.order_lines --items sales.products", writes=True, creates=True, prints="record")
@click.argument("table")
@EVENT_COLUMNS
@_LINKING
def link_events(rec: Recommender, **options: Any) -> Result:
    """Use a table or view as the events, in place."""
    return rec.link_events(**options)


def _changes_anything(options: Options) -> bool:
    if "://" in click.get_current_context().params["db"]:
        return True
    from sqlrec.engines.duck import only_reads

    return not only_reads(options["query"])


@command('sql "select * from rec.popular_items where rank <= 10"', writes=_changes_anything, creates=True)
@click.argument("query")
def sql(rec: Recommender, query: str) -> Result:
    """Run any SQL."""
    return rec.sql(query)


@command("info", prints="record")
def info(rec: Recommender) -> Result:
    """Show what is stored, and how fresh the model is."""
    return rec.info()


@command("export model.sql --engine postgres", prints=None)
@click.argument("path", metavar="FILE.sql|DIR")
@choice("--engine", ("duckdb", "postgres", "spark"), "The engine that will run it (this one).")
@switch("--dbt", "Write a dbt package into that folder instead.")
def export(rec: Recommender, **options: Any) -> None:
    """Write the model as a SQL script, or a dbt package, that needs no Python."""
    rec.export(**options)


@command("forget 196", writes=True, prints="record")
@click.argument("user")
def forget(rec: Recommender, user: str) -> Result:
    """Remove a user from every relation that sqlrec owns."""
    return rec.forget(user)


@command("drop --schema trial", writes=True, prints=None)
@switch("--all", "Also drop the loaded ratings, events, items and users. A linked table always stays.")
def drop(rec: Recommender, **options: Any) -> None:
    """Remove the model, and keep the data."""
    rec.drop(**options)


@command("migrate", writes=True, creates=True, prints="record")
def migrate(rec: Recommender) -> Result:
    """Bring the schema up to this release's format."""
    return rec.migrate()


COMMANDS = [demo, load, load_events, load_items, load_users, link, link_events]
UPKEEP = [sql, info, export, forget, drop, migrate]

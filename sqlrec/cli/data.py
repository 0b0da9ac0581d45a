"""Commands that bring ratings in, and that look after the schema."""

import shlex
from typing import Any

import click

from sqlrec.cli.options import COLUMNS, FILE, Options, choice, command, same_database, switch, text
from sqlrec.engines.dialects import DUCKDB
from sqlrec.recommender import DECIMAL_MARKS, DUPLICATES, ID_TYPES, Recommender
from sqlrec.result import Result
from sqlrec.sample import FIRST_READER

_TITLE = text("--title", "COLUMN", "The titles' column, by name or number.")


@command("demo", writes=True, creates=True)
def demo(rec: Recommender) -> Result:
    """Load a generated sample, fit it, and show recommendations."""
    context = click.get_current_context()
    db, schema = context.params["db"], context.params["schema"]
    result = rec.demo()
    named = schema if schema == "rec" or "://" in db else DUCKDB.quote(schema)
    query = (
        f"select * from {named}.recommendations where user_id = '{FIRST_READER}' and rank <= 5 order by rank"
    )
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
@switch("--wide", "The file is a matrix: a row for each user, a column for each item.")
@choice("--id-type", ID_TYPES, "How ids are stored (text, exactly as written).")
@FILE
@choice("--decimal", DECIMAL_MARKS, "The decimal mark, where 1,234 leaves it in doubt.")
@text("--time-format", "FORMAT", "How times are written, such as %d/%m/%Y.")
def load(rec: Recommender, files: tuple[str, ...], **options: Any) -> Result:
    """Add ratings from files, or from standard input (-)."""
    return rec.load(files, **options)


@command("load-items movies.csv", writes=True, creates=True, prints="record")
@click.argument("source", metavar="FILE")
@text("--item", "COLUMN", "The ids' column, by name or number.")
@_TITLE
@FILE
def load_items(rec: Recommender, **options: Any) -> Result:
    """Add titles, and any other columns about items."""
    return rec.load_items(**options)


@command(
    "link sales.reviews --user customer --item sku --rating stars", writes=True, creates=True, prints="record"
)
@click.argument("table")
@COLUMNS
@text("--items", "TABLE", "A table of titles and other item columns.")
@_TITLE
@switch("--snapshot", "Copy the table at each fit and refresh, so that it may be dropped and rebuilt.")
@text("--attach", "FILE", "The DuckDB file that holds the table, as NAME.TABLE for NAME.duckdb.")
@switch("--replace", "Discard the ratings and items that were loaded before.")
def link(rec: Recommender, **options: Any) -> Result:
    """Use a table or view as the ratings, in place."""
    return rec.link(**options)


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
@click.argument("path", metavar="FILE.sql")
@choice("--engine", ("duckdb", "postgres", "spark"), "The engine that will run it (this one).")
def export(rec: Recommender, **options: Any) -> None:
    """Write the model as a SQL script that needs no Python."""
    rec.export(**options)


@command("forget 196", writes=True, prints="record")
@click.argument("user")
def forget(rec: Recommender, user: str) -> Result:
    """Remove a user from every relation that sqlrec owns."""
    return rec.forget(user)


@command("drop --schema trial", writes=True, prints=None)
@switch("--all", "Also drop the loaded ratings and items. A linked table always stays.")
def drop(rec: Recommender, **options: Any) -> None:
    """Remove the model, and keep the ratings."""
    rec.drop(**options)


@command("migrate", writes=True, creates=True, prints="record")
def migrate(rec: Recommender) -> Result:
    """Bring the schema up to this release's format."""
    return rec.migrate()


COMMANDS = [demo, load, load_items, link]
UPKEEP = [sql, info, export, forget, drop, migrate]

"""Commands that look after the schema."""

import click

from sqlrec.cli.command import Options, command
from sqlrec.cli.options import argument, choice, switch
from sqlrec.engines.dialects import DIALECTS


def _changes_anything(options: Options) -> bool:
    if "://" in click.get_current_context().params["db"]:
        return True
    from sqlrec.engines.duck import only_reads

    return not only_reads(options["query"])


COMMANDS = [
    command(
        'sql "select * from rec.popular_items where rank <= 10"',
        "Run any SQL.",
        argument("query"),
        writes=_changes_anything,
        creates=True,
    ),
    command("info", "Show what is stored, and how fresh the model is.", prints="record"),
    command(
        "export model.sql --engine postgres",
        "Write the model as a SQL script, or a dbt package, that needs no Python.",
        argument("path", metavar="FILE.sql|DIR"),
        choice("--engine", DIALECTS, "The engine that will run it (this one)."),
        switch("--dbt", "Write a dbt package into that folder instead."),
        prints=None,
    ),
    command(
        "forget 196",
        "Remove a user from every relation that sqlrec owns.",
        argument("user"),
        writes=True,
        prints="record",
    ),
    command(
        "drop --schema trial",
        "Remove the model, and keep the data.",
        switch(
            "--all",
            "Also drop all loaded data, the history of fits and the campaigns. A linked table always stays.",
        ),
        writes=True,
        prints=None,
    ),
    command(
        "migrate", "Bring the schema up to this release's format.", writes=True, creates=True, prints="record"
    ),
]

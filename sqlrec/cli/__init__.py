"""The command line: options in, one library call, formatted output."""

import sys

import click

from sqlrec.cli import data, judging, model
from sqlrec.errors import SettingsError, SqlrecError
from sqlrec.messages import printable_lines
from sqlrec.version import __version__

_FAILED, _MISUSED = 1, 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of use.

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except SqlrecError as error:
            print(printable_lines(str(error)), file=sys.stderr)
            ctx.exit(_MISUSED if isinstance(error, SettingsError) else _FAILED)


main = _Commands(
    "sqlrec",
    [*data.COMMANDS, *model.COMMANDS, *judging.COMMANDS, *data.UPKEEP],
    help="A recommender that lives inside the database.",
    epilog="Example: sqlrec demo",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
click.version_option(__version__, prog_name="sqlrec")(main)

"""The command line: options in, one library call, formatted output."""

import re
import shlex
import sys

import click

from sqlrec.cli import data, judging, model, upkeep
from sqlrec.errors import ColumnsInDoubt, SettingsError, SqlrecError
from sqlrec.messages import printable_lines
from sqlrec.settings import flag
from sqlrec.version import __version__

_FAILED, _MISUSED = 1, 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In the order of use.

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta["typed"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except SqlrecError as error:
            print(printable_lines(str(error)), file=sys.stderr)
            if isinstance(error, ColumnsInDoubt) and (command := self._settling(ctx, error.options)):
                print(printable_lines(f"If that first guess is right, run:\n  {command}"), file=sys.stderr)
            ctx.exit(_MISUSED if isinstance(error, SettingsError) else _FAILED)

    def _settling(self, ctx: click.Context, options: dict[str, str]) -> str | None:
        """The command as it was typed, with these options too, if it takes them."""
        takes = {name for each in self.commands[str(ctx.invoked_subcommand)].params for name in each.opts}
        if not takes >= set(map(flag, options)):
            return None
        more = [word for option, column in options.items() for word in (flag(option), column)]
        return shlex.join(["sqlrec", *map(_without_secrets, ctx.meta["typed"]), *more])


def _without_secrets(argument: str) -> str:
    """A URL that holds a password or any option becomes the word URL."""
    return re.sub(r"[\w+]+://(?=.*(:.*@|\?|;)).*", "URL", argument, flags=re.DOTALL)


main = _Commands(
    "sqlrec",
    [*data.COMMANDS, *model.COMMANDS, *judging.COMMANDS, *upkeep.COMMANDS],
    help="A recommender that lives inside the database.",
    epilog="Example: sqlrec demo",
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
click.version_option(__version__, prog_name="sqlrec")(main)

"""Notes and progress on stderr, through the `sqlrec` logger."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

DAY = 86400.0
_CONTROL_CHARACTERS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    return _CONTROL_CHARACTERS.sub(lambda match: ascii(match.group())[1:-1], text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def day_of(epoch_seconds: float) -> str:
    return f"{datetime.fromtimestamp(epoch_seconds, UTC):%Y-%m-%d}"


class _StandardError(logging.Handler):
    """Looks stderr up for each message, because notebooks replace it."""

    def emit(self, record: logging.LogRecord) -> None:
        print(printable_lines(record.getMessage()), file=sys.stderr)


_log = logging.getLogger("sqlrec")
_log.addHandler(_StandardError())
_log.setLevel(logging.INFO)
_log.propagate = False
inform = _log.info


def note(text: str) -> None:
    _log.warning("Note: %s", text)


@contextmanager
def each_note_once() -> Iterator[None]:
    """For work that fits many times, and would say the same of every fit."""
    said: set[str] = set()

    def is_news(record: logging.LogRecord) -> bool:
        repeated = record.levelno >= logging.WARNING and record.getMessage() in said
        said.add(record.getMessage())
        return not repeated

    _log.addFilter(is_news)
    try:
        yield
    finally:
        _log.removeFilter(is_news)


@contextmanager
def progress(label: str, rows: int) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and elsewhere one line. Call what it yields with the rows that are done."""
    import click

    label = f"{printable(label)}, {counted(rows, 'row')}"
    is_quiet = not _log.isEnabledFor(logging.INFO)
    with click.progressbar(length=rows, label=label, file=sys.stderr, hidden=is_quiet) as bar:
        yield bar.update

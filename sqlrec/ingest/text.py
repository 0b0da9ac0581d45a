"""Separated text as numbered rows of cells."""

import codecs
import csv
import gzip
import re
import zlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from sqlrec.errors import InputError

NumberedRow = tuple[int, list[str]]

LONGEST_LINE = 10_000_000
# The likeliest first: a semicolon file may hold decimal commas, and a `::` file pipes.
_SEPARATORS = ("::", "\t", ";", "|", ",", " ")
_UNIT_SEPARATOR = "\x1f"  # Stands in for `::`, since the csv module takes one character.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_IRREGULAR = "\0\ufeff\xa0" + _UNIT_SEPARATOR
_SAMPLED_LINES = 50


def lines_of(path: Path, label: str, encoding: str) -> Iterator[str]:
    advice = "Name the file's encoding, such as --encoding latin-1 or --encoding utf-16."
    try:
        with _opener(path)(path, "rt", encoding=encoding, errors="surrogateescape", newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
                if _NOT_TEXT.search(line):
                    raise InputError(f"{label}, line {number}: these bytes are not {encoding} text. {advice}")
                if len(line) > LONGEST_LINE:
                    raise InputError(
                        f"{label}, line {number}: longer than the limit of {LONGEST_LINE:,} characters."
                    )
                yield line.removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{label} cannot be read as {encoding} text ({error}). {advice}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{label} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


@dataclass(frozen=True)
class TextFile:
    path: Path
    label: str
    encoding: str
    separator: str
    quoting: Mapping[str, Any]
    # How many lines it has, if its bytes hold nothing that DuckDB would read otherwise than `rows` does.
    regular_lines: int | None

    def rows(self) -> Iterator[NumberedRow]:
        lines = lines_of(self.path, self.label, self.encoding)
        reader, line = _reader(lines, self.separator, strict=True, **self.quoting), 1
        try:
            for cells in reader:
                if len(cells) != 1 or not cells[0].startswith("```"):  # Copied from Markdown, with its fence.
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            cause = "a quote is not closed, or stands in the middle of a quoted value"
            if "limit" in str(error):
                cause = (
                    f"a value is longer than the limit of {csv.field_size_limit():,} characters, or {cause}"
                )
            raise InputError(f"{self.label}, line {line}: {cause}.") from None


def text_file(path: Path, label: str, encoding: str, separator: str | None, fewest_cells: int) -> TextFile:
    """With no `fewest_cells`, each line is a list of any length."""

    def lines() -> Iterator[str]:
        return lines_of(path, label, encoding)

    sample = [] if separator else list(islice(filter(str.strip, lines()), _SAMPLED_LINES))
    separator = separator or (
        _separator_of(sample, fewest_cells) if fewest_cells else _list_separator(sample)
    )
    has_quotes, regular_lines = _surveyed(path, separator)
    # Spreadsheets double a quote, database dumps escape it, and tab or pipe files often mean nothing by it.
    conventions: list[dict[str, Any]] = [{}, {"escapechar": "\\"}]
    if separator not in ",;":
        conventions.append({"quoting": csv.QUOTE_NONE})
    quoting = next((each for each in conventions if has_quotes and _parses(lines(), separator, each)), {})
    is_usual = not quoting and separator in _SEPARATORS[:-1] and codecs.lookup(encoding).name == "utf-8"
    return TextFile(path, label, encoding, separator, quoting, regular_lines if is_usual else None)


def _surveyed(path: Path, separator: str) -> tuple[bool, int | None]:
    """Whether the file may hold a quote, and its `regular_lines`. The blank lines at its end do not count."""
    padded_quote = re.compile(rf'(^|{re.escape(separator)}) +"', re.MULTILINE)
    has_quotes, lines, text = False, 0, ""
    try:
        with _opener(path)(path, "rt", encoding="utf-8-sig", newline="") as file:
            while chunk := file.read(2**22) + file.readline(LONGEST_LINE):
                if any(each in chunk for each in _IRREGULAR) or (
                    ' "' in chunk and padded_quote.search(chunk)
                ):
                    return True, None
                has_quotes, lines, text = has_quotes or '"' in chunk, lines + chunk.count("\n"), chunk
    except (UnicodeError, OSError, EOFError, zlib.error):  # `lines_of` says what is wrong, and where.
        return True, None
    return has_quotes, lines + 1 - text[len(text.rstrip("\r\n")) :].count("\n")


def _opener(path: Path) -> Any:
    return gzip.open if path.suffix.lower() == ".gz" else open


def _reader(lines: Iterable[str], separator: str, **options: Any) -> Any:
    if len(separator) > 1:
        lines = (line.replace(separator, _UNIT_SEPARATOR) for line in lines)
    elif separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    delimiter = separator if len(separator) == 1 else _UNIT_SEPARATOR
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **options)


def _parses(lines: Iterable[str], separator: str, quoting: dict[str, Any]) -> bool:
    try:
        deque(_reader(lines, separator, strict=True, **quoting), maxlen=0)
    except csv.Error:
        return False
    return True


def _separator_of(sample: list[str], fewest_cells: int) -> str:
    """The separator that cuts most lines into one width that is wide enough."""

    def fitness(separator: str) -> tuple[bool, bool, float]:
        try:
            widths = [len(cells) for cells in _reader(sample, separator)]
        except csv.Error:
            widths = []
        width, lines = max(
            Counter(reversed([w for w in widths if w > 1])).items(), key=lambda seen: seen[1], default=(0, 0)
        )
        share = lines / max(len(widths), 1)
        # Titles and times hold spaces, so spaces separate only where nothing else does.
        return width >= fewest_cells and share >= 0.3, separator != " " and share >= 0.3, round(share, 1)

    return max(_SEPARATORS if fewest_cells > 1 else _SEPARATORS[:-1], key=fitness)


def _list_separator(sample: list[str]) -> str:
    """The one that most lines hold. Spaces divide only numbers, since `whole milk` is one item."""
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in sample]
    lines_with = {each: sum(each in line for line in unquoted) for each in _SEPARATORS[:-1]}
    if any(lines_with.values()):
        return max(lines_with, key=lambda separator: lines_with[separator])
    return " " if all(cell.isdecimal() for line in sample for cell in line.split()) else ","

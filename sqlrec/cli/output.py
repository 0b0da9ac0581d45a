"""Results as text: a table for people, CSV for spreadsheets, JSON for programs."""

import csv
import io
import json
import math
import re
import sys
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from sqlrec.commands.session import write_file
from sqlrec.errors import SettingsError
from sqlrec.messages import inform, printable, printable_lines
from sqlrec.result import Result, as_table, shown
from sqlrec.spellings import FORMULA

FORMATS = ("table", "csv", "json")
_READ_BUT_NOT_WRITTEN = ("xlsx", "xlsm", "xls", "ods", "parquet", "pq", "gz", "tsv", "jsonl", "ndjson")
_FORMULA = re.compile(FORMULA)
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")


def format_for(output: str | None) -> str:
    suffix = Path(output or "").suffix.lower().removeprefix(".")
    if suffix in _READ_BUT_NOT_WRITTEN:
        raise SettingsError(f"sqlrec writes no .{suffix} files. Name one that ends in .csv, .json or .txt.")
    return suffix if suffix in FORMATS else "table"


def deliver(result: Result, form: str, output: str | None, as_record: bool) -> None:
    if form == "table":
        text = _record(result) if as_record and len(result) == 1 else as_table(result.columns, list(result))
        text += f"\n{printable(result.remark)}\n" if result.remark else ""
    else:
        text = _csv(result) if form == "csv" else _json(result)
        if result.remark:
            inform("%s", result.remark)
    if output and output != "-":
        write_file(output, text)
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    sys.stdout.write(printable_lines(text) if sys.stdout.isatty() else text)
    sys.stdout.flush()


def _record(result: Result) -> str:
    """One wide row, turned on its side."""
    width = max(map(len, result.columns))
    filled = {name: value for name, value in result.to_dicts()[0].items() if value is not None}
    return "".join(f"{name:<{width}}  {printable(shown(value))}\n" for name, value in filled.items())


def _inert(column: Sequence[Any]) -> Sequence[Any]:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    texts = {value for value in column if isinstance(value, str)}
    formulas = {text for text in texts if _FORMULA.match(text) and not _NUMBER.fullmatch(text)}
    if not formulas:
        return column
    return [f"'{value}" if isinstance(value, str) and value in formulas else value for value in column]


def _csv(result: Result) -> str:
    # The writer quotes a carriage return only while its own lines end in one.
    lines: list[str] = []
    columns = map(_inert, zip(result.columns, *result, strict=True))
    csv.writer(SimpleNamespace(write=lines.append)).writerows(zip(*columns, strict=True))
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)


def _plain(value: Any) -> Any:
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value == value.to_integral() else float(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _json(result: Result) -> str:
    rows = (
        json.dumps(dict(zip(result.columns, map(_plain, row), strict=True)), default=str) for row in result
    )
    return "[" + ",\n ".join(rows) + "]\n"

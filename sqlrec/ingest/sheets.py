"""Every kind of input as a sheet: a label for messages, and numbered rows of text cells."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

import duckdb

from sqlrec.engines.dialects import DUCKDB
from sqlrec.errors import InputError
from sqlrec.ingest.text import NumberedRow, TextFile, lines_of
from sqlrec.messages import note

MOST_COLUMNS = 100_000
# A row of a folder's second file is numbered from here, and so on.
ROWS_PER_PART = 10**12
_HEAD_ROWS = 40
_DECIMAL_COMMA = re.compile(r"\W{0,4}(\d[\d.\s]*,(\d\d?|\d{4,})|\d[\d\s]*\.[\d.]+,\d+)(\s?\W{1,2})?")


@dataclass
class Sheet:
    label: str
    rows: Iterator[NumberedRow]
    unit: str = "line"
    # Whether the first row is known to be the header.
    headed: bool = False
    separator: str | None = None
    # Parquet and frames are already tables: their cells go to SQL without passing through `rows`.
    table: duckdb.DuckDBPyRelation | None = None
    file: TextFile | None = None
    parts: Sequence[Path] = ()  # The files that its rows come from.
    head: list[NumberedRow] = field(init=False)

    def __post_init__(self) -> None:
        filled = ((number, cells) for number, cells in self.rows if "".join(cells).strip())
        self.head = [
            (number, [cell.strip() for cell in cells]) for number, cells in islice(filled, _HEAD_ROWS)
        ]
        self.rows = chain(self.head, filled)
        for number, cells in self.head:
            if len(cells) > MOST_COLUMNS:
                raise InputError(f"{self.place(number)}: more than the limit of {MOST_COLUMNS:,} columns.")

    @property
    def is_text(self) -> bool:
        """Separated text spells its numbers and guards its formulas; other files keep their values' types."""
        return self.separator is not None

    def place(self, number: int) -> str:
        part, number = divmod(number, ROWS_PER_PART)
        return f"{self.parts[part] if self.parts[1:] else self.label}, {self.unit} {number}"


def _cell(value: Any) -> str:
    """Spreadsheets and pandas hold the id 196 as 196.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)


def table_sheet(label: str, table: duckdb.DuckDBPyRelation, numbered_by: str | None = None) -> Sheet:
    """Nested values become JSON, as in any other file. `numbered_by` is the column of row numbers."""
    names, texts = [], []
    for name, kind in zip(table.columns, table.types, strict=True):
        is_nested, column = kind.id in ("list", "array", "struct", "map"), DUCKDB.quote(name)
        text = f"cast({f'to_json({column})' if is_nested else column} as varchar)"
        if name != numbered_by:
            names.append(name)
            texts.append(rf"regexp_replace({text}, '\.0$', '')" if kind.id in ("double", "float") else text)
    columns = ", ".join(f"{text} as c{place}" for place, text in enumerate(texts))
    cells = table.select(columns)

    def rows() -> Iterator[NumberedRow]:
        yield 0, names
        fetched = chain(cells.limit(_HEAD_ROWS).fetchall(), _later_rows(cells))
        yield from ((number, list(map(_cell, row))) for number, row in enumerate(fetched, 1))

    numbered = table.select(f"{numbered_by or 'row_number() over ()'} as line, {columns}")
    return Sheet(label, rows(), "row", headed=True, table=numbered)


def _later_rows(cells: duckdb.DuckDBPyRelation) -> Iterator[tuple[Any, ...]]:
    yield from cells.limit(2**62, offset=_HEAD_ROWS).fetchall()


def workbook_sheets(path: Path, label: str, matrix: bool) -> dict[str, Sheet]:
    """The sheets that hold anything, by name."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_path(path)
        grids = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names
        }
    except (CalamineError, OSError) as error:
        raise InputError(f"{label} cannot be read as a workbook: {error}.") from None
    if matrix:
        for name, row, column, text in _error_cells(path, label):
            grids[name][row - 1][column - 1] = text
    return {
        name: Sheet(f"{label} [{name}]", _as_exported(grid), "row") for name, grid in grids.items() if grid
    }


def _as_exported(grid: Sequence[Sequence[Any]]) -> Iterator[NumberedRow]:
    """Where a column's text has decimal commas, its true numbers get them too, as in a CSV file."""
    with_commas = {
        place
        for row in grid
        for place, value in enumerate(row)
        if isinstance(value, str) and "," in value and _DECIMAL_COMMA.fullmatch(value)
    }
    for number, row in enumerate(grid, 1):
        cells = list(map(_cell, row))
        for place in with_commas:
            if isinstance(row[place], float):
                cells[place] = cells[place].replace(".", ",")
        yield number, cells


def _error_cells(path: Path, label: str) -> Iterator[tuple[str, int, int, str]]:
    """calamine gives #REF! and its like as blanks, which in a matrix would mean "not rated"."""
    import openpyxl

    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        note(
            f"{label}: cells such as #REF! count as blank in this format. Save it as .xlsx to have them "
            f"found."
        )
        return
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            for cell in chain.from_iterable(sheet.iter_rows()):
                if cell.data_type == "e":
                    yield sheet.title, cell.row, cell.column, str(cell.value)


def json_sheet(path: Path, label: str, encoding: str) -> Sheet:
    """JSON Lines, one array of objects, or one object. Numbers stay the text that they were written as."""
    opening = next(filter(str.strip, lines_of(path, label, encoding)), "").strip()
    is_whole = opening.startswith("[") or opening == "{"
    unit = "record" if is_whole else "line"

    def parsed(text: str, first_line: int) -> Any:
        try:
            return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
        except (json.JSONDecodeError, RecursionError) as error:
            line = first_line + getattr(error, "lineno", 1) - 1
            raise InputError(
                f"{label}, line {line}: this is not JSON ({getattr(error, 'msg', 'too deep')})."
            ) from None

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        lines = lines_of(path, label, encoding)
        numbered = (
            enumerate(whole if isinstance(whole := parsed("".join(lines), 1), list) else [whole], 1)
            if is_whole
            else (
                (number, parsed(line.strip(), number)) for number, line in enumerate(lines, 1) if line.strip()
            )
        )
        for number, record in numbered:
            if not isinstance(record, dict):
                raise InputError(f"{label}, {unit} {number}: each {unit} must be a JSON object.")
            yield number, record

    header = list(dict.fromkeys(key for _, record in records() for key in record))
    rows = ((number, [_cell(record.get(key)) for key in header]) for number, record in records())
    return Sheet(label, chain([(0, header)], rows), unit, headed=True)

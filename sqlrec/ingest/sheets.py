"""Every kind of input as a sheet: a label for messages, and numbered rows of text cells."""

import json
from collections.abc import Iterator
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
_HEAD_ROWS = 40


@dataclass
class Sheet:
    label: str
    rows: Iterator[NumberedRow]
    unit: str = "line"
    # Whether the first row is known to be the header.
    headed: bool = False
    # Separated text spells its numbers and guards its formulas; other files keep their values' types.
    is_text: bool = False
    # Parquet and frames are already tables: their cells go to SQL without passing through `rows`.
    table: duckdb.DuckDBPyRelation | None = None
    file: TextFile | None = None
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

    def place(self, number: int) -> str:
        return f"{self.label}, {self.unit} {number}"


def _cell(value: Any) -> str:
    """Spreadsheets and pandas hold the id 196 as 196.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else json.dumps(value) if isinstance(value, list | dict | bool) else str(value)


def table_sheet(label: str, table: duckdb.DuckDBPyRelation) -> Sheet:
    texts = []
    for name, kind in zip(table.columns, table.types, strict=True):
        text = f"cast({DUCKDB.quote(name)} as varchar)"
        texts.append(rf"regexp_replace({text}, '\.0$', '')" if str(kind) in ("DOUBLE", "FLOAT") else text)
    cells = table.select(", ".join(f"{text} as c{place}" for place, text in enumerate(texts)))

    def rows() -> Iterator[NumberedRow]:
        yield 0, list(table.columns)
        fetched = chain(cells.limit(_HEAD_ROWS).fetchall(), _later_rows(cells))
        yield from ((number, list(map(_cell, row))) for number, row in enumerate(fetched, 1))

    return Sheet(label, rows(), "row", headed=True, table=cells)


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
        name: Sheet(f"{label} [{name}]", ((n, list(map(_cell, row))) for n, row in enumerate(grid, 1)), "row")
        for name, grid in grids.items()
        if grid
    }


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
    """JSON Lines, or one array of objects. Numbers stay the text that they were written as."""
    is_array = next(filter(str.strip, lines_of(path, label, encoding)), "").lstrip().startswith("[")
    unit = "record" if is_array else "line"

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
            enumerate(parsed("".join(lines), 1), 1)
            if is_array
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

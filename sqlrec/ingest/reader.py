"""Opens inputs, and stages their cells as text in a DuckDB of its own, where SQL checks and converts them."""

import csv
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any, Self

import duckdb

from sqlrec.engines.dialects import DUCKDB
from sqlrec.engines.duck import explained
from sqlrec.errors import InputError, SettingsError
from sqlrec.ingest.columns import BIGINT_ID, PAIRS, Given, Roles, say_columns
from sqlrec.ingest.layout import PANDAS_INDEX, Layout, filled_width, find_layout
from sqlrec.ingest.sheets import Sheet, json_sheet, table_sheet, workbook_sheets
from sqlrec.ingest.text import LONGEST_LINE, text_rows
from sqlrec.messages import counted, inform
from sqlrec.pipeline.scope import Scope
from sqlrec.result import Result

LONGEST_ID = 1000


class Reader:
    def __init__(
        self, encoding: str = "utf-8", separator: str | None = None, sheet: str | None = None
    ) -> None:
        self._encoding, self._sheet_name = encoding, sheet
        self._separator = {"\\t": "\t", "tab": "\t", "space": " "}.get(separator or "", separator)
        if separator and set(separator) & set('"\r\n'):
            raise SettingsError("--separator cannot be a quote or a line break.")
        self._folder = tempfile.TemporaryDirectory(prefix="sqlrec-")
        self.local = duckdb.connect(config={"temp_directory": self._folder.name})
        self.local.execute("set timezone = 'UTC'; set enable_progress_bar = false")
        self.scope = Scope(DUCKDB).using("0_ingest").bind(cells="cells").with_values(longest_id=LONGEST_ID)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.local.close()
        self._folder.cleanup()

    def run(self, sql: str, parameters: Sequence[Any] = ()) -> Result:
        with explained():
            cursor = self.local.execute(sql, parameters)
            return Result([column[0] for column in cursor.description], cursor.fetchall())

    def open(self, source: Any, roles: Roles, matrix: bool = False) -> Sheet:
        if not isinstance(source, str | os.PathLike):
            return self._frame(_with_index(source, matrix))
        label, path = os.fspath(source), Path(source).expanduser()
        if label != "-" and not (path.exists() and not path.is_dir()):
            raise InputError(f"There is no file {label}.")
        suffix = Path(path.name.lower().removesuffix(".gz")).suffix
        if label == "-" or not path.is_file():
            # A pipe can be read only once, and finding the separator takes a first look.
            spool = Path(self._folder.name, "piped")
            with spool.open("wb") as copy, sys.stdin.buffer if label == "-" else path.open("rb") as pipe:
                shutil.copyfileobj(pipe, copy)
            label, path = "standard input" if label == "-" else label, spool
        if suffix in (".parquet", ".pq"):
            try:
                return table_sheet(label, self.local.read_parquet(_without_wildcards(path)))
            except duckdb.Error as error:
                raise InputError(f"{label} cannot be read as Parquet: {error}") from None
        if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
            return self._worksheet(workbook_sheets(path, label), label, roles)
        if suffix in (".jsonl", ".ndjson", ".json"):
            return json_sheet(path, label, self._encoding)
        return Sheet(
            label, text_rows(path, label, self._encoding, self._separator, max(len(roles.required), 2))
        )

    def _frame(self, frame: Any) -> Sheet:
        try:
            self.local.register("frame", frame)
            return table_sheet("the data frame", self.local.table("frame"))
        except duckdb.Error:
            raise InputError(
                f"Give a path, or a pandas, Polars or Arrow table; not {type(frame).__name__}."
            ) from None

    def _worksheet(self, sheets: dict[str, Sheet], label: str, roles: Roles) -> Sheet:
        if self._sheet_name in sheets:
            return sheets[self._sheet_name]
        fitting = [
            sheet
            for sheet in sheets.values()
            if len(sheets) == 1
            or any(set(roles.required) <= roles.recognised(cells, {}).keys() for _, cells in sheet.head)
        ]
        if self._sheet_name or len(fitting) != 1:
            raise InputError(
                f"{label} has data in these sheets: {', '.join(sheets) or 'none'}. Choose one with --sheet."
            )
        return fitting[0]

    def stage_roles(self, sheet: Sheet, roles: Roles, given: Given, names: Sequence[str]) -> None:
        """Fill `cells` with the line and one column for each name; a role that the sheet lacks is NULL."""
        layout = self.layout(sheet, roles, given)
        self.stage(sheet, layout, {name: layout.places.get(name) for name in names})

    def layout(self, sheet: Sheet, roles: Roles, given: Given) -> Layout:
        layout = find_layout(sheet, roles, given)
        say_columns(sheet.label, layout.header, layout.places)
        if titles := layout.rows_above - (layout.header is not None):
            inform(f"{sheet.label}: passed over {counted(titles, 'row')} above the data")
        return layout

    def stage(
        self, sheet: Sheet, layout: Layout, places: dict[str, int | None], ragged: bool = False
    ) -> None:
        if sheet.table is None:
            self.stage_rows(list(places), _picked(sheet, layout, list(places.values()), ragged))
            return
        columns = (
            f"{'null::varchar' if place is None else f'c{place}'} as {name}" for name, place in places.items()
        )
        filled = " or ".join(f"{column} <> ''" for column in sheet.table.columns)
        with explained():
            self.local.execute("drop table if exists cells")
            sheet.table.select("row_number() over () as line, *").filter(filled).select(
                f"line, {', '.join(columns)}"
            ).create("cells")

    def stage_rows(self, names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        path = Path(self._folder.name, "cells.csv")
        # A lone surrogate, which JSON can spell, is kept as its escape.
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            csv.writer(file).writerows(rows)
        self.run(
            "create or replace table cells as select * from read_csv("
            "?, columns = ?, auto_detect = false, header = false, new_line = '\\r\\n', max_line_size = ?)",
            [str(path), {"line": "bigint", **dict.fromkeys(names, "varchar")}, LONGEST_LINE // 2],
        )

    def require_ids(self, sheet: Sheet, role: str, integer: bool = False) -> None:
        cells = f"(select line, {DUCKDB.quote(role)} as id from cells)"
        for bad in self.run(self.scope.bind(ids=cells).with_values(integer=integer).select("first_bad_id")):
            raise InputError(f"{sheet.place(bad.line)}: the {role} {bad.fault.format(id=bad.id)}.")

    def pairs(self, source: Any, given: Given, integers: Sequence[bool]) -> duckdb.DuckDBPyRelation:
        sheet = self.open(source, PAIRS)
        self.stage_roles(sheet, PAIRS, given, PAIRS.required)
        columns = ["line as position"]
        for role, stored_as_integer in zip(PAIRS.required, integers, strict=True):
            self.require_ids(sheet, role)
            text = f"""trim("{role}", e' \\t')"""
            whole = (
                stored_as_integer
                and self.run(f"select bool_and({text} similar to '{BIGINT_ID}') from cells")[0][0]
            )
            columns.append(f"cast({text} as {'bigint' if whole else 'varchar'}) as {role}_id")
        return self.local.table("cells").select(", ".join(columns))


def _with_index(frame: Any, matrix: bool) -> Any:
    """A pandas index is data if it has a name, or labels the rows of a matrix."""
    pandas = sys.modules.get("pandas")
    if not pandas or not isinstance(frame, pandas.DataFrame):
        return frame
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        return frame.reset_index(named)
    if matrix and frame.index.names == [None] and not frame.index.equals(pandas.RangeIndex(len(frame))):
        return frame.reset_index(names=PANDAS_INDEX)
    return frame


def _picked(
    sheet: Sheet, layout: Layout, places: Sequence[int | None], ragged: bool
) -> Iterator[Sequence[object]]:
    """The wanted cells of each data row. A row of another width may have slipped, so it is an error."""
    width = layout.width
    pick = itemgetter(-1, *(-2 if place is None else place for place in places))
    for line, cells in islice(sheet.rows, layout.rows_above, None):
        if len(cells) != width:
            if filled_width(cells) > width or (len(cells) < width and not ragged):
                raise InputError(
                    f"{sheet.place(line)}: found {counted(filled_width(cells), 'value')} where {width} were "
                    f"expected: {', '.join(cells)[:80]!r}. A value that holds the separator needs quotes."
                )
            cells = cells + [""] * (width - len(cells))
        yield pick([*cells, "", line])


def _without_wildcards(path: Path) -> str:
    return "".join(f"[{character}]" if character in "*?[" else character for character in str(path.resolve()))

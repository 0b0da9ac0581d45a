"""Opens inputs, and stages their cells as text in a DuckDB of its own, where SQL checks and converts them."""

import csv
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import duckdb

from sqlrec.compiler import Scope
from sqlrec.engines.dialects import DUCKDB
from sqlrec.engines.duck import explained, without_wildcards
from sqlrec.errors import InputError, SettingsError
from sqlrec.ingest.blocks import unblocked
from sqlrec.ingest.cells import picked, read_in_bulk
from sqlrec.ingest.columns import Given, Roles, say_columns
from sqlrec.ingest.layout import PANDAS_INDEX, Layout, find_layout
from sqlrec.ingest.sheets import Sheet, json_sheet, table_sheet, workbook_sheets
from sqlrec.ingest.text import LONGEST_LINE, text_file
from sqlrec.messages import counted, inform, note
from sqlrec.result import Result

# A day may be written 20240131, or carry the midnight that a spreadsheet gave it.
JOIN_DAY_AND_CLOCK = r"""
    update cells
    set "time" = concat_ws(
        ' ',
        ltrim(regexp_replace(trim("time"), '^(\d{4})(\d\d)(\d\d)$|^(.*?)( 00:00:00)?$', '\1-\2-\3\4'), '-'),
        clock
    )
    where trim("time") <> ''
"""


class Reader:
    def __init__(
        self,
        encoding: str = "utf-8",
        separator: str | None = None,
        sheet: str | None = None,
        limits: Mapping[str, Any] | None = None,
    ) -> None:
        self._encoding, self._sheet_name = encoding, sheet
        self._separator = {"\\t": "\t", "tab": "\t", "space": " "}.get(separator or "", separator)
        if separator and set(separator) & set('"\r\n'):
            raise SettingsError("--separator cannot be a quote or a line break.")
        self._folder = tempfile.TemporaryDirectory(prefix="sqlrec-")
        self.local = duckdb.connect(config={"temp_directory": self._folder.name, **(limits or {})})
        self.local.execute("set timezone = 'UTC'; set enable_progress_bar = false")
        self.scope = Scope(DUCKDB).bind(cells="cells")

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
                return table_sheet(
                    label, self.local.read_parquet(without_wildcards(path), hive_partitioning=False)
                )
            except duckdb.Error as error:
                raise InputError(f"{label} cannot be read as Parquet: {error}") from None
        if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
            return self._worksheet(workbook_sheets(path, label, matrix), label, roles)
        if suffix in (".jsonl", ".ndjson", ".json"):
            return json_sheet(path, label, self._encoding)
        file = text_file(path, label, self._encoding, self._separator, roles.fewest_cells)
        if len(roles.required) == 1 or matrix:
            return Sheet(label, file.rows(), is_text=True)
        rows = unblocked(file.rows()) if roles.may_be_in_blocks else file.rows()
        return Sheet(label, rows, is_text=True, file=file)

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
        if layout.header is None and "item" in layout.places:
            self.doubt_headers(sheet, layout)

    def doubt_headers(self, sheet: Sheet, layout: Layout) -> None:
        """Where ids are words, a header that we do not know looks like any other row."""
        line, cells = sheet.head[layout.rows_above]
        user, item = (cells[layout.places[role]] for role in ("user", "item"))
        if any(map(str.isdigit, "".join(cells))):
            return
        others = 'select count(*) from cells where ("user" = $1) <> (item = $2)'
        if not self.run(others, [user, item])[0][0]:
            note(
                f"{sheet.place(line)}: {user!r} and {item!r} are read as a user and an item. If that row is "
                f"a header, load with --replace --user {user!r} --item {item!r}."
            )

    def layout(self, sheet: Sheet, roles: Roles, given: Given) -> Layout:
        layout = find_layout(sheet, roles, given)
        say_columns(sheet.label, layout.header, layout.places)
        if titles := layout.rows_above - (layout.header is not None):
            inform(f"{sheet.label}: passed over {counted(titles, 'row')} above the data")
        return layout

    def stage(
        self, sheet: Sheet, layout: Layout, places: dict[str, int | None], ragged: bool = False
    ) -> None:
        if layout.clock is not None and "time" in places:
            self.stage(sheet, replace(layout, clock=None), places | {"clock": layout.clock}, ragged)
            self.run(JOIN_DAY_AND_CLOCK)
            return
        if sheet.table is None:
            if not read_in_bulk(self.local, sheet, layout, places):
                self.stage_rows(list(places), picked(sheet, layout, list(places.values()), ragged))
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

    def trim(self, *columns: str) -> None:
        """Take the blanks off these columns of `cells`. Finding that there are none is far quicker."""
        for column in map(DUCKDB.quote, columns):
            ends = (
                f"{end}({column}, {blank})" for end in ("prefix", "suffix") for blank in ("' '", "chr(9)")
            )
            self.run(f"update cells set {column} = trim({column}, e' \\t') where {' or '.join(ends)}")

    def stage_rows(self, names: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        path = Path(self._folder.name, "cells.csv")
        # A lone surrogate, which JSON can spell, is kept as its escape.
        with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            csv.writer(file).writerows(rows)
        self.run(
            "create or replace table cells as select * from read_csv("
            "?, columns = ?, auto_detect = false, header = false, new_line = '\\r\\n', max_line_size = ?, "
            "hive_partitioning = false)",
            [
                without_wildcards(path),
                {"line": "bigint", **dict.fromkeys(names, "varchar")},
                LONGEST_LINE // 2,
            ],
        )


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

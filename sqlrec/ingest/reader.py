"""Opens inputs, and copies their cells as text into a DuckDB of its own, where SQL checks them."""

import csv
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import duckdb

from sqlrec.compiler import Scope
from sqlrec.engines.dialects import DUCKDB
from sqlrec.engines.duck import explained, without_wildcards
from sqlrec.errors import InputError, SettingsError
from sqlrec.ingest import folders
from sqlrec.ingest.blocks import unblocked
from sqlrec.ingest.cells import picked, read_in_bulk
from sqlrec.ingest.layout import PANDAS_INDEX, Layout
from sqlrec.ingest.roles import Roles
from sqlrec.ingest.sheets import ROWS_PER_PART, Sheet, json_sheet, table_sheet, workbook_sheets
from sqlrec.ingest.text import LONGEST_LINE, text_file
from sqlrec.result import Result

_READ_PARQUET = """
    select file_index::bigint * $rows + file_row_number + 1 as sqlrec_line, *
    from read_parquet($files, union_by_name = true, hive_partitioning = false)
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
        self.has_memory_limit = "memory_limit" in (limits or {})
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
        """A file or a data frame."""
        if not isinstance(source, str | os.PathLike):
            return self._frame(_with_index(source, matrix))
        label, path = os.fspath(source), Path(source).expanduser()
        if label != "-" and not (path.exists() and not path.is_dir()):
            raise InputError(f"There is no file {label}.")
        sheet = self._file(label, path, roles, matrix)
        sheet.parts = [path]
        return sheet

    def open_parts(self, source: Any, roles: Roles) -> Iterator[Sheet]:
        """A folder's files, of which the first sheet lists them all; or the one file or frame."""
        if folders.is_folder(source):
            source = folders.Parts(os.fspath(source), folders.data_files(source))
        if not isinstance(source, folders.Parts):
            yield self.open(source, roles)
            return
        files = source.files
        as_one = all(folders.suffix_of(file) in folders.PARQUET for file in files)
        first = self._parquet(source.label, files) if as_one else self.open(files[0], roles)
        first.label, first.parts = source.label, files
        yield first
        yield from (self.open(file, roles) for file in files[1:] if not as_one)

    def _file(self, label: str, path: Path, roles: Roles, matrix: bool) -> Sheet:
        suffix = folders.suffix_of(path)
        if label == "-" or not path.is_file():
            # A pipe can be read only once, and finding the separator takes a first look.
            spool = Path(self._folder.name, "piped")
            with spool.open("wb") as copy, sys.stdin.buffer if label == "-" else path.open("rb") as pipe:
                shutil.copyfileobj(pipe, copy)
            label, path = "standard input" if label == "-" else label, spool
        if suffix in folders.PARQUET:
            return self._parquet(label, [path])
        if suffix in folders.WORKBOOKS:
            return self._worksheet(workbook_sheets(path, label, matrix), label, roles)
        if suffix in folders.JSON:
            return json_sheet(path, label, self._encoding)
        file = text_file(path, label, self._encoding, self._separator, roles.fewest_cells)
        if matrix or len(roles.required) == 1:
            return Sheet(label, file.rows(), separator=file.separator)
        rows = unblocked(file.rows()) if roles.may_be_in_blocks else file.rows()
        return Sheet(label, rows, separator=file.separator, file=file)

    def _parquet(self, label: str, files: Sequence[Path]) -> Sheet:
        listed = DUCKDB.literal(list(map(without_wildcards, files)))
        query = _READ_PARQUET.replace("$rows", str(ROWS_PER_PART)).replace("$files", f"[{listed}]")
        try:
            return table_sheet(label, self.local.sql(query), "sqlrec_line")
        except duckdb.Error as error:
            raise InputError(f"{label} cannot be read as Parquet: {error}") from None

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

    def stage(self, sheet: Sheet, layout: Layout, places: Sequence[int], ragged: bool = False) -> None:
        """Fill `cells` with each row's `line`, and its cells at these places as `c0`, `c1` and so on."""
        columns = [f"c{place}" for place in places]
        if sheet.table is None:
            if not read_in_bulk(self.local, sheet, layout, places):
                self.stage_rows(columns, picked(sheet, layout, places, ragged))
            return
        with explained():
            self.local.execute("drop table if exists cells")
            sheet.table.select(", ".join(["line", *columns])).create("cells")
        blank = (f"coalesce({column}, '') = ''" for column in columns)
        self.run(f"delete from cells where {' and '.join(blank)}")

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

"""A folder in place of a file: which of its files hold data, and the columns that their paths give."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from sqlrec.errors import InputError
from sqlrec.messages import counted, inform

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON = (".jsonl", ".ndjson", ".json")
_TEXT = (".csv", ".tsv", ".dat", ".data", ".txt")
_PARTITION = re.compile(r"(\w+)=(.*)")
# As Spark, Hive, DuckDB, Snowflake and BigQuery name the pieces of one table.
_PART = re.compile(r"part[-_.]?\d.*|data_\d+(_\d+)*\..*|\d{4,6}_(part_)?\d{1,2}\..*|(.*\D)?0{6}\d{6}\..*")
_TABLE_LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}


@dataclass(frozen=True)
class Parts:
    """Files that are read as one."""

    label: str
    files: Sequence[Path]


def is_folder(source: Any) -> bool:
    return isinstance(source, str | os.PathLike) and source != "" and Path(source).expanduser().is_dir()


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def data_files(source: Any) -> list[Path]:
    """In the order of their names, with numbers as numbers. Markers such as `_SUCCESS` are no data."""
    folder = Path(source).expanduser()
    for pattern, product in _TABLE_LOGS.items():
        if any(folder.glob(pattern)):
            raise InputError(
                f"{source} is a {product} table, whose files also hold rows that were deleted.\n"
                "Export it as plain Parquet, or link it on Spark."
            )
    files = [file for file in _visible(folder) if file.stat().st_size]
    found = [file for file in files if _holds_data(file)]
    if not found:
        raise InputError(f"The folder {source} holds no CSV, JSON, Parquet or workbook file.")
    if others := sorted(set(files) - set(found)):
        inform(f"{source}: passed over {counted(len(others), 'other file')}, such as {others[0].name}")
    return sorted(found, key=lambda file: re.sub(r"\d+", lambda number: number[0].zfill(20), str(file)))


def _visible(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if not path.name.startswith((".", "_", "~$")) or _PARTITION.fullmatch(path.name):
            yield from _visible(path) if path.is_dir() else [path] * path.is_file()


def _holds_data(file: Path) -> bool:
    is_about_data = re.match("readme|licen[cs]e|manifest", file.name, re.IGNORECASE)
    return suffix_of(file) in (*PARQUET, *WORKBOOKS, *JSON, *_TEXT) and not is_about_data


def exports(sources: Sequence[Any], by_file: bool = False) -> Iterator[Any]:
    """The pieces of one table are one export. Any other file of a folder is an export of its own."""
    for source in sources:
        if not is_folder(source):
            yield source
        elif by_file:
            yield from data_files(source)
        else:
            yield from grouped(data_files(source), partial(_table_of, Path(source).expanduser()))


def grouped(files: Sequence[Path], whole_of: Callable[[Path], Path]) -> Iterator[Parts | Path]:
    wholes = defaultdict(list)
    for file in files:
        wholes[whole_of(file)].append(file)
    return (whole if parts == [whole] else Parts(str(whole), parts) for whole, parts in wholes.items())


def _table_of(folder: Path, file: Path) -> Path:
    if not (_PARTITION.fullmatch(file.parent.name) or _PART.fullmatch(file.name)):
        return file
    return next(each for each in file.parents if each == folder or not _PARTITION.fullmatch(each.name))


def partitions_of(file: Path) -> dict[str, str]:
    """From the folders just above it, such as `date=2025-07-01`."""
    names = takewhile(bool, map(_PARTITION.fullmatch, reversed(file.absolute().parent.parts)))
    found = {named[1]: unquote(named[2]) for named in reversed(list(names)) if named}
    return {key: "" if value == "__HIVE_DEFAULT_PARTITION__" else value for key, value in found.items()}

"""Copies a table of another database into the engine, a batch at a time."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import duckdb
import sqlalchemy as sa

from sqlrec.compiler import macro
from sqlrec.engines import Engine
from sqlrec.engines.dialects import DUCKDB
from sqlrec.engines.duck import explained
from sqlrec.errors import InputError
from sqlrec.messages import progress
from sqlrec.remote.connecting import is_mysql, reading_from, schema_in

_BATCH_ROWS = 20_000
_MOST_DIGITS = 38


def table_named(parts: Sequence[str], *columns: str) -> sa.TableClause:
    """With no types, so that values arrive as the driver gives them."""
    schema = sa.quoted_name(".".join(parts[:-1]), False if len(parts) > 2 else None) or None
    return sa.table(parts[-1], *map(sa.column, columns), schema=schema)


def header(url: str, spellings: Sequence[list[str]]) -> tuple[list[str], list[str]]:
    """The first of a name's spellings that is a table or view there, and its columns."""
    with reading_from(url) as connection:
        for parts in spellings:
            if sa.inspect(connection).has_table(parts[-1], schema_in(connection, parts)):
                nothing = sa.select(sa.text("*")).select_from(table_named(parts)).where(sa.false())
                return parts, list(connection.execute(nothing).keys())
    raise InputError(f"There is no table or view {'.'.join(spellings[0])} in {url}.")


def sampled(
    url: str, parts: Sequence[str], names: Sequence[str], counted: Sequence[str], rows: int
) -> tuple[Sequence[Sequence[Any]], Sequence[int]]:
    """The first rows; and the number of all rows, and then of the values in each `counted` column."""
    table = table_named(parts, *names)
    counts = sa.select(sa.func.count(), *(sa.func.count(table.c[name]) for name in counted)).select_from(
        table
    )
    with reading_from(url) as connection:
        return connection.execute(sa.select(table).limit(rows)).all(), connection.execute(counts).one()


def declared_types(url: str, parts: Sequence[str], columns: Mapping[str, str]) -> dict[str, str]:
    """By role, as that database spells them, for a table that is to join on these columns."""
    found = {}
    with reading_from(url) as connection:
        for column in sa.inspect(connection).get_columns(parts[-1], schema_in(connection, parts)):
            if (name := column["name"]) in columns.values():
                with suppress(sa.exc.CompileError):  # A column of a SQLite view may have no type.
                    found[name] = column["type"].compile(connection.dialect)
        for name in list(found) if is_mysql(connection) else ():
            asked = sa.select(sa.func.collation(sa.column(name))).select_from(table_named(parts)).limit(1)
            collation = connection.scalar(asked)
            if collation not in (None, "binary") and "COLLATE" not in found[name] and "CHAR" in found[name]:
                found[name] += f" COLLATE {collation}"
    return {role: found[name] for role, name in columns.items() if name in found}


@dataclass
class _Column:
    """Its type follows from its values: drivers agree on those, and SQLite's own types bind nothing."""

    kinds: set[type] = field(default_factory=set)
    largest: Any = 0
    places: int = 0
    has_zone: bool = False

    def texts(self, values: Sequence[Any]) -> list[str | None]:
        present = [each for each in values if each is not None]
        self.kinds |= (kinds := set(map(type, present)))
        if kinds and kinds <= {int, Decimal} and (finite := [each for each in present if each == each]):
            self.largest = max(self.largest, *map(abs, finite))
            if Decimal in kinds and self.largest < 10**_MOST_DIGITS:
                self.places = max(self.places, *(-int(Decimal(each).as_tuple().exponent) for each in finite))
        if datetime in kinds:
            self.has_zone |= getattr(present[0], "tzinfo", None) is not None
        if kinds & {bytes, memoryview}:
            values = [each.hex() if isinstance(each, bytes | memoryview) else each for each in values]
        return [None if each is None else str(each) for each in values]

    def typed(self, text: str) -> str:
        if self.has_zone:
            return macro(DUCKDB, "zoned_to_utc", text)
        if self.kinds and self.kinds <= {int, Decimal}:
            if not self.places and self.largest < 2**63:
                return f"try_cast({text} as bigint)"
            if self.largest < 10 ** (_MOST_DIGITS - self.places) and self.places <= _MOST_DIGITS:
                return f"try_cast({text} as decimal({_MOST_DIGITS}, {self.places}))"
        if self.kinds and self.kinds <= {int, Decimal, float}:
            return f"cast({text} as double)"
        for kind, name in ((bool, "boolean"), (date, "date"), (datetime, "timestamp")):
            if self.kinds == {kind}:
                return f"cast({text} as {name})"
        return text


def _readable(connection: sa.Connection, parts: Sequence[str], table: sa.TableClause) -> Sequence[Any]:
    """MySQL's drivers give a BIT as bytes, which would pass for a binary id."""
    declared = (
        sa.inspect(connection).get_columns(parts[-1], schema_in(connection, parts))
        if is_mysql(connection)
        else []
    )
    bits = {each["name"] for each in declared if type(each["type"]).__name__ == "BIT"}
    return [column + sa.literal_column("0") if column.name in bits else column for column in table.c]


def copied(engine: Engine, url: str, parts: Sequence[str], names: Sequence[str]) -> str:
    """A scratch table of those columns. It exists only once the last row has come."""
    table, columns = table_named(parts, *names), [_Column() for _ in names]
    unpacked = ", ".join(f"unnest(from_json(?, '[\"varchar\"]')) as c{place}" for place in range(len(names)))
    with (
        tempfile.TemporaryDirectory(prefix="sqlrec-") as folder,
        explained(),
        duckdb.connect(
            Path(folder, "staged.duckdb"), config={"memory_limit": "300MB", "threads": 1}
        ) as local,
    ):
        local.execute(f"create table staged as select {unpacked}", ["[]"] * len(names))
        with reading_from(url) as connection:
            total = connection.scalar(sa.select(sa.func.count()).select_from(table))
            select = sa.select(*_readable(connection, parts, table))
            rows = connection.execution_options(yield_per=_BATCH_ROWS).execute(select)
            with progress(f"Reading {'.'.join(parts)}", total or 0) as advance:
                for batch in rows.partitions():
                    values = zip(columns, zip(*batch, strict=True), strict=True)
                    packed = [json.dumps(column.texts(each)) for column, each in values]
                    local.execute(f"insert into staged select {unpacked}", packed)
                    advance(len(batch))
        typed = (
            f"{columns[place].typed(f'c{place}')} as {DUCKDB.quote(name)}" for place, name in enumerate(names)
        )
        return engine.upload(local.sql(f"select {', '.join(typed)} from staged"))

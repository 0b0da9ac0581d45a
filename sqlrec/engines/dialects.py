"""The few words in which the engines' SQL differs. Pure text: no connection is needed."""

import numbers
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

from sqlrec.errors import SettingsError


@dataclass(frozen=True)
class Dialect:
    name: str
    types: Mapping[str, str]  # Its names for the types of sql/, and the one hint, that it spells otherwise.
    zoned_type: str = r"timestamp.* with time zone"
    identifier_quote: str = '"'
    table_format: str = ""
    # Makes each use of a CTE its own subquery, so that a filter on a view reaches the tables.
    inline_hint: str = "not materialized "
    transactional: bool = True
    has_lateral_joins: bool = True  # Of any shape. Spark passes an IN list through joins by itself.
    indexed: bool = False
    has_functions: bool = True
    has_procedures: bool = False  # Whether a function may try one query and then another.
    casts_are_strict: bool = True
    has_double_literals: bool = False
    plain_collation: str = ""  # Follows a text, to take its column's own collation off it.

    def quote(self, *parts: str) -> str:
        """The one place where a name becomes SQL."""
        mark = self.identifier_quote
        if any(not part or "\0" in part for part in parts):
            raise SettingsError(f"{'.'.join(parts)!r} cannot be a name in SQL.")
        return ".".join(mark + part.replace(mark, mark * 2) + mark for part in parts)

    def literal(self, value: Any) -> str:
        """A function stands for SQL of its own making, which it writes for this dialect."""
        if callable(value):
            return str(value(self))
        if isinstance(value, list):
            return ", ".join(map(self.literal, value)) or "null"
        if value is None:
            return "null"
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, numbers.Integral):
            return f"({value})" if value < 0 else str(value)
        if isinstance(value, numbers.Real):
            return self._double(repr(float(value)))
        return self._text(str(value))

    def rows(self, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> str:
        """A query for rows that are written out in it. `columns` has their types."""
        listed = ",\n    ".join(f"({', '.join(map(self.literal, row))})" for row in rows)
        typed = ", ".join(f"cast({name} as {self.type(kind)}) as {name}" for name, kind in columns.items())
        if not listed:
            return self.rows(columns, [[None] * len(columns)]) + " where false"
        return f"select {typed}\nfrom (values\n    {listed}\n) as written ({', '.join(columns)})"

    def as_text(self, value: str) -> str:
        return f"cast({value} as {self.type('string')})"

    def id_as_text(self, column: str, is_float: bool) -> str:
        """A column of floats holds the id 196 as 196.0."""
        return self.as_text(f"cast({self.quote(column)} as bigint)" if is_float else self.quote(column))

    def dollar_quoted(self, text: str) -> str:
        """A literal in which nothing is escaped, so that code stays readable."""
        tag = next(tag for number in count() if (tag := f"$text{number}$") not in text + "$")
        return tag + text + tag

    def joined_texts(self, texts: Iterable[str]) -> str:
        """One text that tells all of these, and is NULL if any is."""
        return " || chr(31) || ".join(texts)

    def by_number(self, number: str, values: Iterable[str]) -> str:
        """The value at that place, from 1."""
        return f"case {number} {' '.join(f'when {n} then {each}' for n, each in enumerate(values, 1))} end"

    def deferred_call(self, name: str, arguments: Sequence[str]) -> str | None:
        """What stands for a macro whose spelling is not known until the SQL runs, as under dbt."""
        return None

    def _double(self, digits: str) -> str:
        """Where an exponent makes a double, many numbers are planned much sooner than with a cast on each."""
        if not self.has_double_literals:
            return f"cast({digits} as {self.type('double')})"
        return f"({digits}{'' if 'e' in digits else 'e0'})"

    def _text(self, text: str) -> str:
        if self.name == "spark":
            # Spark expands ${variables} even inside quotes.
            return "'" + re.sub(r"[\\'$]", lambda match: f"\\u{ord(match.group()):04x}", text) + "'"
        quoted = "'" + text.replace("'", "''") + "'"
        return "E" + quoted.replace("\\", "\\\\") if self.name == "postgres" and "\\" in text else quoted

    def type(self, name: str) -> str:
        """This engine's name for `string`, `double`, `timestamp` or any type that all three share."""
        name = name.lower().replace("varchar", "string")
        return self.types.get(name, name)


DUCKDB = Dialect("duckdb", {}, has_double_literals=True)
POSTGRES = Dialect(
    "postgres",
    {"string": "text", "double": "double precision"},
    indexed=True,
    has_procedures=True,
    plain_collation=' collate "default"',
)
SPARK = Dialect(
    "spark",
    {"timestamp": "timestamp_ntz", "materialized": ""},
    zoned_type="timestamp",
    identifier_quote="`",
    table_format=" using parquet",
    inline_hint="",
    transactional=False,
    has_functions=False,
    has_lateral_joins=False,
    casts_are_strict=False,
    has_double_literals=True,
)
DIALECTS = {dialect.name: dialect for dialect in (DUCKDB, POSTGRES, SPARK)}


def in_the_current_database(schema: str, name: str) -> str:
    """For a DuckDB macro, where the schema's name alone would be taken for the database's."""
    rest = DUCKDB.literal(f'".{DUCKDB.quote(schema, name)}')
    return f"""query_table('"' || replace(current_database(), '"', '""') || {rest})"""

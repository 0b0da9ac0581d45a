"""The few words in which the engines' SQL differs. Pure text: no connection is needed."""

import numbers
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlrec.errors import SettingsError

# `merit(similarity, key)` grows with the similarity at 12 decimals, and then favours the smaller key.
# With one integer to order by, the engines keep a top N in a heap instead of sorting.
_MERIT = {r"\bmerit\(([\w.]+), ([\w.]+)\)": r"(cast(floor(\1 * 1e12 + 0.5) as bigint) * 8388608 - \2)"}


@dataclass(frozen=True)
class Dialect:
    name: str
    rewrites: Mapping[str, str]
    epoch_to_utc: str  # Seconds since 1970, in place of {}, as a timestamp.
    zoned_to_utc: str = "(cast({} as timestamp with time zone) at time zone 'UTC')"
    zoned_type: str = r"timestamp.* with time zone"
    identifier_quote: str = '"'
    table_format: str = ""
    # Makes each use of a CTE its own subquery, so that a filter on a view reaches the tables.
    inline_hint: str = "not materialized "
    transactional: bool = True
    indexed: bool = False

    def quote(self, *parts: str) -> str:
        """The one place where a name becomes SQL."""
        mark = self.identifier_quote
        if any(not part or "\0" in part for part in parts):
            raise SettingsError(f"{'.'.join(parts)!r} cannot be a name in SQL.")
        return ".".join(mark + part.replace(mark, mark * 2) + mark for part in parts)

    def literal(self, value: Any) -> str:
        if value is None:
            return "null"
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, numbers.Integral):
            return f"({value})" if value < 0 else str(value)
        if isinstance(value, numbers.Real):
            return self.translate(f"cast({float(value)!r} as double)")
        return self._text(str(value))

    def _text(self, text: str) -> str:
        if self.name == "spark":
            # Spark expands ${variables} even inside quotes.
            return "'" + re.sub(r"[\\'$]", lambda match: f"\\u{ord(match.group()):04x}", text) + "'"
        quoted = "'" + text.replace("'", "''") + "'"
        return "E" + quoted.replace("\\", "\\\\") if self.name == "postgres" and "\\" in text else quoted

    def translate(self, sql: str) -> str:
        """Rewrite the project's own SQL for this engine. Users' text never passes through here."""
        for pattern, replacement in {**_MERIT, **self.rewrites}.items():
            sql = re.sub(pattern, replacement, sql)
        return sql


_BYTEWISE = r"\bbytewise\(([\w.]+)\)"

DUCKDB = Dialect(
    "duckdb",
    {
        _BYTEWISE: r"\1",
        r"\butc_now\(\)": "make_timestamp(epoch_us(now()))",
        r"\brow_position\(\)": "row_number() over ()",
    },
    "make_timestamp(cast(({}) * 1e6 as bigint))",
)
POSTGRES = Dialect(
    "postgres",
    {
        r"\bdouble\b(?! precision)": "double precision",
        r"\bstring\b": "text",
        r"\bcount_if\(": "count(*) filter (where ",
        _BYTEWISE: r"case when pg_typeof(\1) in ('smallint', 'integer', 'bigint', 'numeric')"
        r' then \1::text::numeric end, \1::text collate "C"',
        r"\butc_now\(\)": "(clock_timestamp() at time zone 'utc')",
        r"\brow_position\(\)": "row_number() over ()",
    },
    "(to_timestamp({}) at time zone 'UTC')",
    indexed=True,
)
SPARK = Dialect(
    "spark",
    {
        r"\btimestamp\b": "timestamp_ntz",
        _BYTEWISE: r"\1",
        r"\butc_now\(\)": "convert_timezone('UTC', localtimestamp())",
        r"\brow_position\(\)": "monotonically_increasing_id()",
    },
    "(timestamp_ntz '1970-01-01 00:00:00' + interval '1' second * ({}))",
    zoned_to_utc="convert_timezone('UTC', cast(cast({} as timestamp_ltz) as timestamp_ntz))",
    zoned_type="timestamp",
    identifier_quote="`",
    table_format=" using parquet",
    inline_hint="",
    transactional=False,
)
DIALECTS = {dialect.name: dialect for dialect in (DUCKDB, POSTGRES, SPARK)}

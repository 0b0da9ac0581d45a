"""The table `written`: an input's cells as text, in `c0`, `c1` and so on, beside each row's `line`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles.samples import SAMPLED_ROWS, Column, columns_of


@dataclass(frozen=True)
class Field:
    """A column, and the SQL that gives its cells."""

    column: Column
    sql: str


def fields_of(columns: Sequence[Column]) -> list[Field]:
    return [Field(column, f"c{place}") for place, column in enumerate(columns)]


def rewrite(reader: Reader, fields: Sequence[Field], source: str = "written") -> list[Column]:
    """Give the table these columns, and sample them."""
    listed = ", ".join(f"{field.sql} as c{place}" for place, field in enumerate(fields))
    reader.run(f"create or replace table written as select line, {listed} from {source}")
    return sampled(reader, [field.column for field in fields])


def sampled(reader: Reader, columns: Sequence[Column]) -> list[Column]:
    rows = reader.run(f"select * exclude (line) from written limit {SAMPLED_ROWS}")
    measures = (f"count_if(c{place} <> ''), max(c{place})" for place in range(len(columns)))
    [(total, *measured)] = reader.run(f"select count(*), {', '.join(measures)} from written")
    firsts = columns_of([column.name for column in columns], rows)
    return [
        replace(
            column,
            cells=first.cells,
            example=(example or "").strip(),
            filled=1 if not total else filled / total if (example or "").strip() else 0,
        )
        for column, first, filled, example in zip(columns, firsts, measured[::2], measured[1::2], strict=True)
    ]

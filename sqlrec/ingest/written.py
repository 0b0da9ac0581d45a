"""The table `written`: an input's cells as text, in `c0`, `c1` and so on, beside each row's `line`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from sqlrec.engines.dialects import DUCKDB
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles.samples import SAMPLED_ROWS, Column, columns_of

NULL = "null::varchar"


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


def rename_to_cells(reader: Reader, cells: Mapping[str, str]) -> None:
    """`cells` has the SQL of each new column. Copying the table would take a tenth of a load's time."""
    renamed = {sql: name for name, sql in cells.items() if re.fullmatch(r"c\d+", sql)}
    statements = ["drop table if exists cells", "alter table written rename to cells"]
    for name in [name for name, sql in cells.items() if renamed.get(sql) != name]:
        statements.append(f"alter table cells add column {DUCKDB.quote(name)} varchar")
        statements += [f"update cells set {DUCKDB.quote(name)} = {cells[name]}"] * (cells[name] != NULL)
    statements += [
        f"alter table cells rename {old} to {DUCKDB.quote(new)}" for old, new in renamed.items() if old != new
    ]
    # DuckDB cannot spill an added column before a checkpoint, which takes time too.
    reader.run("; ".join([*statements, *["checkpoint"] * reader.has_memory_limit]))

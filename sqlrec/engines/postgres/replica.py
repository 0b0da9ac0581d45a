"""A session that can make no tables, not even temporary ones: on a replica, or for a role that only reads."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from sqlrec.engines.postgres.engine import PostgresEngine
from sqlrec.errors import StateError
from sqlrec.result import Result

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_SCRATCH_NAME = re.compile(r"\bsqlrec_scratch_\d+\b")
_MOST_ROWS_WRITTEN_OUT = 50_000


class ReplicaEngine(PostgresEngine):
    """A scratch table is a CTE of each query that reads it: its rows if they are few, and else its query."""

    has_scratch_tables = False

    def __init__(self, *arguments: Any) -> None:
        self._definitions: dict[str, str] = {}
        super().__init__(*arguments)

    def fetch(self, sql: str) -> Result:
        return super().fetch(self._with_scratch(sql))

    def columns(self, relation: str) -> dict[str, str]:
        is_scratch = relation in self._definitions
        return self._kinds(f"select * from {relation}") if is_scratch else super().columns(relation)

    def batches(self, table: str, size: int) -> Iterator[Result]:
        return super().batches(f"({self._with_scratch(f'select * from {table}')}) as whole", size)

    def scratch(self, select: str) -> str:
        return self._define(self._written_out(select) or select)

    def extend_scratch(self, table: str, select: str) -> None:
        earlier = self._definitions.pop(table)  # It may now read later ones, so it goes last.
        self._definitions[table] = f"({earlier}) union all ({self._written_out(select) or select})"

    def prepare_scratch(self, table: str, indexes: Sequence[str] = ()) -> None:
        pass

    def upload(self, rows: "DuckDBPyRelation") -> str:
        columns = list(zip(*rows.fetchall(), strict=True)) or [() for _ in rows.columns]
        arrays = [f"array[{', '.join(map(self.dialect.literal, column))}]" for column in columns]
        return self._define(self._unnested(arrays, self._types_of(rows)))

    def require_writable(self) -> None:
        raise StateError(
            "This PostgreSQL session cannot write: it is read-only, as on a replica, or its role lacks the "
            "TEMPORARY privilege on the database."
        )

    def _drop_scratch(self, table: str) -> None:
        if not self._scratch:  # Until then, another may still read it.
            self._definitions.clear()

    def _define(self, select: str) -> str:
        name = self._new_scratch_name()
        self._definitions[name] = select
        return name

    def _with_scratch(self, sql: str) -> str:
        needed = set(_SCRATCH_NAME.findall(sql))
        for name, select in reversed(self._definitions.items()):
            if name in needed:
                needed.update(_SCRATCH_NAME.findall(select))
        ctes = [
            f"{name} as materialized (\n{each}\n)"
            for name, each in self._definitions.items()
            if name in needed
        ]
        return f"with {', '.join(ctes)} select * from (\n{sql}\n) as answer" if ctes else sql

    def _kinds(self, select: str) -> dict[str, str]:
        shape = (
            self._run(self._with_scratch(f"select * from (\n{select}\n) as shape limit 0")).description or []
        )
        [kinds] = self.fetch(f"select {', '.join(f'format_type({each.type_code}, -1)' for each in shape)}")
        return dict(zip((column.name for column in shape), kinds, strict=True))

    def _written_out(self, select: str) -> str | None:
        """Written out, the rows are computed once, and the planner knows how many there are."""
        kinds = self._kinds(select)
        gathered = ", ".join(f"cast(array_agg({self.dialect.quote(name)}) as text)" for name in kinds)
        few = f"select * from (\n{select}\n) as every_row limit {_MOST_ROWS_WRITTEN_OUT + 1}"
        rows, *texts = self.fetch(f"select count(*), {gathered} from ({few}) as few")[0]
        if rows > _MOST_ROWS_WRITTEN_OUT:
            return None
        return self._unnested(list(map(self.dialect.literal, texts)), kinds)

    def _unnested(self, arrays: Sequence[str], kinds: dict[str, str]) -> str:
        columns = (
            f"unnest(cast({array} as {kind}[])) as {self.dialect.quote(name)}"
            for array, (name, kind) in zip(arrays, kinds.items(), strict=True)
        )
        return f"select {', '.join(columns)}"

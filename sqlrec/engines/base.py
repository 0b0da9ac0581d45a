"""What sqlrec needs of a database. The defaults are standard SQL; adapters override what differs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count
from typing import TYPE_CHECKING, Any, ClassVar

from sqlrec.engines.dialects import Dialect
from sqlrec.errors import DatabaseError, StateError
from sqlrec.result import Result

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_scratch_numbers = count(1)


class Writer(ABC):
    """Issues DDL in one schema. Tables and views are passed by their qualified, quoted names."""

    dialect: Dialect
    # A GROUP BY whose keys fit in this many bits is summed in an array, with no hashing.
    array_bits = 0

    def __init__(self, schema: str) -> None:
        self.schema = schema
        self._scratch: list[str] = []

    @abstractmethod
    def execute(self, sql: str) -> None: ...

    def qualified(self, name: str) -> str:
        return self.dialect.quote(self.schema, name)

    def inside_views(self, name: str) -> str:
        """How a stored view refers to a relation of its own schema."""
        return self.qualified(name)

    def create_table(self, table: str, select: str) -> None:
        self.execute(f"create table {table}{self.dialect.table_format} as\n{select}")

    def insert(self, table: str, select: str) -> None:
        self.execute(f"insert into {table}\n{select}")

    def create_view(self, view: str, select: str, comment: str, columns: Mapping[str, str]) -> None:
        if self.dialect.transactional:
            self.execute(f"create or replace view {view} as\n{select}")
            self.comment("view", view, comment, columns)
            return
        literal = self.dialect.literal
        listed = ", ".join(f"{name} comment {literal(text)}" for name, text in columns.items())
        described = f"{listed and f'({listed})'} comment {literal(comment)}"
        self.execute(f"create or replace view {view} {described} as\n{select}")

    def comment(self, kind: str, relation: str, comment: str, columns: Mapping[str, str]) -> None:
        literal = self.dialect.literal
        self.execute(f"comment on {kind} {relation} is {literal(comment)}")
        for name, text in columns.items():
            self.execute(f"comment on column {relation}.{name} is {literal(text)}")

    def prepare_for_reading(self, name: str, indexes: Sequence[str] = ()) -> None:
        """Give a row store its indexes and statistics. Column stores rely on the sort order instead."""
        if self.dialect.indexed:
            for column in indexes:
                index = self.dialect.quote(f"sqlrec_{name.removeprefix('sqlrec_')}_by_{column}")
                self.execute(f"create index if not exists {index} on {self.qualified(name)} ({column})")
            self.execute(f"analyze {self.qualified(name)}")

    def drop(self, kind: str, relation: str) -> None:
        self.execute(f"drop {kind} if exists {relation}")

    def scratch(self, select: str) -> str:
        """Hold a query's rows in a table that only this session sees, and return its name."""
        table = self._new_scratch_name()
        self.execute(f"create temporary table {table} as\n{select}")
        return table

    def extend_scratch(self, table: str, select: str) -> None:
        self.insert(table, select)

    def prepare_scratch(self, table: str, indexes: Sequence[str] = ()) -> None:
        if self.dialect.indexed:
            for column in indexes:
                self.execute(f"create index on {table} ({column})")
            self.execute(f"analyze {table}")

    def discard(self, table: str) -> None:
        self._scratch.remove(table)
        self._drop_scratch(table)

    @contextmanager
    def scratch_space(self) -> Iterator[None]:
        """Scratch tables made inside are dropped on the way out."""
        kept = set(self._scratch)
        try:
            yield
        finally:
            for table in [table for table in reversed(self._scratch) if table not in kept]:
                with suppress(DatabaseError):  # They end with the session in any case.
                    self.discard(table)

    def _new_scratch_name(self) -> str:
        self._scratch.append(f"sqlrec_scratch_{next(_scratch_numbers)}")
        return self._scratch[-1]

    def _drop_scratch(self, table: str) -> None:
        self.drop("table", table)


class Engine(Writer):
    """A live connection."""

    # Joined rows past which a pair pass is refused unless the user insists.
    max_pair_work: ClassVar[float] = 2e10

    def __init__(self, schema: str) -> None:
        super().__init__(schema)
        self._in_transaction = False

    @abstractmethod
    def fetch(self, sql: str) -> Result: ...

    @abstractmethod
    def columns(self, relation: str) -> dict[str, str]:
        """A relation's column names and types, in order."""

    @abstractmethod
    def relations(self) -> dict[str, str]:
        """Everything in the schema: its name, and `table` or `view`."""

    @abstractmethod
    def view_text(self, name: str) -> str: ...

    @abstractmethod
    def upload(self, rows: "DuckDBPyRelation") -> str:
        """Copy rows from the driver into a scratch table, and return its name."""

    @abstractmethod
    def lock(self) -> AbstractContextManager[None]:
        """Hold the schema against other sqlrec writers, or raise `self.busy()`."""

    @abstractmethod
    def block_rows(self, ratings: int) -> int:
        """How many aggregated rows one statement should hold at a time."""

    @abstractmethod
    def close(self) -> None: ...

    def arrays(self, sql: str) -> Mapping[str, Any]:
        """Numeric rows, as one array for each column."""
        import numpy

        result = self.fetch(sql)
        table = numpy.array(list(result), dtype=float).reshape(len(result), len(result.columns))
        return dict(zip(result.columns, table.T, strict=True))

    def count(self, relation: str) -> int:
        return int(self.fetch(f"select count(*) from {relation}")[0][0])

    def create_schema(self) -> None:
        self.execute(f"create schema if not exists {self.dialect.quote(self.schema)}")

    def require_no_open_transaction(self) -> None:
        """For engines that write through the caller's own connection."""

    def other_databases(self) -> dict[str, str | None]:
        """Databases that only this connection sees, with their files."""
        return {}

    def schema_is_ambiguous(self) -> bool:
        """Whether other clients would take the schema's name for the database's."""
        return False

    def without_own_catalog(self, parts: list[str]) -> list[str]:
        """A table's name as a stored view should hold it."""
        return parts

    @contextmanager
    def frugal(self, ratings: int) -> Iterator[None]:
        """Hold memory to what work on this many ratings needs, where sqlrec is the one to decide."""
        yield

    def busy(self, advice: str = "") -> StateError:
        return StateError(
            f"Another sqlrec command is writing to the schema {self.schema}. Try again when it ends.{advice}"
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        if self._in_transaction or not self.dialect.transactional:
            yield
            return
        self.execute("begin")
        self._in_transaction = True
        try:
            yield
            self.execute("commit")
        except BaseException:
            with suppress(DatabaseError):  # A lost connection has rolled back already.
                self.execute("rollback")
            raise
        finally:
            self._in_transaction = False

    def switch_views(self, switch: Callable[[], None]) -> None:
        """Run `switch()`, which replaces views that readers may be using, as one change."""
        with self.transaction():
            switch()

    def replace_rows(self, table: str, select: str | None, matching: tuple[str, str] | None = None) -> None:
        """Delete rows and insert the query's, as one change.

        `matching` is a relation and its key columns, such as "user_id, item_id": only the rows that
        it names are deleted. Without it, all are.
        """
        with self.transaction():
            self.execute(f"delete from {table} as stored where {self._matches(matching)}")
            if select:
                self.insert(table, select)

    def rows_after_replacing(self, table: str, select: str | None, matching: tuple[str, str] | None) -> str:
        """A query for what `replace_rows` would leave in the table."""
        kept = f"select * from {table} as stored where not {self._matches(matching)}"
        return f"{kept} union all ({select})" if select else kept

    def _matches(self, matching: tuple[str, str] | None) -> str:
        if matching is None:
            return "true"
        relation, keys = matching
        equal = " and ".join(f"named.{key} = stored.{key}" for key in keys.split(", "))
        return f"exists (select 1 from {relation} as named where {equal})"

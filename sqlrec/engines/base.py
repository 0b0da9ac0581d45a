"""What sqlrec needs of a database. The defaults are standard SQL; adapters override what differs."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from sqlrec.engines.dialects import Dialect
from sqlrec.errors import DatabaseError, StateError
from sqlrec.result import Result

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

SCRATCH = "sqlrec_scratch_"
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

    def blocks_at_once(self, rows: int) -> int:
        """How many blocks one statement should hold, to keep the cores busy on data of so many rows."""
        return 1

    def qualified(self, name: str) -> str:
        return self.dialect.quote(self.schema, name)

    def inside_views(self, name: str, changes: bool = False) -> str:
        """How a stored view refers to a relation of its own schema; to one that later `changes`, if told."""
        return self.qualified(name)

    def inside_functions(self, name: str) -> str:
        """How a stored function refers to a relation of its own schema."""
        return self.inside_views(name)

    def create_table(self, table: str, select: str) -> None:
        self.execute(f"create table {table}{self.dialect.table_format} as\n{select}")
        self.allow_replication(table)

    def allow_replication(self, table: str) -> None:
        """Under a publication, PostgreSQL refuses to delete from a table that has no key."""
        if self.dialect.name == "postgres":
            self.execute(f"alter table {table} replica identity full")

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
        of_columns = (
            f"comment on column {relation}.{name} is {literal(text)}" for name, text in columns.items()
        )
        self.execute(";\n".join([f"comment on {kind} {relation} is {literal(comment)}", *of_columns]))

    def prepare_for_reading(self, name: str, indexes: Sequence[str] = ()) -> None:
        """Give a row store its indexes and statistics. Column stores rely on the sort order instead."""
        if self.dialect.indexed:
            for column in indexes:
                self.create_index(
                    f"sqlrec_{name.removeprefix('sqlrec_')}_by_{column.partition('+')[0]}",
                    self.qualified(name),
                    column,
                )
            self.execute(f"analyze {self.qualified(name)}")

    def create_index(self, name: str, table: str, column: str) -> None:
        self.execute(
            f"create index if not exists {self.dialect.quote(name)} on {table} ({column.replace('+', ', ')})"
        )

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
                self.execute(f"create index on {table} ({column.replace('+', ', ')})")
            self.execute(f"analyze {table}")

    def measure_scratch(self, table: str) -> None:
        """Have the planner go by the table's real size, and forget how it was made."""
        return

    def prepared(self, select: str) -> str:
        """A scratch table, with the statistics that a planner wants of it."""
        table = self.scratch(select)
        self.prepare_scratch(table)
        return table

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
        self._scratch.append(name := f"{SCRATCH}{next(_scratch_numbers)}")
        return name

    def _drop_scratch(self, table: str) -> None:
        self.drop("table", table)


class Engine(Writer):
    """A live connection."""

    # Joined rows past which a pair pass is refused unless the user insists.
    max_pair_work: ClassVar[float] = 2e10
    has_scratch_tables: ClassVar[bool] = True
    # Whether a step must be cut up to fit in memory. If not, nothing is counted to size its blocks.
    needs_blocks: ClassVar[bool] = True

    def __init__(self, schema: str) -> None:
        super().__init__(schema)
        self._in_transaction = self._holds_lock = False
        self.turn = threading.RLock()

    @abstractmethod
    def fetch(self, sql: str) -> Result: ...

    @abstractmethod
    def run_callers_sql(self, sql: str, read_only: bool) -> Result: ...

    @abstractmethod
    def columns(self, relation: str) -> dict[str, str]:
        """A relation's column names and types, in order."""

    @abstractmethod
    def relations(self) -> dict[str, str]:
        """Everything in the schema: its name, and `table` or `view`."""

    @abstractmethod
    def view_text(self, name: str) -> str:
        """Text that holds the names of the relations which the view reads."""

    @abstractmethod
    def upload(self, rows: "DuckDBPyRelation") -> str:
        """Copy rows from the driver into a scratch table, and return its name."""

    @abstractmethod
    def _locked(self) -> AbstractContextManager[None]:
        """Hold the schema against other sqlrec writers, or raise `self.busy()`."""

    @abstractmethod
    def block_rows(self, ratings: int) -> int:
        """How many aggregated rows one statement should hold at a time."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def arrays(self, sql: str) -> Mapping[str, Any]:
        """Numeric rows, as one array for each column."""

    @abstractmethod
    def batches(self, table: str, size: int) -> Iterator[Result]:
        """A scratch table's rows, so many at a time. There is at least one batch."""

    def value(self, sql: str) -> Any:
        """Of a query for one row and one column."""
        return self.fetch(sql)[0][0]

    def record(self, sql: str) -> dict[str, Any]:
        """Of a query for one row."""
        return self.fetch(sql).to_dicts()[0]

    def has_rows(self, relation: str, condition: str = "true") -> bool:
        return bool(self.fetch(f"select 1 from {relation} where {condition} limit 1"))

    def count(self, relation: str) -> int:
        return int(self.value(f"select count(*) from {relation}"))

    def count_distinct(self, table: object, column: str) -> int:
        return self.count(f"(select distinct {column} from {table}) as counted")

    def functions(self, names: Iterable[str], mark: str) -> dict[str, bool]:
        """Those of these that the schema has, each with whether its text holds the mark."""
        return {}

    def create_schema(self) -> None:
        self.execute(f"create schema if not exists {self.dialect.quote(self.schema)}")

    @contextmanager
    def working(self) -> Iterator[None]:
        """Surrounds each command. A connection serves one at a time."""
        with self.turn:
            yield

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Its holder may keep scratch tables in the schema, since the next one drops any that a kill left."""
        with self._locked():
            for name in self.relations():
                if name.startswith(SCRATCH):
                    self.drop_if_idle(self.qualified(name))
            self._holds_lock = True
            try:
                yield
            finally:
                self._holds_lock = False

    def require_writable(self) -> None:
        """Raise if a command could not write now, or only by harming the caller's own transaction."""

    def begin_reading(self) -> None:
        """Make sure that what follows sees the schema's tables whole, and as they are now."""

    def find_table(self, parts: list[str]) -> list[str] | None:
        """The whole name of the table or view that the engine would take these parts for."""
        whole = self.with_schema(parts)
        try:
            self.columns(self.dialect.quote(*whole))
        except DatabaseError as error:
            if re.search("does not exist|NOT_FOUND|not found", str(error)):
                return None
            raise
        return whole

    def with_schema(self, parts: list[str]) -> list[str]:
        return [self.value("select current_schema()") or self.schema, *parts] if len(parts) == 1 else parts

    def database_and_schema(self, whole: list[str]) -> tuple[str, str]:
        """Of a table that `find_table` gave. The first is empty where other clients may name it otherwise."""
        return "", whole[-2]

    @abstractmethod
    def definition(self, whole: list[str]) -> str | None:
        """SQL that names the tables whose rows this relation shows, unless it holds them itself."""

    def view_reads(self, view: str, table: str) -> bool:
        """False where a view has followed a table that was renamed. Most engines look names up each time."""
        return True

    def remaking(self, relation: str) -> AbstractContextManager[None]:
        """Keep the relation's grants, and the views on it, while it is dropped and made anew."""
        return nullcontext()

    def copy_grants(self, relation: str, onto: Sequence[str]) -> None:
        """For engines whose grants are on single tables."""

    def rename_table(self, table: str, new_name: Sequence[str]) -> None:
        self.execute(f"alter table {table} rename to {self.dialect.quote(new_name[-1])}")

    def retype_columns(self, table: str, conversions: Mapping[str, tuple[str, str]]) -> None:
        """By column: its new type, and the expression that gives its new values."""
        with self.remaking(table):
            for name, (kind, value) in conversions.items():
                self.execute(
                    f"alter table {table} alter column {self.dialect.quote(name)} type {kind} using {value}"
                )

    def drop_if_idle(self, table: str) -> None:
        """If someone is using it, a later command takes it."""
        with suppress(DatabaseError):
            self.drop("table", table)

    def download(self, select: str, path: Path) -> None:
        """Write a query's rows as CSV. Only an engine without scratch tables is asked to."""
        raise NotImplementedError

    def other_databases(self) -> dict[str, str | None]:
        """Databases that only this connection sees, with their files."""
        return {}

    def schema_is_ambiguous(self) -> bool:
        """Whether other clients would take the schema's name for the database's."""
        return False

    def without_own_catalog(self, parts: list[str]) -> list[str]:
        """A table's name as a stored view should hold it."""
        return parts

    def sized_for(self, rows: int) -> AbstractContextManager[None]:
        """Fit the engine's settings to work on this many ratings, where sqlrec is the one to decide."""
        return nullcontext()

    def multiplying(self) -> AbstractContextManager[None]:
        """Surrounds a step whose joins make far more rows than the data has."""
        return nullcontext()

    def in_lanes(self, work: Callable[["Engine"], None]) -> None:
        """Go through a step's blocks. Of several connections, each does `work` on those that it claims."""
        work(self)

    def evened(self, keys: int, size: int) -> int:
        """A size of block, up to this one, that gives those connections equal shares of the keys."""
        return size

    def claims(self, block: int) -> bool:
        return True

    @property
    def has_company(self) -> bool:
        """Whether other connections are at work on the same step."""
        return False

    def shared_scratch(self, select: str) -> str:
        """A scratch table that all those connections see."""
        return self.scratch(select)

    def laid_out(self, select: str) -> str:
        """The query of a table, whose last ORDER BY only says which rows should be stored together."""
        return select

    @contextmanager
    def sharing_limits(self) -> Iterator[Mapping[str, Any]]:
        """Yields the settings of a second DuckDB in this process, so that the two keep the user's limits."""
        yield {}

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

    def replace_rows(self, table: str, select: str | None, matching: tuple[str, str] | None = None) -> None:
        """Delete rows and insert the query's, as one change.

        `matching` is a relation and its key columns, such as "user_id, item_id": only the rows that
        it names are deleted. Without it, all are. In a key that ends in ?, NULL equals NULL.
        """
        with self.transaction():
            self.execute(f"delete from {table} as stored where {self._matches(matching)}")
            if select:
                self.insert(table, select)

    def append_rows(self, table: str, select: str) -> None:
        """As one change, which a plain INSERT is not where there are no transactions."""
        if self.dialect.transactional:
            self.insert(table, select)
        else:
            self.replace_rows(table, f"select * from {table} union all ({select})")

    def rows_after_replacing(self, table: str, select: str | None, matching: tuple[str, str] | None) -> str:
        """A query for what `replace_rows` would leave in the table."""
        kept = f"select * from {table} as stored where not {self._matches(matching)}"
        return f"{kept} union all ({select})" if select else kept

    def rows_matching(self, table: str, matching: tuple[str, str], columns: str = "*") -> str:
        """A query for what `replace_rows` would delete."""
        return f"select {columns} from {table} as stored where {self._matches(matching)}"

    def _matches(self, matching: tuple[str, str] | None) -> str:
        if matching is None:
            return "true"
        relation, keys = matching
        equal = " and ".join(
            "named.{0} {1} stored.{0}".format(key.rstrip("?"), "is not distinct from" if "?" in key else "=")
            for key in keys.split(", ")
        )
        return f"exists (select 1 from {relation} as named where {equal})"

"""DuckDB: a file, or the caller's own connection."""

import re
import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import duckdb

from sqlrec.engines import duck_settings
from sqlrec.engines.base import Engine
from sqlrec.engines.dialects import DUCKDB, in_the_current_database
from sqlrec.errors import DISK_FULL, DatabaseError, StateError, read_only_refusal
from sqlrec.result import Result

# BI tools lag behind DuckDB's releases, so new files use a format that 1.5 reads.
_STORAGE_VERSION = "v1.5.0"
_BYTES_PER_BLOCK_ROW = 600
_BYTES_PER_THREAD = 150_000_000
_BYTES_PER_RATING = 250
# Of --memory-limit, for each of the two databases in a load. Python and their own overheads take the rest.
_SHARE_OF_MEMORY = 0.35
_LEAST_SHARE = 150_000_000
_SMALLEST_USEFUL_BLOCK = 600_000
_ROW_GROUP = 122_880
_MOST_BLOCKS_AT_ONCE = 4
# An array of sums with this many bits in its key still fits the processor's cache.
_ARRAY_BITS = 17
_NO_DATABASE = "This file is not a DuckDB database. Check --db; ratings go in with `sqlrec load`."
_EXPLAIN = re.compile(
    r"\bexplain\b(\s*\((?!\s*(select|with|from)\b)[^)]*\))?(\s+analy[sz]e\b)?", re.IGNORECASE
)
_ADVICE = {
    "Could not set lock": "The database file is locked by another process. Close it there, or wait for it.",
    "read-only mode": "The database is open read-only. Open it for writing, or work on a copy.",
    "Permission denied": "The database file is read-only. Change its permissions, or work on a copy.",
    "Read-only file system": "The database file is read-only. Work on a copy.",
    "not a valid DuckDB": _NO_DATABASE,
    "No space left": DISK_FULL,
    "File too large": DISK_FULL,
    "Out of Memory": "DuckDB ran out of memory. Raise --memory-limit, or lower --threads.",
}
# DuckDB's file lock keeps other processes out; these keep other threads out.
_locks: defaultdict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)
# Several recommenders may borrow one connection, which holds one result at a time.
_turns: WeakKeyDictionary[duckdb.DuckDBPyConnection, threading.RLock] = WeakKeyDictionary()


@contextmanager
def explained() -> Iterator[None]:
    """Turn DuckDB's errors into ours."""
    try:
        yield
    except duckdb.InterruptException:
        raise KeyboardInterrupt from None
    except RuntimeError as error:
        if "interrupted" in str(error):
            raise KeyboardInterrupt from None
        raise
    except duckdb.Error as error:
        cause = str(error).split("\n\n")[0]
        advice = next((advice for sign, advice in _ADVICE.items() if sign in cause), None)
        raise DatabaseError(f"{advice}\n{cause}" if advice else cause) from error


def only_reads(sql: str) -> bool:
    """Whether the statements can run on a database that is open read-only. Broken ones fail there too."""
    try:
        statements = duckdb.extract_statements(sql)
    except duckdb.Error:
        return True
    # EXPLAIN ANALYZE runs its statement.
    return all(
        each.type.name == "SELECT"
        or (each.type.name == "EXPLAIN" and only_reads(_EXPLAIN.sub("", each.query, count=1)))
        for each in statements
    )


def without_wildcards(path: Path) -> str:
    return "".join(f"[{character}]" if character in "*?[" else character for character in str(path.resolve()))


def _require_database(path: Path) -> None:
    """Untold, DuckDB opens a CSV file as a database in memory, and fetches an extension for a SQLite file.

    Reading the header ourselves would release the lock of any connection that this process has to the file.
    """
    try:
        duckdb.connect(f"duckdb:{path}", read_only=True, config={"threads": 1}).close()
    except duckdb.Error as error:
        if "not a valid DuckDB" in str(error):
            raise DatabaseError(_NO_DATABASE) from None


def _create(path: Path) -> None:
    """Aside first, so that a kill cannot leave half a header under the real name."""
    try:
        with tempfile.TemporaryDirectory(prefix=".sqlrec-", dir=path.parent) as folder:
            unborn = Path(folder, "new.duckdb")
            duckdb.connect(unborn, config={"storage_compatibility_version": _STORAGE_VERSION}).close()
            if not path.exists():
                unborn.rename(path)
    except OSError as error:
        raise DatabaseError(f"{path} cannot be created: {error.strerror}.") from None


class DuckEngine(Engine):
    dialect = DUCKDB

    def __init__(self, connection: duckdb.DuckDBPyConnection, schema: str, *, owned: bool = False) -> None:
        super().__init__(schema)
        self._connection = connection
        self._owned = owned
        self.catalog: str = self.value("select current_database()")
        self._path = self._databases().get(self.catalog)
        self.array_bits = _ARRAY_BITS if owned else 0  # A caller's connection keeps its own settings.
        self.turn = _turns.setdefault(connection, self.turn)
        self._limits: Mapping[str, Any] = {}
        self._is_read_only = self._chooses_memory = False
        self._frugal_limit = self._allowed = self._room_for_passes = 0

    @classmethod
    def open(cls, path: Path, schema: str, read_only: bool, limits: Mapping[str, Any]) -> Self:
        in_memory, path = str(path) == ":memory:", path.expanduser()
        if "memory_limit" in limits:
            limits = {**limits, "memory_limit": duck_settings.checked_memory_limit(limits["memory_limit"])}
        if read_only and not in_memory and not path.exists():
            raise StateError(
                f"There is no database at {path}. Check --db, or start with `sqlrec load` or `load-events`.\n"
                "To query a file before you load it, pass --db :memory: to `sqlrec sql`."
            )
        with explained():
            if in_memory:
                connection = duckdb.connect()
            else:
                connection = cls._connect_to_file(path.absolute(), schema, read_only)
            connection.execute("set enable_progress_bar = false")
            connection.execute(f"set session perfect_ht_threshold = {_ARRAY_BITS}")
            for name, value in limits.items() if in_memory else ():
                connection.execute(f"set {name} = ?", [value])
        engine = cls(connection, schema, owned=True)
        if not in_memory:
            engine._limits, engine._is_read_only = limits, read_only
            engine._chooses_memory = "memory_limit" not in limits
        return engine

    @contextmanager
    def working(self) -> Iterator[None]:
        with super().working(), ExitStack() as held:
            for name, value in self._limits.items():
                with explained():
                    held.enter_context(duck_settings.borrowed(self._connection, str(self._path), name, value))
            yield

    @staticmethod
    def _connect_to_file(path: Path, schema: str, read_only: bool) -> duckdb.DuckDBPyConnection:
        if not path.exists():
            _create(path)
        if path.name.split(".")[0].lower() != schema.lower():
            _require_database(path)
            return duckdb.connect(path, read_only=read_only)
        # A catalog named as the schema would make `rec.ratings` ambiguous.
        connection, catalog = (
            duckdb.connect(config={"temp_directory": f"{path}.tmp"}),
            DUCKDB.quote(f"{schema}_file"),
        )
        options = f"(type duckdb, read_only {read_only})"
        return connection.execute(f"attach {DUCKDB.literal(path)} as {catalog} {options}; use {catalog}")

    def other_databases(self) -> dict[str, str | None]:
        return {name: path for name, path in self._databases().items() if name != self.catalog}

    def without_own_catalog(self, parts: list[str]) -> list[str]:
        if parts[0].lower() != self.catalog.lower():
            return parts
        return parts[1:] if len(parts) == 3 else ["main", parts[1]]

    def _databases(self) -> dict[str, str | None]:
        return dict(list(self.fetch("select database_name, path from duckdb_databases() where not internal")))

    def qualified(self, name: str) -> str:
        return self.dialect.quote(self.catalog, self.schema, name)

    def inside_views(self, name: str, changes: bool = False) -> str:
        # Never the catalog, which changes with the file's name and with ATTACH.
        return (
            self.dialect.quote(name) if self.schema_is_ambiguous() else self.dialect.quote(self.schema, name)
        )

    def inside_functions(self, name: str) -> str:
        is_ambiguous = self.schema_is_ambiguous()
        return in_the_current_database(self.schema, name) if is_ambiguous else self.inside_views(name)

    def schema_is_ambiguous(self) -> bool:
        return Path(self._path or self.catalog).name.split(".")[0].lower() == self.schema.lower()

    def execute(self, sql: str) -> None:
        with explained():
            self._run(sql)

    def _run(self, sql: str) -> duckdb.DuckDBPyConnection:
        """A limit that `sized_for` chose gives way before a statement fails for it."""
        while True:
            try:
                return self._connection.execute(sql)
            except duckdb.OutOfMemoryException:
                if self._in_transaction or not self._frugal_limit or self._frugal_limit >= self._allowed:
                    raise
                self._frugal_limit = min(self._frugal_limit * 3 // 2, self._allowed)
                self._limit_memory(self._frugal_limit)

    def _limit_memory(self, size: int) -> None:
        self._connection.execute(f"set memory_limit = '{min(size, self._allowed)} bytes'")

    def measure_scratch(self, table: str) -> None:
        """Every pass reads these tables again, so large ones get room of their own and are not spilled."""
        held = self.value("select memory_usage_bytes from duckdb_memory() where tag = 'IN_MEMORY_TABLE'")
        if self._frugal_limit and held > self._room_for_passes + self._frugal_limit // 4:
            self._room_for_passes = held
            self._limit_memory(self._frugal_limit + held)

    @contextmanager
    def multiplying(self) -> Iterator[None]:
        try:
            yield
        finally:
            if self._room_for_passes:
                self._room_for_passes = 0
                with suppress(duckdb.Error):
                    self._limit_memory(self._frugal_limit)

    def fetch(self, sql: str) -> Result:
        with explained():
            cursor = self._run(sql)
            if cursor is None or not cursor.description:  # The text held no statement.
                return Result([], [])
            return Result([column[0] for column in cursor.description], cursor.fetchall())

    def run_callers_sql(self, sql: str, read_only: bool) -> Result:
        if read_only and not self._is_read_only and not only_reads(sql):
            raise read_only_refusal()
        return self.fetch(sql)

    def find_table(self, parts: list[str]) -> list[str] | None:
        if (found := super().find_table(parts)) or len(parts) > 1:
            return found
        on_the_path = self.fetch(
            "select table_catalog, table_schema, table_name from information_schema.tables "
            f"where lower(table_name) = lower({self.dialect.literal(parts[0])}) "
            "and in_search_path(table_catalog, table_schema) "
            "order by list_position(current_schemas(true), table_schema)"
        )
        return list(on_the_path[0]) if on_the_path else None

    def arrays(self, sql: str) -> Mapping[str, Any]:
        with explained():
            return self._run(sql).fetchnumpy()

    def batches(self, table: str, size: int) -> Iterator[Result]:
        for first in range(0, self.count(table) or 1, size):
            yield self.fetch(f"select * from {table} where rowid >= {first} and rowid < {first + size}")

    def columns(self, relation: str) -> dict[str, str]:
        return {row[0]: row[1].lower() for row in self.fetch(f"describe select * from {relation}")}

    def _in_schema(self) -> str:
        literal = self.dialect.literal
        return (
            f"database_name = {literal(self.catalog)} and lower(schema_name) = lower({literal(self.schema)})"
        )

    def relations(self) -> dict[str, str]:
        listings = (
            f"select lower({kind}_name), '{kind}' from duckdb_{kind}s() where {self._in_schema()}"
            for kind in ("table", "view")
        )
        return dict(list(self.fetch(" union all ".join(listings))))

    def functions(self, names: Iterable[str], mark: str) -> dict[str, bool]:
        literal = self.dialect.literal
        listing = f"""
            select lower(function_name), bool_and(contains(macro_definition, {literal(mark)}))
            from duckdb_functions()
            where {self._in_schema()} and lower(function_name) in ({literal(list(names))}) group by 1"""
        return dict(list(self.fetch(listing)))

    def database_and_schema(self, whole: list[str]) -> tuple[str, str]:
        is_database = len(whole) == 2 and whole[0].lower() in map(str.lower, self._databases())
        return "", "main" if is_database else whole[-2]

    def definition(self, whole: list[str]) -> str | None:
        schema, name = map(self.dialect.literal, (self.database_and_schema(whole)[1], whole[-1]))
        named = f"lower(schema_name) = lower({schema}) and lower(view_name) = lower({name})"
        return next((row.sql for row in self.fetch(f"select sql from duckdb_views() where {named}")), None)

    def view_text(self, name: str) -> str:
        named = f"lower(view_name) = {self.dialect.literal(name)}"
        return str(self.value(f"select sql from duckdb_views() where {self._in_schema()} and {named}"))

    def upload(self, rows: duckdb.DuckDBPyRelation) -> str:
        with tempfile.TemporaryDirectory(prefix="sqlrec-") as folder, explained():
            path = Path(folder, "rows.parquet")
            # The file is read once, so its dictionaries would cost more than they save.
            options = "format parquet, compression lz4, dictionary_size_limit 0"
            rows.query("uploaded", f"copy uploaded to {self.dialect.literal(str(path))} ({options})")
            file = self.dialect.literal(without_wildcards(path))
            return self.scratch(f"select * from read_parquet({file}, hive_partitioning = false)")

    def _drop_scratch(self, table: str) -> None:
        self.drop("table", f"temp.{table}")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        lock = _locks[self._path or str(id(self._connection)), self.schema.lower()]
        if not lock.acquire(blocking=False):
            raise self.busy()
        try:
            yield
        finally:
            lock.release()

    def require_writable(self) -> None:
        """A BEGIN inside the caller's transaction would abort it, and lose their work."""
        if len({self.value("select txid_current()") for _ in range(2)}) == 1:
            raise StateError("This connection has an open transaction. Commit it first.")

    def block_rows(self, ratings: int) -> int:
        # Small blocks stay in the processor's cache, but each one scans the ratings once.
        return min(self._memory_limit() // _BYTES_PER_BLOCK_ROW, max(_SMALLEST_USEFUL_BLOCK, ratings // 2))

    def blocks_at_once(self, rows: int) -> int:
        # A thread takes a whole row group, so a small table keeps only one or two at work.
        threads = duck_settings.current(self._connection, "threads")
        return max(min(int(threads), _MOST_BLOCKS_AT_ONCE) - rows // (2 * _ROW_GROUP), 1)

    def _memory_limit(self) -> int:
        shown = self.value("select current_setting('memory_limit')")
        return 2**60 if shown == "Unlimited" else duck_settings.in_bytes(shown)

    @contextmanager
    def sized_for(self, rows: int) -> Iterator[None]:
        # Left alone, DuckDB keeps all that it touches until it fills most of the machine.
        if not self._chooses_memory:
            yield
            return
        self._allowed = self._memory_limit()
        threads = self.value("select current_setting('threads')")
        self._frugal_limit = min(self._allowed, threads * _BYTES_PER_THREAD + rows * _BYTES_PER_RATING)
        limit = f"{self._frugal_limit} bytes"
        try:
            with duck_settings.borrowed(self._connection, str(self._path), "memory_limit", limit):
                yield
        finally:
            self._frugal_limit = 0

    @contextmanager
    def sharing_limits(self) -> Iterator[Mapping[str, Any]]:
        if "memory_limit" not in self._limits:
            yield self._limits
            return
        limit = self._memory_limit()
        share = f"{max(int(limit * _SHARE_OF_MEMORY), _LEAST_SHARE)} bytes"
        with duck_settings.borrowed(self._connection, str(self._path), "memory_limit", share):
            yield {**self._limits, "memory_limit": share}

    def close(self) -> None:
        if self._owned:
            self._connection.close()

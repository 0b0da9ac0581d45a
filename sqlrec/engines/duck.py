"""DuckDB: a file, or the caller's own connection."""

import tempfile
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import duckdb

from sqlrec.engines.base import Engine
from sqlrec.engines.dialects import DUCKDB
from sqlrec.errors import DISK_FULL, DatabaseError, StateError
from sqlrec.result import Result

# BI tools lag behind DuckDB's releases, so new files use a format that 1.5 reads.
_STORAGE_VERSION = "v1.5.0"
_BYTES_PER_BLOCK_ROW = 600
_BYTES_PER_THREAD = 150_000_000
_BYTES_PER_RATING = 250
_SMALLEST_USEFUL_BLOCK = 600_000
# An array of sums with this many bits in its key still fits the processor's cache.
_ARRAY_BITS = 17
_UNITS = {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "PiB": 2**50}
_NO_DATABASE = "This file is not a DuckDB database. Check --db; ratings go in with `sqlrec load`."
_ADVICE = {
    "Could not set lock": "The database file is locked by another process. Close it there, or wait for it.",
    "in-memory database in read-only": _NO_DATABASE,
    "read-only mode": "The database is open read-only. Open it for writing, or work on a copy.",
    "Permission denied": "The database file is read-only. Change its permissions, or work on a copy.",
    "Read-only file system": "The database file is read-only. Work on a copy.",
    "not a valid DuckDB": _NO_DATABASE,
    "sqlite_scanner": _NO_DATABASE,
    "No space left": DISK_FULL,
    "File too large": DISK_FULL,
    "Out of Memory": "DuckDB ran out of memory. Raise --memory-limit, or lower --threads.",
}
# DuckDB's file lock keeps other processes out; these keep other threads out.
_locks: defaultdict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)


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
        kinds = {statement.type.name for statement in duckdb.extract_statements(sql)}
    except duckdb.Error:
        return True
    return kinds <= {"SELECT", "EXPLAIN"}


class DuckEngine(Engine):
    dialect = DUCKDB

    def __init__(self, connection: duckdb.DuckDBPyConnection, schema: str, *, owned: bool = False) -> None:
        super().__init__(schema)
        self._connection = connection
        self._owned = owned
        self.catalog: str = self.fetch("select current_database()")[0][0]
        self._path = self._databases().get(self.catalog)
        self.array_bits = _ARRAY_BITS if owned else 0  # A caller's connection keeps its own settings.
        self._chooses_memory = False
        self._frugal_limit = self._allowed = 0

    @classmethod
    def open(cls, path: Path, schema: str, read_only: bool, limits: Mapping[str, Any]) -> Self:
        in_memory, path = str(path) == ":memory:", path.expanduser()
        if read_only and not in_memory and not path.exists():
            raise StateError(f"There is no database at {path}. Check --db, or start with `sqlrec load`.")
        with explained():
            if in_memory:
                connection = duckdb.connect()
            else:
                connection = cls._connect_to_file(path.absolute(), schema, read_only)
            connection.execute("set enable_progress_bar = false")
            connection.execute(f"set session perfect_ht_threshold = {_ARRAY_BITS}")
            for name, value in limits.items():
                connection.execute(f"set {name} = ?", [value])
        engine = cls(connection, schema, owned=True)
        engine._chooses_memory = "memory_limit" not in limits and not in_memory
        return engine

    @staticmethod
    def _connect_to_file(path: Path, schema: str, read_only: bool) -> duckdb.DuckDBPyConnection:
        if not path.exists():
            # Created aside, so that a kill cannot leave half a header under the real name.
            unborn = path.with_name(path.name + ".new")
            unborn.unlink(missing_ok=True)
            duckdb.connect(unborn, config={"storage_compatibility_version": _STORAGE_VERSION}).close()
            unborn.rename(path)
        if path.name.split(".")[0].lower() != schema.lower():
            connection = duckdb.connect(path, read_only=read_only)
            # DuckDB opens a CSV file as a database in memory, which would store nothing.
            if not connection.execute(
                "from duckdb_databases() where type = 'duckdb' and path > ''"
            ).fetchall():
                connection.close()
                raise DatabaseError(_NO_DATABASE)
            return connection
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

    def inside_views(self, name: str) -> str:
        # Never the catalog, which changes with the file's name and with ATTACH.
        return (
            self.dialect.quote(name) if self.schema_is_ambiguous() else self.dialect.quote(self.schema, name)
        )

    def schema_is_ambiguous(self) -> bool:
        return Path(self._path or self.catalog).name.split(".")[0].lower() == self.schema.lower()

    def execute(self, sql: str) -> None:
        with explained():
            self._run(sql)

    def _run(self, sql: str) -> duckdb.DuckDBPyConnection:
        """A limit that `frugal` chose gives way before a statement fails for it."""
        while True:
            try:
                return self._connection.execute(sql)
            except duckdb.OutOfMemoryException:
                if self._in_transaction or not self._frugal_limit or self._frugal_limit >= self._allowed:
                    raise
                self._frugal_limit = min(self._frugal_limit * 3 // 2, self._allowed)
                self._connection.execute(f"set memory_limit = '{self._frugal_limit} bytes'")

    def fetch(self, sql: str) -> Result:
        with explained():
            cursor = self._run(sql)
            if cursor is None or not cursor.description:  # The text held no statement.
                return Result([], [])
            return Result([column[0] for column in cursor.description], cursor.fetchall())

    def arrays(self, sql: str) -> Mapping[str, Any]:
        with explained():
            return self._run(sql).fetchnumpy()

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

    def view_text(self, name: str) -> str:
        named = f"lower(view_name) = {self.dialect.literal(name)}"
        return str(self.fetch(f"select sql from duckdb_views() where {self._in_schema()} and {named}")[0][0])

    def upload(self, rows: duckdb.DuckDBPyRelation) -> str:
        with tempfile.TemporaryDirectory(prefix="sqlrec-") as folder, explained():
            path = Path(folder, "rows.parquet")
            rows.write_parquet(str(path))
            return self.scratch(f"select * from read_parquet({self.dialect.literal(path)})")

    def _drop_scratch(self, table: str) -> None:
        self.drop("table", f"temp.{table}")

    @contextmanager
    def lock(self) -> Iterator[None]:
        lock = _locks[self._path or str(id(self._connection)), self.schema.lower()]
        if not lock.acquire(blocking=False):
            raise self.busy()
        try:
            yield
        finally:
            lock.release()

    def require_no_open_transaction(self) -> None:
        """A BEGIN inside the caller's transaction would abort it, and lose their work."""
        if len({self.fetch("select txid_current()")[0][0] for _ in range(2)}) == 1:
            raise StateError("This connection has an open transaction. Commit it first.")

    def block_rows(self, ratings: int) -> int:
        # Small blocks stay in the processor's cache, but each one scans the ratings once.
        return min(self._memory_limit() // _BYTES_PER_BLOCK_ROW, max(_SMALLEST_USEFUL_BLOCK, ratings // 2))

    def _memory_limit(self) -> int:
        amount, unit = self.fetch("select current_setting('memory_limit')")[0][0].split()
        return int(float(amount) * _UNITS[unit])

    @contextmanager
    def frugal(self, ratings: int) -> Iterator[None]:
        # Left alone, DuckDB keeps all that it touches until it fills most of the machine.
        if not self._chooses_memory:
            yield
            return
        self._allowed = self._memory_limit()
        threads = self.fetch("select current_setting('threads')")[0][0]
        self._frugal_limit = min(self._allowed, threads * _BYTES_PER_THREAD + ratings * _BYTES_PER_RATING)
        self.execute(f"set memory_limit = '{self._frugal_limit} bytes'")
        try:
            yield
        finally:
            self._frugal_limit = 0
            with suppress(DatabaseError):
                self.execute(f"set memory_limit = '{self._allowed} bytes'")

    def close(self) -> None:
        if self._owned:
            self._connection.close()

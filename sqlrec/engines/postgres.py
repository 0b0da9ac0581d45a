"""PostgreSQL, through a SQLAlchemy URL or engine and psycopg."""

import hashlib
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg
import sqlalchemy

from sqlrec.engines.base import Engine
from sqlrec.engines.dialects import POSTGRES
from sqlrec.errors import DatabaseError, SettingsError, StateError
from sqlrec.result import Result

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_LONGEST_NAME = 63
_SECONDS_TO_WAIT_FOR_READERS = 600
_SESSION = """
    set jit = off;  -- Compiling these long plans takes longer than running them.
    set work_mem = '256MB';
    set timezone = 'UTC';
    set client_min_messages = warning
"""


class PostgresEngine(Engine):
    dialect = POSTGRES

    def __init__(self, target: str | sqlalchemy.URL | sqlalchemy.Engine, schema: str) -> None:
        super().__init__(schema)
        if len(schema.encode()) > _LONGEST_NAME:
            raise SettingsError(f"PostgreSQL cuts names at {_LONGEST_NAME} bytes. Choose a shorter --schema.")
        engine = target if isinstance(target, sqlalchemy.Engine) else _engine_for(target)
        if engine.driver != "psycopg":
            raise SettingsError("sqlrec needs an engine that was made with a postgresql+psycopg:// URL.")
        with self._explained("Could not connect to PostgreSQL. Check the URL, and that the server is up.\n"):
            pooled = engine.raw_connection()
        assert isinstance(pooled.driver_connection, psycopg.Connection)
        self._connection = pooled.driver_connection
        pooled.detach()  # Our settings and locks must never go back into the caller's pool.
        self._pooled = pooled
        self._connection.rollback()
        self._connection.autocommit = True
        self._connection.prepare_threshold = None
        self.execute(_SESSION)
        with suppress(DatabaseError):  # Ends a killed client's query, on the platforms that can.
            self.execute("set client_connection_check_interval = 200")

    @contextmanager
    def _explained(self, advice: str = "") -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, sqlalchemy.exc.DBAPIError) as error:
            cause: Any = getattr(error, "orig", error)
            if isinstance(cause, psycopg.errors.DiskFull):
                advice = "The server's disk is full. Free some space and try again; nothing was lost.\n"
            elif not advice and self._connection.closed:
                advice = "The connection to PostgreSQL was lost. Run the command again; nothing was lost.\n"
            said = [cause.diag.message_primary or str(cause), cause.diag.message_detail]
            raise DatabaseError(advice + "\n".join(filter(None, said))) from cause

    def execute(self, sql: str) -> None:
        with self._explained():
            self._connection.execute(sql)

    def fetch(self, sql: str) -> Result:
        with self._explained():
            cursor = self._connection.execute(sql)
            while cursor.nextset():
                pass
            if cursor.description is None:
                return Result([], [])
            return Result([column.name for column in cursor.description], cursor.fetchall())

    def columns(self, relation: str) -> dict[str, str]:
        listing = f"""
            select attname, format_type(atttypid, atttypmod) from pg_attribute
            where attrelid = {self.dialect.literal(relation)}::regclass and attnum > 0 and not attisdropped
            order by attnum"""
        return dict(list(self.fetch(listing)))

    def relations(self) -> dict[str, str]:
        listing = f"""
            select relname, case relkind when 'v' then 'view' else 'table' end from pg_class
            where relnamespace = {self._schema_id()} and relkind in ('r', 'p', 'v', 'm', 'f')"""
        return dict(list(self.fetch(listing)))

    def _schema_id(self) -> str:
        return f"to_regnamespace({self.dialect.literal(self.dialect.quote(self.schema))})"

    def view_text(self, name: str) -> str:
        view = self.dialect.literal(self.qualified(name))
        return str(self.fetch(f"select pg_get_viewdef({view}::regclass)")[0][0])

    def create_schema(self) -> None:
        # Even IF NOT EXISTS needs a right on the database that an ordinary role lacks.
        if self.fetch(f"select {self._schema_id()}")[0][0] is None:
            super().create_schema()

    def upload(self, rows: "DuckDBPyRelation") -> str:
        columns = (
            f"cast(null as {self.dialect.translate(str(kind).lower())}) as {self.dialect.quote(name)}"
            for name, kind in zip(rows.columns, rows.types, strict=True)
        )
        table = self.scratch(f"select {', '.join(columns)} where false".replace("as varchar)", "as text)"))
        with tempfile.TemporaryDirectory(prefix="sqlrec-") as folder, self._explained():
            path = Path(folder, "rows.csv")
            rows.write_csv(str(path), header=False, quoting="all")
            copy = self._connection.cursor().copy(f"copy {table} from stdin (format csv, encoding 'utf8')")
            with copy as sink, path.open("rb") as source:
                while chunk := source.read(2**20):
                    sink.write(chunk)
        self.prepare_scratch(table)
        return table

    def _drop_scratch(self, table: str) -> None:
        self.drop("table", f"pg_temp.{table}")

    @contextmanager
    def lock(self) -> Iterator[None]:
        key = int.from_bytes(hashlib.sha256(f"sqlrec:{self.schema}".encode()).digest()[:7])
        try:
            # Long enough for the server to notice that the last holder was killed.
            self.execute(f"set local lock_timeout = '2s'; select pg_advisory_lock({key})")
        except DatabaseError as error:
            if isinstance(error.__cause__, psycopg.errors.LockNotAvailable):
                raise self.busy() from None
            raise
        try:
            yield
        finally:
            with suppress(DatabaseError):
                self.execute(f"select pg_advisory_unlock({key})")

    def switch_views(self, switch: Callable[[], None]) -> None:
        """Give way to readers: we time out before the deadlock detector could cost them a query."""
        deadline = time.monotonic() + _SECONDS_TO_WAIT_FOR_READERS
        patience = 0.2
        while time.monotonic() < deadline:
            try:
                with self.transaction():
                    self.execute(f"set local lock_timeout = {int(patience * 1000)}")
                    return switch()
            except DatabaseError as error:
                if not isinstance(error.__cause__, psycopg.errors.LockNotAvailable):
                    raise
                time.sleep(patience)
                patience = min(patience * 1.5, 0.8)
        raise StateError(f"A long transaction is reading the schema {self.schema}. End it and try again.")

    def block_rows(self, ratings: int) -> int:
        return 1_500_000  # Fits the session's work_mem.

    def close(self) -> None:
        self._connection.close()


def _engine_for(url: str | sqlalchemy.URL) -> sqlalchemy.Engine:
    try:
        parsed = sqlalchemy.make_url(url)
    except (sqlalchemy.exc.ArgumentError, ValueError):
        parsed = None
    # A bare @ in a password moves the rest of it into the host, which errors would then repeat.
    if parsed is None or "@" in f"{parsed.host}{parsed.database}":
        raise SettingsError(
            "The URL is not of the form postgresql://user:password@host:port/database. "
            "In a password, write @ as %40."
        )
    return sqlalchemy.create_engine(
        parsed.set(drivername="postgresql+psycopg"), poolclass=sqlalchemy.NullPool
    )

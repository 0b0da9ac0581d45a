"""PostgreSQL's catalog, locks and uploads."""

import hashlib
import math
import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psycopg
import sqlalchemy

from sqlrec.engines.base import SCRATCH, Engine
from sqlrec.engines.dialects import POSTGRES
from sqlrec.engines.postgres import dependents
from sqlrec.engines.postgres.connecting import Line
from sqlrec.engines.postgres.team import Team
from sqlrec.engines.postgres.waiting import PoliteConnection
from sqlrec.errors import DatabaseError, SettingsError, StateError
from sqlrec.places import POSTGRES_DEFINITION
from sqlrec.result import Result

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_LONGEST_NAME = 63
_SMALLEST_USEFUL_BLOCK = 200_000
_LARGEST_BLOCK = 1_500_000  # It fits the session's work_mem.
_FEWEST_ROWS_FOR_A_TEAM = 20_000
_MOST_LANES = 8
# The planner goes by a table's pages, and cannot know how much arithmetic each of its rows brings.
_UNLOGGED = "autovacuum_enabled = off, parallel_workers = 1"
_SESSION = """
    set jit = off;  -- Compiling these long plans takes longer than running them.
    set work_mem = '256MB';
    set default_statistics_target = 20;  -- Hundreds of scratch tables are analysed in a fit.
    set parallel_setup_cost = 100;
    set parallel_tuple_cost = 0.01;
    set timezone = 'UTC';
    set client_min_messages = warning
"""
_IN_A_LARGE_FIT = """
    set enable_mergejoin = off;  -- Expecting few rows of a CTE, the planner would sort them for each join.
    set enable_memoize = off  -- A pair pass never asks for the same key twice.
"""
_COLUMNS = """
    with recursive typed as (
        select attnum, attname, atttypid as kind, atttypmod as size, attcollation from pg_attribute
        where attrelid = {relation}::regclass and attnum > 0 and not attisdropped
        union all
        select attnum, attname, typbasetype, typtypmod, attcollation
        from typed join pg_type on pg_type.oid = typed.kind and typtype = 'd'
    )
    select attname, concat(
        format_type(kind, size),
        ' collate ' || quote_ident(nullif(collname, 'default')),
        case when not collisdeterministic then ' nondeterministic' end
    )
    from typed
    join pg_type on pg_type.oid = typed.kind and typtype <> 'd'
    left join pg_collation on pg_collation.oid = attcollation
    order by attnum
"""


@contextmanager
def explained(advice: str = "", connection: psycopg.Connection[Any] | None = None) -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, sqlalchemy.exc.DBAPIError) as error:
        cause: Any = getattr(error, "orig", error)
        if isinstance(cause, psycopg.errors.DiskFull):
            advice = "The server's disk is full. Free some space and try again; nothing was lost.\n"
        elif connection and connection.closed:
            advice = "The connection to PostgreSQL was lost. Run the command again; nothing was lost.\n"
        said = [cause.diag.message_primary or str(cause), cause.diag.message_detail]
        raise DatabaseError(advice + "\n".join(filter(None, said))) from cause


def _last_result(cursor: psycopg.Cursor[Any]) -> Result:
    while cursor.nextset():
        pass
    if cursor.description is None:
        return Result([], [])
    return Result([column.name for column in cursor.description], cursor.fetchall())


class PostgresEngine(Engine):
    dialect = POSTGRES

    def __init__(self, line: Line, schema: str) -> None:
        super().__init__(schema)
        self._line, self._connection = line, line.connection
        self._team: Team | None = None
        self._unlogged: set[str] = set()
        if len(schema.encode()) > _LONGEST_NAME:
            self.close()
            raise SettingsError(f"PostgreSQL cuts names at {_LONGEST_NAME} bytes. Choose a shorter --schema.")
        self._polite = PoliteConnection(self._connection, schema)
        self.execute(_SESSION)
        with suppress(DatabaseError):  # Ends a killed client's query, on the platforms that can.
            self.execute("set client_connection_check_interval = 200")

    def _explained(self) -> AbstractContextManager[None]:
        return explained(connection=self._connection)

    def _run(self, sql: str) -> psycopg.Cursor[Any]:
        with self._explained():
            return self._polite.run(sql)

    def execute(self, sql: str) -> None:
        self._run(sql)

    def fetch(self, sql: str) -> Result:
        with self._explained():
            return _last_result(self._run(sql))

    def run_callers_sql(self, sql: str, read_only: bool) -> Result:
        with self._explained(), self._polite.as_configured():
            if not read_only:
                return _last_result(self._connection.execute(sql))
            self._connection.execute("set default_transaction_read_only = on")
            try:
                return _last_result(self._connection.execute(sql))
            finally:
                self._connection.rollback()
                self._connection.execute("reset default_transaction_read_only")

    def require_writable(self) -> None:
        if self._connection.info.transaction_status in (2, 3):  # In a transaction, sound or failed.
            raise StateError("This connection has an open transaction. Commit it first.")

    def arrays(self, sql: str) -> Mapping[str, Any]:
        """Each column comes as one run of bytes, which NumPy reads far sooner than Python would make rows."""
        import numpy

        columns = self._run(f"select * from (\n{sql}\n) as shape limit 0").description or ()
        numbers = (
            self.dialect.quote(each.name) + "::int" * (each.type_display == "bool") for each in columns
        )
        joined = (f"string_agg(float8send(coalesce({number}::float8, 'nan')), '')" for number in numbers)
        [runs] = self.fetch(f"select {', '.join(joined)} from (\n{sql}\noffset 0) as whole")
        return {
            each.name: numpy.frombuffer(run or b"", ">f8").astype(float)
            for each, run in zip(columns, runs, strict=True)
        }

    def batches(self, table: str, size: int) -> Iterator[Result]:
        with (
            self._explained(),
            self._connection.transaction(),
            self._connection.cursor("sqlrec_rows") as cursor,
        ):
            names = [column.name for column in cursor.execute(f"select * from {table}").description or ()]
            yield Result(names, cursor.fetchmany(size))
            while rows := cursor.fetchmany(size):
                yield Result(names, rows)

    def columns(self, relation: str) -> dict[str, str]:
        return dict(list(self.fetch(_COLUMNS.format(relation=self.dialect.literal(relation)))))

    def relations(self) -> dict[str, str]:
        listing = f"""
            select relname, case relkind when 'v' then 'view' else 'table' end from pg_class
            where relnamespace = {self._schema_id()} and relkind in ('r', 'p', 'v', 'm', 'f')"""
        return dict(list(self.fetch(listing)))

    def functions(self, names: Iterable[str], mark: str) -> dict[str, bool]:
        literal = self.dialect.literal
        listing = f"""
            select proname, bool_and(position({literal(mark)} in prosrc) > 0) from pg_proc
            where pronamespace = {self._schema_id()} and proname in ({literal(list(names))}) group by 1"""
        return dict(list(self.fetch(listing)))

    def _schema_id(self) -> str:
        return f"to_regnamespace({self.dialect.literal(self.dialect.quote(self.schema))})"

    def _id(self, relation: str) -> str:
        return f"to_regclass({self.dialect.literal(relation)})"

    def find_table(self, parts: list[str]) -> list[str] | None:
        found = self.fetch(
            "select nspname, relname from pg_class join pg_namespace on pg_namespace.oid = relnamespace "
            f"where pg_class.oid = {self._id(self.dialect.quote(*parts))}"
        )
        return list(found[0]) if found else None

    def database_and_schema(self, whole: list[str]) -> tuple[str, str]:
        return self.value("select current_database()"), whole[-2]

    def definition(self, whole: list[str]) -> str | None:
        relation = self.dialect.literal(self.dialect.quote(*whole))
        return str(self.value(POSTGRES_DEFINITION.format(relation=relation)) or "")

    def view_text(self, name: str) -> str:
        # pg_get_viewdef would wait for every table under the view; the names of those are all that we need.
        return " ".join(row.relname for row in self._read_by(self.qualified(name)))

    def view_reads(self, view: str, table: str) -> bool:
        wanted = self.value(f"select cast({self._id(table)} as oid)")
        return any(row.oid == wanted for row in self._read_by(view))

    def _read_by(self, view: str) -> Result:
        return self.fetch(f"""
            select distinct pg_class.oid, relname from pg_rewrite
            join pg_depend on objid = pg_rewrite.oid and classid = 'pg_rewrite'::regclass
            join pg_class on pg_class.oid = refobjid and refobjid <> ev_class
            where ev_class = {self._id(view)}""")

    def create_schema(self) -> None:
        # Even IF NOT EXISTS needs a right on the database that an ordinary role lacks.
        if self.value(f"select {self._schema_id()}") is None:
            super().create_schema()

    def create_index(self, name: str, table: str, column: str) -> None:
        # IF NOT EXISTS would still keep the table's writers out.
        if self.value(f"select {self._id(self.qualified(name))}") is None:
            super().create_index(name, table, column)

    def remaking(self, relation: str) -> AbstractContextManager[None]:
        return dependents.set_aside(self, relation)

    def copy_grants(self, relation: str, onto: Sequence[str]) -> None:
        for column, statement in dependents.grants(self, relation, ", ".join(onto)):
            if column is None:
                self.execute(statement)

    def _types_of(self, rows: "DuckDBPyRelation") -> dict[str, str]:
        kinds = (self.dialect.type(str(kind)) for kind in rows.types)
        return dict(zip(rows.columns, kinds, strict=True))

    def upload(self, rows: "DuckDBPyRelation") -> str:
        assert not self._in_transaction, "A transaction that steps back is run again, but without its COPY."
        kinds = self._types_of(rows).items()
        columns = (f"cast(null as {kind}) as {self.dialect.quote(name)}" for name, kind in kinds)
        table = self.scratch(f"select {', '.join(columns)} where false")
        with tempfile.TemporaryDirectory(prefix="sqlrec-") as folder, self._explained():
            path = Path(folder, "rows.csv")
            rows.write_csv(str(path), header=False, quoting="all")
            copy = self._connection.cursor().copy(f"copy {table} from stdin (format csv, encoding 'utf8')")
            with copy as sink, path.open("rb") as source:
                while chunk := source.read(2**20):
                    sink.write(chunk)
        self.prepare_scratch(table)
        return table

    def download(self, select: str, path: Path) -> None:
        copy = f"copy ({select}) to stdout (format csv, encoding 'utf8')"
        with self._explained(), self._connection.cursor().copy(copy) as source, path.open("wb") as sink:
            sink.writelines(source)

    @contextmanager
    def sized_for(self, rows: int) -> Iterator[None]:
        """A large fit takes as many connections as a query may have workers, if the server grants them."""
        lanes = int(self.value("show max_parallel_workers_per_gather")) if self._holds_lock else 0
        if rows < _FEWEST_ROWS_FOR_A_TEAM or not lanes:
            yield
            return
        others = self._line.alike(min(lanes, _MOST_LANES) - 1)
        team = Team(self, [PostgresEngine(other, self.schema) for other in others])
        try:
            for member in (self, *team.helpers):
                member._team = team
                member.execute(_IN_A_LARGE_FIT)
            yield
        finally:
            self._team = None
            for helper in team.helpers:
                helper.close()
            while self._unlogged:
                self.drop_if_idle(self._unlogged.pop())
            with suppress(DatabaseError):
                self.execute("reset enable_mergejoin; reset enable_memoize")

    def in_lanes(self, work: Callable[[Engine], None]) -> None:
        self._team.do(work) if self._team else work(self)

    def evened(self, keys: int, size: int) -> int:
        if not self._team:
            return size
        keys_per_lane = max(keys, 1) / (1 + len(self._team.helpers))
        blocks_per_lane = math.ceil(keys_per_lane / size)
        return math.ceil(keys_per_lane / blocks_per_lane)

    @property
    def has_company(self) -> bool:
        return bool(self._team and self._team.is_at_work and self._team.helpers)

    def claims(self, block: int) -> bool:
        return self._team.claims(block) if self._team and self._team.is_at_work else True

    def cancel(self) -> None:
        with suppress(psycopg.Error):
            self._connection.cancel_safe()

    def scratch(self, select: str) -> str:
        """What one block holds for itself is temporary."""
        return self.shared_scratch(select) if self._team and not self.has_company else super().scratch(select)

    def shared_scratch(self, select: str) -> str:
        """Other connections and parallel workers can read an unlogged table, but not a temporary one."""
        if not self._team:
            return self.scratch(select)
        leader = self._team.leader
        table = self.qualified(f"{SCRATCH}{uuid.uuid4().hex}")
        leader._scratch.append(table)
        leader._unlogged.add(table)
        self.execute(f"create unlogged table {table} with ({_UNLOGGED}) as\n{select}")
        return table

    def prepare_scratch(self, table: str, indexes: Sequence[str] = ()) -> None:
        """Nothing is joined on a double, and a table of factors has dozens of them to sort."""
        for column in indexes:
            self.execute(f"create index on {table} ({column.replace('+', ', ')})")
        keys = [name for name, kind in self.columns(table).items() if kind != "double precision"]
        self.execute(
            f"analyze {table} ({', '.join(map(self.dialect.quote, keys))})" if keys else f"analyze {table}"
        )

    def _drop_scratch(self, table: str) -> None:
        if table in self._unlogged:  # Dropped now, it could fail a pg_dump that has just listed it.
            self._if_idle(f"truncate {table}")
        else:
            self.drop("table", f"pg_temp.{table}")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        key = int.from_bytes(hashlib.sha256(f"sqlrec:{self.schema}".encode()).digest()[:7])
        with self._explained():
            try:
                # Long enough for the server to notice that the last holder was killed.
                self._connection.execute(f"set local lock_timeout = '2s'; select pg_advisory_lock({key})")
            except psycopg.errors.LockNotAvailable:
                raise self.busy() from None
        try:
            yield
        finally:
            with suppress(DatabaseError):
                self.execute(f"select pg_advisory_unlock({key})")

    def drop_if_idle(self, table: str) -> None:
        self._if_idle(f"drop table if exists {table}")

    def _if_idle(self, sql: str) -> None:
        with suppress(psycopg.Error):
            self._connection.execute(f"set local lock_timeout = 20; {sql}")

    def block_rows(self, ratings: int) -> int:
        # Small blocks stay in the processor's cache, but each one scans the ratings once.
        return min(max(ratings, _SMALLEST_USEFUL_BLOCK), _LARGEST_BLOCK)

    def close(self) -> None:
        self._connection.close()

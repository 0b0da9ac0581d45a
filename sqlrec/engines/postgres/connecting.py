"""Gets a connection whose session is sqlrec's alone."""

import select
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Any

import psycopg
import sqlalchemy

from sqlrec.errors import SettingsError

Connection = psycopg.Connection[Any]

_SECONDS_FOR_A_SECOND_CLIENT = 2
_PROBES = 3
_REFUSALS = (psycopg.Error, sqlalchemy.exc.SQLAlchemyError)
# The server, the role, and what a name in a rule would mean. It may be a temporary table of the caller's.
_OUTLOOK = """
    select pg_postmaster_start_time(), current_database(), current_user, current_setting('search_path'),
        exists (select from pg_class where relnamespace = pg_my_temp_schema() and relname not like 'sqlrec%')
"""
_POOLED = (
    "This address is a pooler in transaction mode, such as PgBouncer, where sqlrec's lock and settings "
    "would pass to other clients. Connect to PostgreSQL itself, or through a pool in session mode."
)


@dataclass(frozen=True)
class Line:
    connection: Connection
    holder: object  # SQLAlchemy's hold on it, which must be kept for as long.
    engine: sqlalchemy.Engine

    def alike(self, most: int) -> list["Line"]:
        """More connections that see what this one sees. A pooler might keep us waiting for them."""
        if _backend(self.connection) != self.connection.info.backend_pid:
            return []
        ours, others = self.connection.execute(_OUTLOOK).fetchall(), []
        with suppress(*_REFUSALS):
            for _ in range(most):
                other = connect(self.engine)
                if other.connection.execute(_OUTLOOK).fetchall() != ours:
                    other.connection.close()
                    break
                others.append(other)
        return others


def connect(target: str | sqlalchemy.URL | sqlalchemy.Engine) -> Line:
    engine = target if isinstance(target, sqlalchemy.Engine) else _engine_for(target)
    if engine.driver != "psycopg":
        raise SettingsError("sqlrec needs an engine that was made with a postgresql+psycopg:// URL.")
    try:
        line = _detached(engine)
    except sqlalchemy.exc.DBAPIError as error:
        if "statement pooling" in str(error):
            raise SettingsError(_POOLED) from None
        raise
    if _shares_its_session(line.connection, engine):
        line.connection.close()
        raise SettingsError(_POOLED)
    # A SQL_ASCII database would otherwise send bytes.
    line.connection.execute("set client_encoding = 'UTF8'")
    return line


def _detached(engine: sqlalchemy.Engine) -> Line:
    pooled = engine.raw_connection()
    connection = pooled.driver_connection
    assert isinstance(connection, psycopg.Connection)
    pooled.detach()  # Our settings and locks must never go back into the caller's pool.
    connection.rollback()
    connection.autocommit = True
    connection.prepare_threshold = None
    return Line(connection, pooled, engine)


def _backend(connection: Connection) -> int:
    [(process,)] = connection.execute("select pg_backend_pid()")
    return int(process)


def _shares_its_session(connection: Connection, engine: sqlalchemy.Engine) -> bool:
    """A proxy shows by its own process id.

    It pools transactions if it gives our backend to a second client.
    """
    ours = _backend(connection)
    if ours == connection.info.backend_pid:
        return False
    # A pool that has no room for a second client keeps our backend for us.
    with suppress(*_REFUSALS):
        second = _detached(engine)
        with closing(second.connection) as other:
            for _ in range(_PROBES):
                other.pgconn.send_query(b"select pg_backend_pid()")
                if not select.select([other.pgconn.socket], [], [], _SECONDS_FOR_A_SECOND_CLIENT)[0]:
                    break
                theirs = [
                    each.get_value(0, 0) for each in iter(other.pgconn.get_result, None) if each.ntuples
                ]
                if str(ours).encode() in theirs or _backend(connection) != ours:
                    return True
                if not theirs:
                    break
    return False


def _engine_for(url: str | sqlalchemy.URL) -> sqlalchemy.Engine:
    try:
        parsed = sqlalchemy.make_url(url)
    except (sqlalchemy.exc.ArgumentError, ValueError):
        parsed = None
    # A slip moves the password into another part, which errors would then repeat.
    if parsed is None or _holds_a_stray(parsed):
        raise SettingsError(
            "The URL is not of the form postgresql://user:password@host:port/database. "
            "In a password, write @ as %40."
        )
    return sqlalchemy.create_engine(
        parsed.set(drivername="postgresql+psycopg"),
        poolclass=sqlalchemy.NullPool,
        connect_args={"client_encoding": "utf8"},
    )


def _holds_a_stray(url: sqlalchemy.URL) -> bool:
    place = f"{url.host}{url.database}{''.join(url.query)}"
    values = "".join(str(value) for name, value in url.query.items() if name != "password")
    return "@" in place or "password=" in f"{url.username}{place}{values}".lower()

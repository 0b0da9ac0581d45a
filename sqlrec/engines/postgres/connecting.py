"""Gets a connection whose session is sqlrec's alone."""

import select
from contextlib import closing, suppress
from typing import Any

import psycopg
import sqlalchemy

from sqlrec.errors import SettingsError

Connection = psycopg.Connection[Any]

_SECONDS_FOR_A_SECOND_CLIENT = 2
_PROBES = 3
_POOLED = (
    "This address is a pooler in transaction mode, such as PgBouncer, where sqlrec's lock and settings "
    "would pass to other clients. Connect to PostgreSQL itself, or through a pool in session mode."
)


def connect(target: str | sqlalchemy.URL | sqlalchemy.Engine) -> tuple[Connection, object]:
    """The connection, and SQLAlchemy's hold on it, which must be kept for as long."""
    engine = target if isinstance(target, sqlalchemy.Engine) else _engine_for(target)
    if engine.driver != "psycopg":
        raise SettingsError("sqlrec needs an engine that was made with a postgresql+psycopg:// URL.")
    try:
        connection, holder = _detached(engine)
    except sqlalchemy.exc.DBAPIError as error:
        if "statement pooling" in str(error):
            raise SettingsError(_POOLED) from None
        raise
    if _shares_its_session(connection, engine):
        connection.close()
        raise SettingsError(_POOLED)
    # A SQL_ASCII database would otherwise send bytes.
    connection.execute("set client_encoding = 'UTF8'")
    return connection, holder


def _detached(engine: sqlalchemy.Engine) -> tuple[Connection, object]:
    pooled = engine.raw_connection()
    connection = pooled.driver_connection
    assert isinstance(connection, psycopg.Connection)
    pooled.detach()  # Our settings and locks must never go back into the caller's pool.
    connection.rollback()
    connection.autocommit = True
    connection.prepare_threshold = None
    return connection, pooled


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
    with suppress(sqlalchemy.exc.DBAPIError):
        other, _holder = _detached(engine)
        with closing(other):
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

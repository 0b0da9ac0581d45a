"""Connections by URL. A password lives in this process alone, and is in no message."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import sqlalchemy as sa

from sqlrec.errors import DatabaseError, InputError, SettingsError
from sqlrec.remote import secrets

# By the module that is missing, or by the dialect that SQLAlchemy does not have.
_PACKAGES = {
    "MySQLdb": "mysqlclient",
    "mysql": "mysql-connector-python",
    "psycopg": '"psycopg[binary]"',
    "psycopg2": "psycopg2-binary",
    "awsathena": "pyathena",
    "clickhousedb": "clickhouse-connect",
    "duckdb": "duckdb-engine",
    "trino": "trino",
    **{name: f"{name}-sqlalchemy" for name in ("clickhouse", "databricks", "snowflake")},
    **{name: f"sqlalchemy-{name}" for name in ("bigquery", "cockroachdb", "exasol", "redshift")},
}
_MYSQL_SESSION = "set time_zone = '+00:00', sql_mode = concat(@@sql_mode, ',STRICT_ALL_TABLES')"


def is_mysql(connection: sa.Connection) -> bool:
    return connection.dialect.name in ("mysql", "mariadb")


def schema_in(connection: sa.Connection, name: Sequence[str]) -> str | None:
    """What SQLAlchemy calls a table's schema. Trino describes only the catalog that the session is in."""
    if connection.dialect.name == "trino" and len(name) == 3:
        quoted = map(connection.dialect.identifier_preparer.quote_identifier, name[:2])
        connection.exec_driver_sql(f"use {'.'.join(quoted)}")
        return name[1]
    return ".".join(name[:-1]) or None


def reading_from(stored: str) -> AbstractContextManager[sa.Connection]:
    url = secrets.for_reading(stored)
    if (
        url.get_backend_name() == "sqlite"
        and "uri" not in url.query
        and not Path(url.database or "").is_file()
    ):
        raise InputError(f"There is no SQLite file at {url.database}. Nothing was changed.")
    return connected(url, "Nothing was changed.")


@contextmanager
def connected(url: sa.URL, outcome: str) -> Iterator[sa.Connection]:
    """Errors inside become ours, and end with what the failure has left: the `outcome`."""
    database, drivers_own = _database(url), None
    try:
        with database.connect() as connection:
            drivers_own = connection.connection.driver_connection
            if is_mysql(connection):  # Else times come in the server's zone, and a long id is cut in silence.
                connection.exec_driver_sql(_MYSQL_SESSION)
            yield connection
    except (sa.exc.SQLAlchemyError, OSError) as error:
        cause = str(getattr(error, "orig", None) or error).strip()
        for secret in (withheld := secrets.withheld(url)):
            cause = cause.replace(secret, "***")
        lacks_password = not withheld and re.search("password|denied|authenticat", cause, re.IGNORECASE)
        advice = "\nsqlrec stores no password. Put the whole URL in SQLREC_FROM." if lacks_password else ""
        raise DatabaseError(f"{secrets.public(url)}: {cause}\n{outcome}{advice}") from None
    finally:
        # PyMySQL would try to read the rest of a stream that was cut, and print a traceback.
        if unfinished := getattr(drivers_own, "_result", None):
            unfinished.unbuffered_active = False
        database.dispose()


def _database(url: sa.URL) -> sa.Engine:
    try:
        return sa.create_engine(url, poolclass=sa.NullPool, hide_parameters=True)
    except ImportError as error:
        missing = (error.name or url.get_driver_name()).split(".")[0]
        package = _PACKAGES.get(missing, missing)
    except sa.exc.NoSuchModuleError:
        if not (package := _PACKAGES.get(url.get_backend_name(), "")) or url.get_backend_name() == "mysql":
            raise SettingsError(
                f"SQLAlchemy knows no {url.drivername}. Check the URL, or install its dialect's package."
            ) from None
    raise SettingsError(f"{url.drivername} needs a driver that is not installed: pip install {package}")

"""Connections by URL. A password lives in this process alone, and is in no message."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from sqlrec.errors import DatabaseError, InputError, SettingsError
from sqlrec.messages import note

_SECRET_PARAMETER = re.compile(
    r"pass|pwd|token|secret|private_?key|api_?key|access_?key|credentials_(info|base64)|odbc_connect",
    re.IGNORECASE,
)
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

# The whole URLs that this process was given, by their public forms.
_given: dict[str, sa.URL] = {}


def public_url(typed: str, option: str) -> str:
    """The URL as it may be stored and shown. Its secrets are kept aside for `connected`."""
    url = _parsed(typed, option)
    public = _without_secrets(url)
    if url != public:
        _given[public.render_as_string()] = url
    return public.render_as_string()


def is_mysql(connection: sa.Connection) -> bool:
    return connection.dialect.name in ("mysql", "mariadb")


def same_product(one: str, another: str) -> bool:
    return _product(sa.make_url(one)) == _product(sa.make_url(another))


def same_database(one: str, another: str) -> bool:
    return _place(sa.make_url(one)) == _place(sa.make_url(another))


@contextmanager
def connected(public: str, outcome: str, creating: bool = False) -> Iterator[sa.Connection]:
    """Errors inside become ours, and end with what the failure has left: the `outcome`."""
    url = _with_secrets(sa.make_url(public))
    if url.get_backend_name() == "sqlite" and not creating and not Path(url.database or "").is_file():
        raise InputError(f"There is no SQLite file at {url.database}. {outcome}")
    database, drivers_own = _database(url), None
    try:
        with database.connect() as connection:
            drivers_own = connection.connection.driver_connection
            if is_mysql(connection):  # Else times come in the server's zone, and a long id is cut in silence.
                connection.exec_driver_sql(_MYSQL_SESSION)
            yield connection
    except (sa.exc.SQLAlchemyError, OSError) as error:
        cause = str(getattr(error, "orig", None) or error).strip()
        for secret in _secrets(url):
            cause = cause.replace(secret, "***")
        lacks_password = not _secrets(url) and re.search("password|denied|authenticat", cause, re.IGNORECASE)
        advice = "\nsqlrec stores no password. Put the whole URL in SQLREC_FROM." if lacks_password else ""
        raise DatabaseError(f"{public}: {cause}\n{outcome}{advice}") from None
    finally:
        # PyMySQL would try to read the rest of a stream that was cut, and print a traceback.
        if unfinished := getattr(drivers_own, "_result", None):
            unfinished.unbuffered_active = False
        database.dispose()


def _parsed(typed: str, option: str) -> sa.URL:
    try:
        url = sa.make_url(typed)
    except (sa.exc.ArgumentError, ValueError):
        url = None
    # A second @ means that part of the password would pass for the host.
    if url is None or (url.host and "@" in f"{url.host}{url.database}"):
        raise SettingsError(
            f"{option} takes a SQLAlchemy URL, such as mariadb+pymysql://user:password@host/shop or "
            "sqlite:///shop.db. In a password, write @ as %40."
        )
    if url.get_backend_name() == "sqlite" and url.database:
        return url.set(database=str(Path(url.database).resolve()))
    return url


def _without_secrets(url: sa.URL) -> sa.URL:
    query = {name: value for name, value in url.query.items() if not _SECRET_PARAMETER.search(name)}
    return sa.URL.create(url.drivername, url.username, None, url.host, url.port, url.database, query)


def _secrets(url: sa.URL) -> list[str]:
    in_query = (
        each
        for name, values in url.normalized_query.items()
        if _SECRET_PARAMETER.search(name)
        for each in values
    )
    return [each for each in (url.password, *in_query) if each]


def _product(url: sa.URL) -> str:
    return url.get_backend_name().replace("mariadb", "mysql")


def _place(url: sa.URL) -> tuple[object, ...]:
    return _product(url), url.host, url.port, url.database


def _with_secrets(public: sa.URL) -> sa.URL:
    if given := _given.get(public.render_as_string()):
        return given
    if not (typed := os.environ.get("SQLREC_FROM")):
        return public
    if _place(url := _parsed(typed, "SQLREC_FROM")) != _place(public):
        note(f"SQLREC_FROM names another database than {public}, so it is not used for that.")
        return public
    return url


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

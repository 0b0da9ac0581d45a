"""PostgreSQL, through a SQLAlchemy URL or engine and psycopg."""

from typing import Any

from sqlrec.engines.postgres.connecting import connect
from sqlrec.engines.postgres.engine import PostgresEngine, explained
from sqlrec.engines.postgres.replica import ReplicaEngine

__all__ = ["PostgresEngine", "open_postgres"]

_MAY_MAKE_TABLES = """
    select current_setting('transaction_read_only') = 'off' and
        has_database_privilege(current_database(), 'temp')
"""


def open_postgres(target: Any, schema: str) -> PostgresEngine:
    with explained("Could not connect to PostgreSQL. Check the URL, and that the server is up.\n"):
        line = connect(target)
        [(may_make_tables,)] = line.connection.execute(_MAY_MAKE_TABLES)
    return (PostgresEngine if may_make_tables else ReplicaEngine)(line, schema)

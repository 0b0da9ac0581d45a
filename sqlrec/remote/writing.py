"""Writes rows to a table of another database: aside first, and then in the old one's place at once."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

import sqlalchemy as sa

from sqlrec.errors import StateError
from sqlrec.messages import progress
from sqlrec.remote.catalog import RemoteCatalog
from sqlrec.remote.connecting import connected, is_mysql
from sqlrec.result import Result

_TYPES: dict[str, Any] = {
    "bigint": sa.BigInteger(),
    "double": sa.Double(),
    "string": sa.UnicodeText(),
    "text id": sa.Unicode(255),  # Some databases cannot index or join a text of any length.
}


class _Declared(sa.types.UserDefinedType[Any]):
    """A type as the database itself spelled it."""

    cache_ok = True

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def get_col_spec(self, **_: Any) -> str:
        return self.spelling

    def bind_processor(self, dialect: sa.Dialect) -> Any:
        is_binary = re.match(r"(VAR)?BINARY|BYTEA|\w*BLOB|RAW", self.spelling)
        return (lambda text: text and bytes.fromhex(text)) if is_binary else None


class RemoteTable:
    """`place` is that of the table which has the name now, if one does."""

    def __init__(self, url: sa.URL, parts: Sequence[str]) -> None:
        self._url, self._schema, self._name = url, ".".join(parts[:-1]) or None, parts[-1]
        self._label = ".".join(parts)
        with connected(url, "Nothing was written.") as connection:
            if self._name.lower() in map(str.lower, sa.inspect(connection).get_view_names(self._schema)):
                raise StateError(f"{self._label} is a view. Choose another name.")
            self.place = RemoteCatalog(connection).place_of(parts)

    def write(self, batches: Iterable[Result], total: int, kinds: Mapping[str, str]) -> None:
        """`kinds` has each column's type: one of ours, or else that database's own."""
        first = next(batches := iter(batches))
        types = {name: _TYPES.get(kinds[name]) or _Declared(kinds[name]) for name in first.columns}
        new = self._table(self._aside("new"), types)
        with connected(self._url, f"{self._label} is as it was.") as connection:
            try:
                new.drop(connection, checkfirst=True)
                new.create(connection)
                with progress(f"Writing {self._label}", total) as advance:
                    for batch in filter(len, chain([first], batches)):
                        connection.execute(new.insert(), batch.to_dicts())
                        advance(len(batch))
                connection.commit()
                self._switch(connection, new, self._table(self._name, types))
                connection.commit()
            finally:
                with suppress(
                    sa.exc.SQLAlchemyError
                ):  # If the connection is gone, the next write drops them.
                    connection.rollback()
                    for purpose in ("new", "old"):
                        self._table(self._aside(purpose), {}).drop(connection, checkfirst=True)
                    connection.commit()

    def _switch(self, connection: sa.Connection, new: sa.Table, table: sa.Table) -> None:
        old_columns = self._old_columns(connection)
        keeps_shape = _shape(old_columns) == _shape(
            sa.inspect(connection).get_columns(new.name, self._schema)
        )
        if is_mysql(connection) and not keeps_shape:  # DDL commits there, but one RENAME is atomic.
            (old := self._table(self._aside("old"), {})).drop(connection, checkfirst=True)
            named = connection.dialect.identifier_preparer.format_table
            moves = [(table, old), (new, table)] if old_columns else [(new, table)]
            connection.exec_driver_sql(
                "rename table " + ", ".join(f"{named(a)} to {named(b)}" for a, b in moves)
            )
            return
        if old_columns:
            connection.execute(table.delete())  # It also begins the transaction, as SQLite's DDL would not.
        if not keeps_shape:  # Else the table stays, with its grants, indexes and views.
            table.drop(connection, checkfirst=True)
            table.create(connection)
        connection.execute(table.insert().from_select(list(table.columns), new.select()))

    def _old_columns(self, connection: sa.Connection) -> Sequence[Any]:
        inspector = sa.inspect(connection)
        return (
            inspector.get_columns(self._name, self._schema)
            if inspector.has_table(self._name, self._schema)
            else []
        )

    def _aside(self, purpose: str) -> str:
        return f"sqlrec_{purpose}_{hashlib.sha256(self._name.encode()).hexdigest()[:12]}"

    def _table(self, name: str, types: Mapping[str, Any]) -> sa.Table:
        columns = (sa.Column(column, kind) for column, kind in types.items())
        charsets: dict[str, Any] = {"mysql_charset": "utf8mb4", "mariadb_charset": "utf8mb4"}
        return sa.Table(name, sa.MetaData(), *columns, schema=self._schema, **charsets)


def _shape(columns: Sequence[Any]) -> list[tuple[str, str]]:
    return [(column["name"], repr(column["type"])) for column in columns]

"""Asks another database which table a name means there."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from sqlrec.engines.dialects import POSTGRES
from sqlrec.places import POSTGRES_DEFINITION, Catalog, Place
from sqlrec.remote.connecting import schema_in

_GRAMMARS = {"postgresql": "postgres", "mariadb": "mysql", "mssql": "tsql", "clickhousedb": "clickhouse"}
_POSTGRES_PLACE = """
    select current_database(), nspname from pg_class join pg_namespace on pg_namespace.oid = relnamespace
    where pg_class.oid = to_regclass(:relation)
"""


class RemoteCatalog(Catalog):
    def __init__(self, connection: sa.Connection) -> None:
        import sqlglot

        self._connection, self._inspector = connection, sa.inspect(connection)
        self._product = connection.dialect.name
        grammar = _GRAMMARS.get(self._product, self._product)
        self.grammar = grammar if sqlglot.Dialect.get(grammar) else None

    def place_of(self, name: Sequence[str]) -> Place | None:
        if not self._inspector.has_table(name[-1], schema_in(self._connection, name)):
            return None
        database, schema = "", name[-2] if len(name) > 1 else self._inspector.default_schema_name or ""
        if self._product == "postgresql":
            database, schema = self._asked(_POSTGRES_PLACE, name).one()
        elif self._product == "sqlite":  # Links give one file several paths.
            file = Path(self._connection.exec_driver_sql("pragma database_list").all()[0].file).stat()
            database = f"{file.st_dev}:{file.st_ino}"
        columns = self._inspector.get_columns(name[-1], schema_in(self._connection, name))
        return Place.of(database, schema, name[-1], (column["name"] for column in columns))

    def definition_of(self, name: Sequence[str]) -> str | None:
        if self._product == "postgresql":
            return str(self._asked(POSTGRES_DEFINITION.format(relation=":relation"), name).scalar() or "")
        with suppress(sa.exc.NoSuchTableError, NotImplementedError):
            if name[-1].lower() in map(
                str.lower, self._inspector.get_view_names(schema_in(self._connection, name))
            ):
                return self._inspector.get_view_definition(name[-1], schema_in(self._connection, name))
        return None

    def _asked(self, query: str, name: Sequence[str]) -> Any:
        return self._connection.execute(sa.text(query), {"relation": POSTGRES.quote(*name)})

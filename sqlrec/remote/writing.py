"""Writes rows to a table of another database: aside first, and then in the old one's place at once."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import sqlalchemy as sa
from sqlalchemy.schema import DropTable

from sqlrec.errors import StateError
from sqlrec.messages import progress
from sqlrec.remote.catalog import RemoteCatalog
from sqlrec.remote.connecting import connected, schema_in
from sqlrec.remote.products import Product, Switch, product_for
from sqlrec.result import Result


class RemoteTable:
    """`place` is that of the table which has the name now, if one does."""

    def __init__(self, url: sa.URL, parts: Sequence[str]) -> None:
        self._url, self._parts, self._name, self._label = url, parts, parts[-1], ".".join(parts)
        with connected(url, "Nothing was written.") as connection:
            views = sa.inspect(connection).get_view_names(schema_in(connection, parts))
            if self._name.lower() in map(str.lower, views):
                raise StateError(f"{self._label} is a view. Choose another name.")
            self.place = RemoteCatalog(connection).place_of(parts)

    def write(self, batches: Iterable[Result], total: int, kinds: Mapping[str, str]) -> None:
        """`kinds` has each column's type: one of ours, or else that database's own."""
        first = next(batches := iter(batches))
        kinds = {name: kinds[name] for name in first.columns}
        with connected(self._url, f"{self._label} is as it was.") as connection:
            product, schema = product_for(connection.dialect), schema_in(connection, self._parts)
            product.study(connection)
            names = self._aside("new"), self._name, self._aside("old")
            new, table, old = (product.table(name, schema, kinds) for name in names)
            switch = Switch(new, table, old, exists=False, keeps_shape=False)
            try:
                _clear(connection, product, switch)
                connection.execute(product.create(new))
                with progress(f"Writing {self._label}", total) as advance:
                    for batch in filter(len, chain([first], batches)):
                        for statement, rows in product.inserts(new, batch.to_dicts()):
                            connection.execute(statement, rows)
                        advance(len(batch))
                connection.commit()
                shape = _shape(connection, table)
                switch = replace(switch, exists=bool(shape), keeps_shape=shape == _shape(connection, new))
                for statement in product.switch(switch):
                    connection.execute(statement)
                connection.commit()
            finally:
                with suppress(sa.exc.SQLAlchemyError):  # If the connection is gone, the next write does this.
                    connection.rollback()
                    _clear(connection, product, switch)

    def _aside(self, purpose: str) -> str:
        return f"sqlrec_{purpose}_{hashlib.sha256(self._name.encode()).hexdigest()[:12]}"


def _clear(connection: sa.Connection, product: Product, switch: Switch) -> None:
    """Drop what stands aside, unless it is the only copy of the table."""
    if _exists(connection, switch.old) and not _exists(connection, switch.table):
        for statement in product.undo(switch):
            connection.execute(statement)
    for table in (switch.new, switch.old):
        if _exists(connection, table):
            connection.execute(DropTable(table))
    connection.commit()


def _exists(connection: sa.Connection, table: sa.Table) -> bool:
    return sa.inspect(connection).has_table(table.name, table.schema)


def _shape(connection: sa.Connection, table: sa.Table) -> list[tuple[str, str]]:
    columns = (
        sa.inspect(connection).get_columns(table.name, table.schema) if _exists(connection, table) else []
    )
    return [(column["name"], repr(column["type"])) for column in columns]

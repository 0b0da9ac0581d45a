"""How each kind of database makes a table, takes rows, and puts one table in another's place.

Only statements are made here, so they can be compiled for a database that is not at hand.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlalchemy.schema import CreateTable, DropTable

Row = Mapping[str, Any]
# BigQuery takes 10,000 parameters in a statement, Snowflake 16,384 rows, and Trino a million characters.
_MOST_VALUES = 9000
_MOST_CHARACTERS = 300_000


@dataclass(frozen=True)
class Switch:
    """`new` is to take the place of `table`. `old` is a free name."""

    new: sa.Table
    table: sa.Table
    old: sa.Table
    exists: bool
    keeps_shape: bool


class _Declared(sa.types.UserDefinedType[Any]):
    """A type as the database itself spells it."""

    cache_ok = True

    def __init__(self, spelling: str) -> None:
        self.spelling = spelling

    def get_col_spec(self, **_: Any) -> str:
        return self.spelling

    def bind_processor(self, dialect: sa.Dialect) -> Any:
        is_binary = re.match(r"(VAR)?BINARY|BYTEA|BYTES|\w*BLOB|RAW", self.spelling)
        return (lambda text: text and bytes.fromhex(text)) if is_binary else None


class Product:
    """A database with transactions, and a driver that sends many rows at once."""

    types: ClassVar[Mapping[str, Any]] = {
        "bigint": sa.BigInteger(),
        "double": sa.Double(),
        "string": sa.UnicodeText(),
        "text id": sa.Unicode(255),  # Some databases cannot index or join a text of any length.
    }

    def __init__(self, dialect: sa.Dialect) -> None:
        self.dialect = dialect

    def study(self, connection: sa.Connection) -> None:
        """Learn what this server demands of a table."""

    def table(self, name: str, schema: str | None, kinds: Mapping[str, str]) -> sa.Table:
        """`kinds` has each column's type: one of ours, or else that database's own."""
        columns = (sa.Column(column, self._type(column, kind)) for column, kind in kinds.items())
        return sa.Table(name, sa.MetaData(), *columns, schema=schema)

    def _type(self, column: str, kind: str) -> Any:
        return self.types.get(kind) or _Declared(kind)

    def create(self, table: sa.Table) -> sa.Executable:
        return CreateTable(table)

    def inserts(
        self, table: sa.Table, rows: Sequence[Row]
    ) -> Iterator[tuple[sa.Executable, Sequence[Row] | None]]:
        yield table.insert(), rows

    def switch(self, switch: Switch) -> Iterator[sa.Executable]:
        """A table that keeps its columns stays, with its grants, indexes and views."""
        table = switch.table
        if switch.exists:  # This also begins the transaction, as SQLite's DDL would not.
            yield table.delete().where(sa.true())
        if not switch.keeps_shape:
            yield from [DropTable(table)] * switch.exists
            yield self.create(table)
        yield table.insert().from_select(list(table.columns), switch.new.select())

    def undo(self, switch: Switch) -> Iterator[sa.Executable]:
        """What brings the table back, if a switch was cut short while it had the `old` name."""
        yield from ()

    def _statement(self, text: str, *tables: sa.Table) -> sa.Executable:
        """DDL takes no parameters, so a colon in a name is safe in it. A percent sign must stand twice."""
        preparer = self.dialect.identifier_preparer
        named = text.format(*map(preparer.format_table, tables))
        escaped = named if "%%" in preparer.quote("%") else named.replace("%", "%%")
        return sa.DDL(escaped)  # type: ignore[no-untyped-call]

    def _with_ending(self, table: sa.Table, ending: str) -> sa.Executable:
        quoted = self.dialect.identifier_preparer.format_column
        columns = ", ".join(f"{quoted(each)} {each.type.compile(self.dialect)}" for each in table.columns)
        return self._statement(f"create table {{}} ({columns}{ending}", table)


class MySql(Product):
    needs_key = False

    def study(self, connection: sa.Connection) -> None:
        asked = (
            "show variables where variable_name in ('sql_require_primary_key', 'innodb_force_primary_key')"
        )
        self.needs_key = any(value == "ON" for _, value in connection.exec_driver_sql(asked))

    def create(self, table: sa.Table) -> sa.Executable:
        """Pairs may be asked for twice, so the rows have no key of their own. `select *` hides this one."""
        key = ", sqlrec_row bigint not null auto_increment invisible, primary key (sqlrec_row)"
        return self._with_ending(table, f"{key * self.needs_key}) charset = utf8mb4")

    def switch(self, switch: Switch) -> Iterator[sa.Executable]:
        """DDL commits here, but one RENAME is atomic."""
        if switch.keeps_shape:
            yield from super().switch(switch)
        else:
            moves = "{1} to {2}, {0} to {1}" if switch.exists else "{0} to {1}"
            yield self._statement(f"rename table {moves}", switch.new, switch.table, switch.old)


class Warehouse(Product):
    """Its driver may send a query for each row, so a batch goes as one VALUES list."""

    def inserts(self, table: sa.Table, rows: Sequence[Row]) -> Iterator[tuple[sa.Executable, None]]:
        batch, characters = list[Row](), 0
        for row in rows:
            size = sum(len(str(value)) for value in row.values())
            if batch and ((len(batch) + 1) * len(row) > _MOST_VALUES or characters + size > _MOST_CHARACTERS):
                yield table.insert().values(batch), None
                batch, characters = [], 0
            batch.append(row)
            characters += size
        yield table.insert().values(batch), None


class Redshift(Warehouse):
    # Lengths are in bytes here, and TEXT holds 256.
    types: ClassVar = {
        **Product.types,
        **{"double": sa.DOUBLE_PRECISION(), "string": sa.VARCHAR(65535), "text id": sa.VARCHAR(4000)},
    }


class Snowflake(Warehouse):
    types: ClassVar = {**Product.types, "text id": sa.UnicodeText()}

    def switch(self, switch: Switch) -> Iterator[sa.Executable]:
        """DDL commits here, so a table of other columns is replaced by one statement."""
        if switch.keeps_shape:
            yield from super().switch(switch)
        else:
            text = f"create or replace table {{}}{' copy grants' * switch.exists} as select * from {{}}"
            yield self._statement(text, switch.table, switch.new)


class BigQuery(Warehouse):
    types: ClassVar = {**Product.types, "double": sa.Float(), "text id": sa.UnicodeText()}

    def switch(self, switch: Switch) -> Iterator[sa.Executable]:
        """Each statement commits, so there is only one."""
        merge = "merge {} using {} on false "
        merge += "when not matched then insert row when not matched by source then delete"
        text = merge if switch.keeps_shape else "create or replace table {} as select * from {}"
        yield self._statement(text, switch.table, switch.new)


class Trino(Warehouse):
    types: ClassVar = {**Product.types, "text id": sa.UnicodeText()}

    def switch(self, switch: Switch) -> Iterator[sa.Executable]:
        """Few connectors have transactions, and some cannot delete."""
        if switch.exists:
            yield self._statement("alter table {} rename to {}", switch.table, switch.old)
        yield self._statement("alter table {} rename to {}", switch.new, switch.table)

    def undo(self, switch: Switch) -> Iterator[sa.Executable]:
        yield self._statement("alter table {} rename to {}", switch.old, switch.table)


class ClickHouse(Warehouse):
    types: ClassVar = {"bigint": "Int64", "double": "Float64", "string": "String", "text id": "String"}

    def _type(self, column: str, kind: str) -> Any:
        """Without Nullable, NULL would become 0. With it, an id that does not fit would become NULL."""
        while wrapped := re.fullmatch(r"(?:LowCardinality|Nullable)\((.*)\)", kind):
            kind = wrapped[1]
        kind = self.types.get(kind, kind)
        return _Declared(kind if column in ("user_id", "item_id") else f"Nullable({kind})")

    def create(self, table: sa.Table) -> sa.Executable:
        return self._with_ending(table, ") engine = MergeTree order by tuple()")

    def switch(self, switch: Switch) -> Iterator[sa.Executable]:
        text = "exchange tables {} and {}" if switch.exists else "rename table {} to {}"
        yield self._statement(text, switch.new, switch.table)


_PRODUCTS: dict[str, type[Product]] = {
    **dict.fromkeys(("mysql", "mariadb"), MySql),
    **dict.fromkeys(("clickhouse", "clickhousedb"), ClickHouse),
    **dict.fromkeys(("postgresql", "sqlite", "mssql", "oracle"), Product),
    **{"redshift": Redshift, "snowflake": Snowflake, "bigquery": BigQuery, "trino": Trino},
}


def product_for(dialect: sa.Dialect) -> Product:
    return _PRODUCTS.get(dialect.name, Warehouse if dialect.supports_multivalues_insert else Product)(dialect)

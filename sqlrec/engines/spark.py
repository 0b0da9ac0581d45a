"""Spark, through a SparkSession or a Spark Connect address."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from sqlrec.engines.base import Engine
from sqlrec.engines.dialects import SPARK
from sqlrec.errors import DatabaseError, SettingsError
from sqlrec.result import Result

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_LOCK = "sqlrec_lock"
_DRAFT, _PENDING = "_sqlrec_draft", "_sqlrec_pending"
_CONSTRAINTS = "spark.sql.constraintPropagation.enabled"
_SECRETS = re.compile(r"(token|password)=[^;\s]+", re.IGNORECASE)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # A failed job on a classic session arrives as Py4J's own error.
        if not isinstance(error, PySparkException) and not type(error).__module__.startswith("py4j"):
            raise
        cause = re.split(r"SQLSTATE|\n\n|\n\tat ", str(error))[0].strip()
        raise DatabaseError(_SECRETS.sub(r"\1=***", cause)) from None


class SparkEngine(Engine):
    dialect = SPARK
    max_pair_work = 2e13

    def __init__(self, target: Any, schema: str) -> None:
        super().__init__(schema)
        if not re.fullmatch(r"\w+", schema, re.ASCII):
            raise SettingsError("Spark allows only letters, digits and underscores in --schema.")
        self._owned = isinstance(target, str)
        with _explained():
            self._spark = SparkSession.builder.remote(target).create() if self._owned else target
        self._frames: dict[str, Any] = {}

    def execute(self, sql: str) -> None:
        with _explained():
            self._spark.sql(sql)

    def fetch(self, sql: str) -> Result:
        with _explained():
            frame = self._spark.sql(sql)
            return Result(frame.columns, frame.collect())

    def arrays(self, sql: str) -> Mapping[str, Any]:
        with _explained():
            table = self._spark.sql(sql).toArrow()
        return {name: table[name].to_numpy() for name in table.column_names}

    def columns(self, relation: str) -> dict[str, str]:
        with _explained():
            return dict(self._spark.sql(f"select * from {relation}").dtypes)

    def relations(self) -> dict[str, str]:
        schema = self.dialect.quote(self.schema)
        if not self.fetch(f"show schemas like {self.dialect.literal(self.schema)}"):
            return {}
        # SHOW TABLES lists views too, so the second listing corrects the first.
        listings = ((kind, self.fetch(f"show {kind}s in {schema}")) for kind in ("table", "view"))
        return {row[1]: kind for kind, rows in listings for row in rows if not row.isTemporary}

    def view_text(self, name: str) -> str:
        return str(self.fetch(f"show create table {self.qualified(name)}")[0][0])

    def comment(self, kind: str, relation: str, comment: str, columns: Mapping[str, str]) -> None:
        self.execute(f"comment on table {relation} is {self.dialect.literal(comment)}")
        for name, text in columns.items():
            self.execute(f"alter table {relation} alter column {name} comment {self.dialect.literal(text)}")

    def _hold(self, table: str, frame: Any) -> str:
        self._frames[table] = frame
        frame.createOrReplaceTempView(table)
        return table

    def _checkpoint(self, select: str) -> Any:
        """Unlike a cache, a checkpoint also cuts the plan short for the queries that follow.

        It would keep constraints on columns that it no longer has, which break a later UNION.
        """
        callers = self._spark.conf.get(_CONSTRAINTS)
        self._spark.conf.set(_CONSTRAINTS, "false")
        try:
            return self._spark.sql(select).localCheckpoint()
        finally:
            self._spark.conf.set(_CONSTRAINTS, callers)

    def scratch(self, select: str) -> str:
        with _explained():
            return self._hold(self._new_scratch_name(), self._checkpoint(select))

    def extend_scratch(self, table: str, select: str) -> None:
        with _explained():
            self._hold(table, self._frames[table].union(self._checkpoint(select)))

    def upload(self, rows: "DuckDBPyRelation") -> str:
        kinds = (
            self.dialect.translate(str(kind).lower()).replace("varchar", "string") for kind in rows.types
        )
        schema = ", ".join(map("{} {}".format, map(self.dialect.quote, rows.columns), kinds))
        with _explained():
            return self._hold(
                self._new_scratch_name(), self._spark.createDataFrame(rows.to_arrow_table(), schema)
            )

    def _drop_scratch(self, table: str) -> None:
        self._frames.pop(table, None)
        self.drop("view", table)

    def replace_rows(self, table: str, select: str | None, matching: tuple[str, str] | None = None) -> None:
        """Parquet has no DELETE. Write the whole new table aside first, so that it outlives a failure."""
        draft, pending = (f"{table.removesuffix('`')}{stage}`" for stage in (_DRAFT, _PENDING))
        self.create_table(draft, self.rows_after_replacing(table, select, matching))
        self.execute(f"alter table {draft} rename to {pending}")
        self._overwrite_from(pending)

    def _overwrite_from(self, pending: str) -> None:
        self.execute(f"insert overwrite {pending.removesuffix(_PENDING + '`')}` select * from {pending}")
        self.drop("table", pending)

    def _finish_interrupted_writes(self) -> None:
        for name in self.relations():
            if name.endswith(_PENDING):
                self._overwrite_from(self.qualified(name))
            elif name.endswith(_DRAFT):
                self.drop("table", self.qualified(name))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """The catalog lets only one session create a given view."""
        self.create_schema()
        try:
            self.execute(f"create view {self.qualified(_LOCK)} as select 1 as held")
        except DatabaseError as error:
            if "ALREADY_EXISTS" in str(error):
                raise self.busy(f" If it was killed, run: drop view {self.schema}.{_LOCK}") from None
            raise
        try:
            self._finish_interrupted_writes()
            yield
        finally:
            with suppress(DatabaseError):
                self.drop("view", self.qualified(_LOCK))

    def block_rows(self, ratings: int) -> int:
        return 2_000_000_000  # Spark spreads and spills a big job well, and is slow to start small ones.

    def close(self) -> None:
        if self._owned:
            self._spark.stop()

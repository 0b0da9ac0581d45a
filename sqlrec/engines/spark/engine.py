"""Spark's catalog, scratch tables and lock."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from pyspark import StorageLevel
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from sqlrec.engines.base import Engine
from sqlrec.engines.dialects import SPARK
from sqlrec.engines.spark import settings
from sqlrec.errors import DatabaseError, SettingsError, StateError, read_only_refusal
from sqlrec.result import Result

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

_MOST_PARTITIONS = 100_000
_SCRATCH_FORMAT = " using parquet options (`parquet.enable.dictionary` false)"
_LOCK = "sqlrec_lock"
_DRAFT, _PENDING = "_sqlrec_draft", "_sqlrec_pending"
_LAST_ORDER = re.compile(r"^order by(?=.*\s*\Z)", re.MULTILINE)
_READS = re.compile(
    r"(\s|\(|--.*\n|/\*(?s:.*?)\*/)*(?:(select|values|table|with|from)|show|desc|describe|explain)\b", re.I
)
_WRITING_PLAN = re.compile(
    r"== Physical Plan ==\s+(Execute|Union\s+:- Execute|\w*(Append|Overwrite|Write|Replace))"
)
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
    needs_blocks = False

    def __init__(self, target: Any, schema: str) -> None:
        super().__init__(schema)
        if not re.fullmatch(r"\w+", schema, re.ASCII):
            raise SettingsError("Spark allows only letters, digits and underscores in --schema.")
        self._owned = isinstance(target, str)
        with _explained():
            self._spark = SparkSession.builder.remote(target).create() if self._owned else target
        self._frames: dict[str, Any] = {}
        self._in_files: set[str] = set()
        self._when_multiplying: settings.Settings = {}

    @contextmanager
    def working(self) -> Iterator[None]:
        with super().working(), ExitStack() as held:
            with _explained():
                held.enter_context(settings.borrowed(self._spark, settings.FOR_EVERY_COMMAND))
            yield

    @contextmanager
    def sized_for(self, rows: int) -> Iterator[None]:
        outer = self._when_multiplying
        self._when_multiplying = settings.of_compiling(self._spark) if rows >= settings.SOME_ROWS else {}
        try:
            with settings.borrowed(self._spark, settings.for_rows(self._spark, rows, self._cores)):
                yield
        finally:
            self._when_multiplying = outer

    def multiplying(self) -> AbstractContextManager[None]:
        return settings.borrowed(self._spark, self._when_multiplying)

    @cached_property
    def _cores(self) -> int:
        """Spark Connect does not tell, but a range has a partition for each."""
        return int(self.value("select spark_partition_id() + 1 from range(100000) where id = 99999"))

    def laid_out(self, select: str) -> str:
        """To sort across files, Spark would run the query once more, for a sample of its keys."""
        return _LAST_ORDER.sub("sort by", select)

    def execute(self, sql: str) -> None:
        with _explained():
            self._spark.sql(sql)

    def fetch(self, sql: str) -> Result:
        with _explained():
            frame = self._spark.sql(sql)
            return Result(frame.columns, frame.collect())

    def run_callers_sql(self, sql: str, read_only: bool) -> Result:
        if read_only:
            opening = _READS.match(sql)
            # WITH and FROM may lead to an INSERT.
            if not opening or (opening[2] and _WRITING_PLAN.search(self.value(f"explain {sql}"))):
                raise read_only_refusal()
        return self.fetch(sql)

    def _see_latest(self) -> None:
        """A session caches each table's list of files, and would miss, or write over, another's rows."""
        for name, kind in self.relations().items():
            if kind == "table" or name in ("ratings", "items", "events"):
                with suppress(DatabaseError):  # It may be going, or be a link whose table has gone.
                    self.execute(f"refresh table {self.qualified(name)}")

    def begin_reading(self) -> None:
        self._see_latest()
        if any(name.endswith(_PENDING) for name in self.relations()):
            raise StateError(
                f"A table in {self.schema} is being rewritten. Try again; if that command was killed, "
                "run `sqlrec migrate` to finish its work."
            )

    def find_table(self, parts: list[str]) -> list[str] | None:
        if found := super().find_table(parts):
            self.execute(f"refresh table {self.dialect.quote(*found)}")
        return found

    def inside_views(self, name: str, changes: bool = False) -> str:
        """By its folder, a table's files are listed for each query, so that no reader's cache goes stale."""
        table = self.qualified(name)
        described = (
            {row[0]: row[1] for row in self.fetch(f"describe table extended {table}")} if changes else {}
        )
        if described.get("Provider") != "parquet":
            return table
        with _explained():
            if not self._spark.table(table).inputFiles():  # With no file, a folder has no columns.
                self.execute(f"insert into {table} select * from {table} where false")
        return f"parquet.{self.dialect.quote(described['Location'])}"

    def rename_table(self, table: str, new_name: Sequence[str]) -> None:
        self.execute(f"alter table {table} rename to {self.dialect.quote(*new_name)}")

    def retype_columns(self, table: str, conversions: Mapping[str, tuple[str, str]]) -> None:
        quoted = {name: self.dialect.quote(name) for name in self.columns(table)}
        values = (
            f"{conversions[name][1]} as {each}" if name in conversions else each
            for name, each in quoted.items()
        )
        self._rewrite(table, f"select {', '.join(values)} from {table}")

    def arrays(self, sql: str) -> Mapping[str, Any]:
        with _explained():
            table = self._spark.sql(sql).toArrow()
        return {name: table[name].to_numpy() for name in table.column_names}

    def batches(self, table: str, size: int) -> Iterator[Result]:
        with _explained():
            frame = self._spark.table(table)
            rows = frame.toLocalIterator()
            yield Result(frame.columns, list(islice(rows, size)))
            while batch := list(islice(rows, size)):
                yield Result(frame.columns, batch)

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

    def definition(self, whole: list[str]) -> str | None:
        described = self.fetch(f"describe table extended {self.dialect.quote(*whole)}")
        return next((row[1] for row in described if row[0] == "View Text"), None)

    def view_text(self, name: str) -> str:
        return str(self.value(f"show create table {self.qualified(name)}"))

    def comment(self, kind: str, relation: str, comment: str, columns: Mapping[str, str]) -> None:
        self.execute(f"comment on table {relation} is {self.dialect.literal(comment)}")
        for name, text in columns.items():
            self.execute(f"alter table {relation} alter column {name} comment {self.dialect.literal(text)}")

    def _hold(self, table: str, frame: Any) -> str:
        self._frames[table] = frame
        frame.createOrReplaceTempView(table)
        return table

    def _checkpoint(self, select: str) -> Any:
        """Unlike a cache, a checkpoint also cuts the plan short. Two executors hold each of its rows."""
        return self._spark.sql(select).localCheckpoint(storageLevel=StorageLevel.MEMORY_AND_DISK_2)

    def scratch(self, select: str) -> str:
        """Files outlive any executor, and their sizes tell Spark what is small enough to broadcast."""
        name = self._new_scratch_name()
        with _explained():
            if not self._holds_lock:
                return self._hold(name, self._checkpoint(select))
            self._in_files.add(name)
            self._write(self.qualified(name), select, _SCRATCH_FORMAT)
            return self._hold(name, self._spark.table(self.qualified(name)))

    def create_table(self, table: str, select: str) -> None:
        self._write(table, select, self.dialect.table_format)

    def _write(self, table: str, select: str, table_format: str) -> None:
        """It is named first. A killed CREATE TABLE AS leaves a folder, which then bars the name for good."""
        with _explained():
            frame = self._spark.sql(select)
            columns = ", ".join(f"{self.dialect.quote(column)} {kind}" for column, kind in frame.dtypes)
            self.execute(f"create table {table} ({columns}){table_format}")
            try:
                frame.write.insertInto(table)
            except BaseException:
                self.drop_if_idle(table)
                raise

    def extend_scratch(self, table: str, select: str) -> None:
        with _explained():
            if table in self._in_files:
                self.insert(self.qualified(table), select)
                self._hold(table, self._spark.table(self.qualified(table)))
            else:
                self._hold(table, self._frames[table].union(self._checkpoint(select)))

    def measure_scratch(self, table: str) -> None:
        """A checkpoint keeps its query's estimated size, and repeated joins multiply those without end."""
        if table in self._in_files:
            return
        with _explained():  # Coalescing drops any order by columns that are gone, which caching trips on.
            self._hold(table, self._frames[table].coalesce(_MOST_PARTITIONS))
        self.execute(f"cache table {table}")

    def upload(self, rows: "DuckDBPyRelation") -> str:
        # Times travel as text: Spark would pass them through the session's zone, which skips an hour in
        # spring.
        kinds = [str(kind).lower().replace("varchar", "string") for kind in rows.types]
        sent = [kind.replace("timestamp", "string") for kind in kinds]
        table = rows.select(", ".join(f"cast(#{n} as {kind}) as c{n}" for n, kind in enumerate(sent, 1)))
        columns = (
            f"cast(c{n} as {self.dialect.type(kind)}) as {self.dialect.quote(name)}"
            for n, (name, kind) in enumerate(zip(rows.columns, kinds, strict=True), 1)
        )
        with _explained():
            schema = ", ".join(f"c{n} {kind}" for n, kind in enumerate(sent, 1))
            frame = self._spark.createDataFrame(table.to_arrow_table(), schema)
            return self._hold(self._new_scratch_name(), frame.selectExpr(*columns))

    def _drop_scratch(self, table: str) -> None:
        self._frames.pop(table, None)
        self.drop("view", table)
        if table in self._in_files:
            self._in_files.remove(table)
            self.drop("table", self.qualified(table))

    def replace_rows(self, table: str, select: str | None, matching: tuple[str, str] | None = None) -> None:
        self._rewrite(table, self.rows_after_replacing(table, select, matching))

    def _rewrite(self, table: str, select: str) -> None:
        """Parquet has no DELETE. Write the whole new table aside first, so that it outlives a failure."""
        draft, pending = (f"{table.removesuffix('`')}{stage}`" for stage in (_DRAFT, _PENDING))
        for leftover in (draft, pending):  # Outside sqlrec's schema, nothing else clears up after a kill.
            self.drop("table", leftover)
        self.create_table(draft, select)
        self.execute(f"alter table {draft} rename to {pending}")
        self._overwrite_from(pending)

    def _overwrite_from(self, pending: str) -> None:
        table = f"{pending.removesuffix(_PENDING + '`')}`"
        self.execute(f"refresh table {pending}")
        with suppress(DatabaseError):  # A kill may have fallen between the two statements below.
            if self.columns(table) != self.columns(pending):
                self.drop("table", table)
        self.execute(f"create table if not exists {table} like {pending}")
        self.execute(f"insert overwrite {table} select * from {pending}")
        self.drop("table", pending)

    def _finish_interrupted_writes(self) -> None:
        for name in self.relations():
            if name.endswith(_PENDING):
                self._overwrite_from(self.qualified(name))
            elif name.endswith(_DRAFT):
                self.drop("table", self.qualified(name))

    @contextmanager
    def _locked(self) -> Iterator[None]:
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
            self._see_latest()
            yield
        finally:
            with suppress(DatabaseError):
                self.drop("view", self.qualified(_LOCK))

    def block_rows(self, ratings: int) -> int:
        return 2_000_000_000  # Spark spreads and spills a big job well, and is slow to start small ones.

    def close(self) -> None:
        if self._owned:
            self._spark.stop()

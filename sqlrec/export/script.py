"""`export`: a model's plan, printed as a SQL script."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlrec.compiler import Scope, Source, Subquery, macro
from sqlrec.engines import Writer
from sqlrec.engines.dialects import Dialect, in_the_current_database
from sqlrec.execution.blocks import spans
from sqlrec.export.plan import EVERYONE, Statement, plan_of
from sqlrec.models.model import data_scope, scope_of
from sqlrec.schema import fit_log, fits
from sqlrec.schema.origin import read_origin
from sqlrec.schema.public import create_view, model_selects, public_select
from sqlrec.sources.linking import snapshot_selects

_ROWS_PER_INSERT = 5000
# Each block repeats its query, so past this many they grow instead.
_MOST_BLOCKS = 250
_HOW_TO_FORCE = "If the data is right as it is, set is_forced to true at the top of the script for one run."
_PREFACE = """\
-- Rebuilds a sqlrec model ({method}) on {engine}, with its fitted numbers written in.
-- It reads the schema's `ratings` (user_id, item_id, rating, rated_at), or for a ranker alone its
-- `events`, which must exist. It may be run again whenever they change. Written by sqlrec {version}.
"""


class _Script(Writer):
    def __init__(self, dialect: Dialect, schema: str, inside_schema: bool) -> None:
        super().__init__(schema)
        self.inside_schema = inside_schema
        self.dialect = dialect
        self.statements: list[str] = []

    def execute(self, sql: str) -> None:
        self.statements.append(f"{sql};\n")

    @contextmanager
    def switching(self) -> Iterator[None]:
        """On PostgreSQL, what is written inside steps back for readers, as sqlrec itself does."""
        first = len(self.statements)
        yield
        if self.dialect.name == "postgres":
            listed = ",\n".join(map(self.dialect.literal, self.statements[first:]))
            body = (
                Path(__file__)
                .with_name("polite_switch.sql")
                .read_text("utf-8")
                .format(statements=listed, schema=self.dialect.literal(self.dialect.quote(self.schema)))
            )
            self.statements[first:] = [f"do {self.dialect.dollar_quoted(body)};\n"]

    def qualified(self, name: str) -> str:
        return self.dialect.quote(name) if self.inside_schema else super().qualified(name)

    def inside_functions(self, name: str) -> str:
        return in_the_current_database(self.schema, name) if self.inside_schema else self.qualified(name)

    def step_name(self, name: str) -> str:
        return f"sqlrec_step_{name}" if self.dialect.transactional else self.qualified(f"sqlrec_step_{name}")

    def step(self, name: str, select: str) -> str:
        self._scratch.append(table := self.step_name(name))
        if self.dialect.transactional:
            self.execute(f"create temporary table {table} as\n{select}")
        else:
            self.drop("table", table)
            self.create_table(table, select)
        return table

    def state(self, statement: Statement) -> None:
        blocks = statement.blocks
        firsts = (
            range(1, blocks.keys + 1, max(blocks.size, math.ceil(blocks.keys / _MOST_BLOCKS)))
            if blocks
            else []
        )
        first, *later = (statement.select(str(span)) for span in spans(firsts))
        table = self.step(statement.name, first)
        for select in later:
            self.insert(table, select)
        self.prepare_scratch(table, statement.indexes)
        for each in statement.frees:
            self.discard(each)

    def fill(self, table: str, select: str) -> None:
        """Give a table new rows without dropping it, so that the views on it stay."""
        shape = f"select * from ({select}) as shape where false"
        self.execute(f"create table if not exists {table}{self.dialect.table_format} as {shape}")
        if self.dialect.name == "postgres":  # Only where it is lacking, since setting it keeps readers out.
            named = self.dialect.literal(table)
            lacking = f"(select relreplident = 'd' from pg_class where oid = {named}::regclass)"
            body = f"begin if {lacking} then alter table {table} replica identity full; end if; end"
            self.execute(f"do {self.dialect.literal(body)}")
        if self.dialect.transactional:
            self.execute(f"delete from {table}")
        self.execute(f"insert {'into' if self.dialect.transactional else 'overwrite'} {table} {select}")


def script_for(model: fits.StoredModel, dialect: Dialect) -> str:
    engine = model.engine
    script = _Script(dialect, engine.schema, dialect == engine.dialect and engine.schema_is_ambiguous())
    if script.inside_schema:
        script.execute(f"set schema = {dialect.literal(dialect.quote(engine.schema))}")
    # A script's tables must not meet those of an unrelated fit in the database where it runs.
    fit_id = int(model.record["fitted_at"].strftime("%y%m%d%H%M%S%f")[:-3])
    if dialect.transactional:
        script.execute("begin")
    if dialect.name == "postgres":
        script.execute("set local jit = off")
    data = {name: script.qualified(name) for name in model.data}

    with script.scratch_space():
        script.step(
            "force", "select false as is_forced  -- With true, it publishes in spite of the checks.\n"
        )
        _prepare_data(model, script)
        checked = {**data, "ratings": _ratings_if_checked(model, script, data)}
        scope = scope_of(dialect, model.fit, checked, {}).bind(written_weights=_ease_weights(model, script))
        plan = plan_of(model, fit_id, scope, script.step_name)
        for statement in plan:
            script.state(statement)
        stored = {each.name: each for each in plan if each.is_stored}
        for name, statement in stored.items():
            script.fill(
                script.qualified(fits.prefix_of(fit_id) + name), f"select * from {script.step_name(name)}"
            )
            script.prepare_for_reading(fits.prefix_of(fit_id) + name, statement.indexes)
    with script.switching():
        create_view(script, "current_ratings", public_select("current_ratings", data_scope(dialect, data)))
        views = fits.view_scope(script, model.fit, fit_id, stored, data).with_values(**EVERYONE)
        with fits.switching(script, fit_id):
            tables = {name: script.qualified(fits.prefix_of(fit_id) + name) for name in stored}
            fit_log.add(script, Scope(dialect).with_stored(tables))
            for name, select in model_selects(model.fit, views).items():
                create_view(script, name, select)
        if dialect.has_functions:
            fits.create_functions(script, model, fit_id, stored, EVERYONE)
    if dialect.transactional:
        script.execute("commit")
    preface = _PREFACE.format(
        method=model.method.name, engine=dialect.name, version=model.record["sqlrec_version"]
    )
    return "\n".join([preface, *script.statements])


def _prepare_data(model: fits.StoredModel, script: _Script) -> None:
    origin, dialect = read_origin(model.engine), script.dialect
    if not origin.files and dialect == model.engine.dialect:
        for name, select in snapshot_selects(model.engine, origin).items():
            script.fill(script.qualified(name), select)
    if model.method.reads_events:
        events = script.qualified("events")
        unrated = f"select user_id, item_id, quantity as rating, occurred_at as rated_at from {events}"
        script.execute(
            f"create table if not exists {script.qualified('ratings')}{dialect.table_format} as "
            f"{unrated} where false"
        )
    script.execute(
        f"create table if not exists {script.qualified(fit_log.FIT_LOG)}{dialect.table_format} as\n"
        f"{dialect.rows(fit_log.COLUMNS, [])}"
    )
    columns = {"items": f"item_id, {dialect.as_text('null')} as title", "users": "user_id"}
    for name in filter(model.data.get, columns):
        script.execute(
            f"create table if not exists {script.qualified(name)}{dialect.table_format} as\n"
            f"select {columns[name]} from {script.qualified('ratings')} where false"
        )


def _ratings_if_checked(model: fits.StoredModel, script: _Script, data: dict[str, str]) -> Source:
    """If the data is wrong, or there is none, all that reads these fails, so that the old model stays."""
    what, rows = ("ratings", "current_ratings") if model.method.predicts else ("events", "taken_interactions")
    scope = scope_of(script.dialect, model.fit, data, {}).with_values(**model.fit.constants)
    complaint = f"case when count(*) = 0 then 'There are no {what} to fit. The model stays as it was.' end"
    failure = f"case when count(*) = 0 then {macro(script.dialect, 'failure', complaint)} end"
    has_data = script.step("has_data", f"select {failure} as fault from {scope.read(rows)}")

    log = script.qualified(fit_log.FIT_LOG)
    scope = scope.bind(expected_sizes=Subquery(scope.select("live_entry", fit_log=log)))
    forced = f"(select is_forced from {script.step_name('force')})"
    checking = scope.with_values(is_forced=lambda _: forced, how_to_force=_HOW_TO_FORCE)
    checked = script.step("checked", checking.select("checked_data"))
    passed = f"{has_data} as has_data cross join {checked} as checked"
    return Subquery(f"select ratings.* from {data['ratings']} as ratings cross join {passed}")


def _ease_weights(model: fits.StoredModel, script: _Script) -> str:
    if "ease_weights" not in model.tables:
        return ""
    rows = model.engine.fetch(model.scope().select("ease_weights_by_id"))
    columns = dict(zip(rows.columns, ("string", "string", "double"), strict=True))
    written = script.step("written_weights", script.dialect.rows(columns, []))
    for first in range(0, len(rows), _ROWS_PER_INSERT):
        # As text, the weights take half the room of a cast each, and still arrive exactly.
        chunk = [(*ids, repr(weight)) for *ids, weight in rows[first : first + _ROWS_PER_INSERT]]
        script.insert(written, script.dialect.rows(columns, chunk))
    return written

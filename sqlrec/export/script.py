"""`export`: a fit written down as a script, by running its steps with the numbers already known."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from sqlrec.compiler import Scope, Source, Subquery, library, macro
from sqlrec.engines import Writer
from sqlrec.engines.dialects import Dialect
from sqlrec.execution.blocks import LAST_KEY, spans
from sqlrec.execution.build import Build, Replay
from sqlrec.execution.steps import Solve, Solver
from sqlrec.models.model import scope_of
from sqlrec.schema import fits
from sqlrec.schema.origin import read_origin
from sqlrec.schema.public import MODEL, create_public_view
from sqlrec.sources.linking import snapshot_selects

_ROWS_PER_INSERT = 5000
_BLOCK_ROWS = {"duckdb": 2e6, "postgres": 2e6, "spark": 2e9}
# The ratings may have grown by the time the script runs; all their users and items count as fitted.
_EVERYONE: dict[str, float] = {"users": LAST_KEY, "items": LAST_KEY}
_PREFACE = """\
-- Rebuilds a sqlrec model ({method}) on {engine}, with its fitted numbers written in.
-- It reads the schema's `ratings` (user_id, item_id, rating, rated_at), or for a ranker alone its
-- `events`, which must exist. It may be run again whenever they change. Written by sqlrec {version}.
"""
_POLITE_SWITCH = """
declare
    statement text;
    asked timestamptz;
    began timestamptz := clock_timestamp();
    patience interval := coalesce(nullif(current_setting('lock_timeout'), '0'), '60s');
    holder text;
begin
    loop
        begin
            asked := clock_timestamp();
            foreach statement in array array[{statements}] loop
                -- Readers queue behind us, so all the locks together get half a second.
                perform set_config(
                    'lock_timeout', greatest(500 - 1000 * extract(epoch from clock_timestamp() -
                    asked), 5)::int::text, true
                );
                execute statement;
            end loop;
            return;
        exception when lock_not_available or deadlock_detected then
            select 'the transaction of process ' || min(pid) into holder
            from pg_locks join pg_class on pg_class.oid = relation
            where relnamespace = to_regnamespace({schema}) and granted and pid <> pg_backend_pid();
            if clock_timestamp() - began > patience then
                raise 'Gave up waiting for %. Nothing was changed.', holder;
            end if;
            raise warning 'Waiting for %.', holder;
            perform pg_sleep(1);
        end;
    end loop;
end
"""


class _Script(Writer):
    def __init__(self, dialect: Dialect, schema: str, inside_schema: bool) -> None:
        super().__init__(schema)
        self.inside_schema = inside_schema
        self.dialect = dialect
        self.statements: list[str] = []
        self._numbers = count(1)

    def execute(self, sql: str) -> None:
        self.statements.append(f"{sql};\n")

    @contextmanager
    def switching(self) -> Iterator[None]:
        """On PostgreSQL, what is written inside steps back for readers, as sqlrec itself does."""
        first = len(self.statements)
        yield
        if self.dialect.name == "postgres":
            listed = ",\n".join(map(self.dialect.literal, self.statements[first:]))
            body = _POLITE_SWITCH.format(
                statements=listed, schema=self.dialect.literal(self.dialect.quote(self.schema))
            )
            tag = next(tag for number in count() if (tag := f"$switch{number}$") not in body)
            self.statements[first:] = [f"do {tag}{body}{tag};\n"]

    def qualified(self, name: str) -> str:
        return self.dialect.quote(name) if self.inside_schema else super().qualified(name)

    def scratch(self, select: str) -> str:
        name = f"sqlrec_step_{next(self._numbers)}"
        if self.dialect.transactional:
            self.execute(f"create temporary table {name} as\n{select}")
        else:
            name = self.qualified(name)
            self.drop("table", name)
            self.create_table(name, select)
        self._scratch.append(name)
        return name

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


def _data(model: fits.StoredModel, script: _Script) -> dict[str, Source]:
    nobody = fits.no_users(script.qualified("ratings"))
    users = script.qualified("users") if read_origin(model.engine).has_users_table else nobody
    return {name: script.qualified(name) for name in ("ratings", "events", "items")} | {"users": users}


class _Scripting(Replay):
    """Writes the steps down. What the driver solved goes in as rows."""

    def __init__(self, model: fits.StoredModel, script: _Script) -> None:
        scope = scope_of(
            script.dialect, _data(model, script), _EVERYONE | {"exclusions": model.values["exclusions"]}
        )
        super().__init__(model.engine, scope, model.method)
        self.writer, self.parameters, self._model = script, dict(model.parameters), model
        self.history = list(
            model.engine.fetch(f"select * from {model.tables['fit_iterations']} order by 1, 2, 3")
        )

    def solver_for(self, step: Solve) -> None:
        pass

    def lists(self, scope: Scope, users: Source | None = None) -> str:
        if not scope.values["n"]:
            return scope.select("top_lists")
        scope = scope.with_values(unlinked_items="the first few")
        scope = scope.bind(predictions=Subquery(scope.select("predictions")))
        for name in (
            ("event_targets", "target_history", "list_places")
            if scope.values["by_events"]
            else ("list_places",)
        ):
            scope = scope.bind(**{name: self.writer.prepared(scope.select(name))})
        return scope.select("top_lists")

    def runs(self, relation: str, key: str, rows_per_key: int) -> Iterator[Scope]:
        size = max(int(_BLOCK_ROWS[self.scope.dialect.name] / rows_per_key), 1)
        for first, last in spans(range(1, int(self.parameters["event_items"]) + 1, size), "Writing, block"):
            yield self.scope.narrowed(relation, f"{key} between {first} and {last}")

    def first_subjects(self, scope: Scope) -> Sequence[int]:
        subjects = int(self.parameters[f"{scope.values['side']}s"])
        pairs = min(subjects**2, self.parameters[f"{scope.values['side']}_work"])
        return range(
            1, subjects + 1, math.ceil(subjects / math.ceil(max(pairs, 1) / _BLOCK_ROWS[scope.dialect.name]))
        )

    def solution(self, step: Solve, solver: Solver | None) -> str:
        rows = self.engine.fetch(self._model.scope().select(f"{step.relation}_by_id"))
        columns = dict(zip(rows.columns, ("string", "string", "double"), strict=True))
        written = self.writer.scratch(fits.literal_rows(self.writer.dialect, columns, []))
        for first in range(0, len(rows), _ROWS_PER_INSERT):
            # As text, the weights take half the room of a cast each, and still arrive exactly.
            chunk = [(*ids, repr(weight)) for *ids, weight in rows[first : first + _ROWS_PER_INSERT]]
            self.writer.insert(written, fits.literal_rows(self.writer.dialect, columns, chunk))
        return self.writer.scratch(self.scope.select(f"{step.relation}_by_key", written_weights=written))


def script_for(model: fits.StoredModel, dialect: Dialect) -> str:
    engine, method = model.engine, model.method
    script = _Script(dialect, engine.schema, dialect == engine.dialect and engine.schema_is_ambiguous())
    if script.inside_schema:
        script.execute(f"set schema = {dialect.literal(dialect.quote(engine.schema))}")
    # A script's tables must not meet those of an unrelated fit in the database where it runs.
    fit_id = int(model.record["fitted_at"].strftime("%y%m%d%H%M%S%f")[:-3])
    prefix = fits.prefix_of(fit_id)
    if dialect.transactional:
        script.execute("begin")
    if dialect.name == "postgres":
        script.execute("set local jit = off")
    _prepare_data(model, script)

    with script.scratch_space():
        build = _Scripting(model, script)
        training = _training(script, build)
        fits.record_fit(build, fit_id, method)
        build.base = build.base.bind(ratings=training, current_ratings=training)
        build.run(model.steps())
        fits.record_estimates(build)
        build.tables["fit_parameters"] = script.scratch(build.scope.select("recounted_parameters"))
        indexes = {file.stored_as: file.indexed_by for file in library().files.values()}
        for name, table in build.tables.items():
            script.fill(script.qualified(prefix + name), f"select * from {table}")
            script.prepare_for_reading(prefix + name, indexes[name])
    with script.switching():
        create_public_view(script, "current_ratings", Scope(dialect, _data(model, script)))
        views = fits.view_scope(script, model.values | _EVERYONE, fit_id, build.tables, _data(model, script))
        with fits.switching(script, fit_id):
            for name in MODEL:
                create_public_view(script, name, views)
    if dialect.transactional:
        script.execute("commit")
    preface = _PREFACE.format(method=method.name, engine=dialect.name, version=model.record["sqlrec_version"])
    return "\n".join([preface, *script.statements])


def _prepare_data(model: fits.StoredModel, script: _Script) -> None:
    source, dialect = read_origin(model.engine), script.dialect
    if not source.files and dialect == model.engine.dialect:
        for name, select in snapshot_selects(model.engine, source).items():
            script.fill(script.qualified(name), select)
    if model.method.reads_events:
        events = script.qualified("events")
        unrated = f"select user_id, item_id, quantity as rating, occurred_at as rated_at from {events}"
        script.execute(
            f"create table if not exists {script.qualified('ratings')}{dialect.table_format} as "
            f"{unrated} where false"
        )
    columns = {"items": f"item_id, cast(null as {dialect.type('string')}) as title", "users": "user_id"}
    for name in source.described():
        script.execute(
            f"create table if not exists {script.qualified(name)}{dialect.table_format} as\n"
            f"select {columns[name]} from {script.qualified('ratings')} where false"
        )


def _training(script: _Script, build: Build) -> str:
    """The current ratings. Where there are none the script fails, so that the old model stays."""
    ratings = script.prepared(build.scope.select("current_ratings"))
    what = "ratings" if build.scope.values["predictor"] != "none" else "events"
    complaint = f"case when count(*) = 0 then 'There are no {what} to fit. The model stays as it was.' end"
    failure = f"case when count(*) = 0 then {macro(script.dialect, 'failure', complaint)} end"
    checked = script.scratch(
        f"select {failure} as fault from {ratings if what == 'ratings' else build.scope.read('taken_events')}"
    )
    return script.scratch(f"select ratings.* from {ratings} as ratings cross join {checked} as checked")

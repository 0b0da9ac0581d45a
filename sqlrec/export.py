"""`export`: a fit written down as a script, by running its steps with the numbers already known."""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import count

from sqlrec.engines import Writer
from sqlrec.engines.dialects import Dialect
from sqlrec.methods.model import run_steps
from sqlrec.pipeline.build import LAST_KEY, Build
from sqlrec.pipeline.lists import listing
from sqlrec.pipeline.scope import Scope
from sqlrec.storage import models
from sqlrec.storage.linking import linked_selects
from sqlrec.storage.public import create_public_view
from sqlrec.storage.source import read_source

_ROWS_PER_INSERT = 5000
_BLOCK_ROWS = {"duckdb": 2e6, "postgres": 2e6, "spark": 2e9}
# The ratings may have grown by the time the script runs; all their users and items count as fitted.
_EVERYONE: dict[str, float] = {"users": LAST_KEY, "items": LAST_KEY}
_PREFACE = """\
-- Rebuilds a sqlrec model ({method}) on {engine}, with its fitted numbers written in.
-- It reads the schema's `ratings` (user_id, item_id, rating, rated_at), which must exist,
-- and may be run again whenever they change. Written by sqlrec {version}.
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
        if self.dialect.transactional:
            self.execute(f"delete from {table}")
        self.execute(f"insert {'into' if self.dialect.transactional else 'overwrite'} {table} {select}")


class _Replay(Build):
    def __init__(self, model: models.StoredModel, script: _Script) -> None:
        scope = Scope.common(script.dialect).bind(**models.data_tables(script))
        super().__init__(model.engine, scope, model.method.values)
        self.writer = script
        self.parameters = dict(model.parameters)
        self.iterations = list(model.engine.fetch(model.scope().select("fit_history") + " order by 1, 2, 3"))
        self.indexes: dict[str, Sequence[str]] = {}
        self._model = model

    @property
    def scope(self) -> Scope:
        return super().scope.with_values(**_EVERYONE)

    def estimate(self, estimator: Callable[[Build], Mapping[str, float]]) -> None:
        pass

    def finish(self, name: str, indexes: Sequence[str] = ()) -> None:
        super().finish(name)
        self.indexes[name] = indexes

    def _block_firsts(self, scope: Scope, side: str) -> Sequence[int]:
        subjects = int(self.parameters[f"{side}s"])
        pairs = min(subjects**2, self.parameters[f"{side}_work"])
        size = math.ceil(subjects / math.ceil(max(pairs, 1) / _BLOCK_ROWS[scope.dialect.name]))
        return range(1, subjects + 1, size)

    def solved(self, name: str, solve: Callable[[], str]) -> None:
        rows = self.engine.fetch(self._model.scope().using("6_ranking/ease").select(f"{name}_by_id"))
        columns = dict(zip(rows.columns, ("string", "string", "double"), strict=True))
        written = self.writer.scratch(models.literal_rows(self.writer.dialect, columns, []))
        for first in range(0, len(rows), _ROWS_PER_INSERT):
            # As text, the weights take half the room of a cast each, and still arrive exactly.
            chunk = [
                (via, item, repr(weight)) for via, item, weight in rows[first : first + _ROWS_PER_INSERT]
            ]
            self.writer.insert(written, models.literal_rows(self.writer.dialect, columns, chunk))
        self.store(name, self.scope.using("6_ranking/ease").bind(written=written).select(f"{name}_by_key"))


def script_for(model: models.StoredModel, dialect: Dialect) -> str:
    engine, method = model.engine, model.method
    script = _Script(dialect, engine.schema, dialect == engine.dialect and engine.schema_is_ambiguous())
    if script.inside_schema:
        script.execute(f"set schema = {dialect.literal(dialect.quote(engine.schema))}")
    # A script's tables must not meet those of an unrelated fit in the database where it runs.
    fit_id = int(model.record["fitted_at"].strftime("%y%m%d%H%M%S%f")[:-3])
    prefix = models.prefix_of(fit_id)
    if dialect.transactional:
        script.execute("begin")
    if dialect.name == "postgres":
        script.execute("set local jit = off")
    _prepare_data(model, script)

    with script.scratch_space():
        build = _Replay(model, script)
        models.record_fit(build, fit_id, method)
        build.bind(training=build.scratch("current_ratings"))
        run_steps(build, method, None)
        lists = listing(method.answering(build.scope), method.store_top)
        build.store("top_lists", lists.select("top_ranked" if method.store_top else "no_lists"), ["user_id"])
        models.record_estimates(build)
        build.store("fit_parameters", build.scope.select("recounted_parameters"))
        for name, table in build.tables.items():
            script.fill(script.qualified(prefix + name), f"select * from {table}")
            script.prepare_for_reading(prefix + name, build.indexes[name])
    models.create_model_views(script, method, build.parameters | _EVERYONE, prefix, build.tables)
    if dialect.transactional:
        script.execute("commit")
    preface = _PREFACE.format(method=method.name, engine=dialect.name, version=model.record["sqlrec_version"])
    return "\n".join([preface, *script.statements])


def _prepare_data(model: models.StoredModel, script: _Script) -> None:
    source, dialect = read_source(model.engine), script.dialect
    if source.kind == "snapshot" and not source.files and dialect == model.engine.dialect:
        for name, select in linked_selects(model.engine, source).items():
            script.fill(script.qualified(name), select)
    untitled = f"select item_id, {dialect.translate('cast(null as string)')} as title"
    script.execute(
        f"create table if not exists {script.qualified('items')}{dialect.table_format} as\n"
        f"{untitled} from {script.qualified('ratings')} where false"
    )
    create_public_view(script, "current_ratings", Scope.common(dialect).bind(**models.data_tables(script)))

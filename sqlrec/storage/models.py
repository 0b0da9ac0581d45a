"""The live model. Each fit has its own tables, `sqlrec_<fit>_<name>`, and the public views choose one."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlrec.engines import Engine, Writer
from sqlrec.engines.dialects import Dialect
from sqlrec.errors import DatabaseError, StateError
from sqlrec.methods import Method, method_named
from sqlrec.methods.model import Model
from sqlrec.methods.pairs import SIDES
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.scope import Scope, Source
from sqlrec.storage.migrate import name_taken
from sqlrec.storage.public import MODEL, create_public_view
from sqlrec.version import __version__

_FIT_TABLE = re.compile(r"sqlrec_(\d+)_(\w+)")


def prefix_of(fit_id: int) -> str:
    return f"sqlrec_{fit_id}_"


def data_tables(writer: Writer) -> dict[str, Source]:
    return {name: writer.qualified(name) for name in ("ratings", "items")}


@dataclass(frozen=True)
class StoredModel(Model):
    record: Mapping[str, Any]

    @property
    def fit_id(self) -> int:
        return int(self.record["fit_id"])

    def own_tables(self) -> list[str]:
        return [name for name in self.tables if name not in ("ratings", "items")]


def is_ours(engine: Engine, name: str, relations: Mapping[str, str]) -> bool:
    """A model's view is sqlrec's if it reads a fit's tables."""
    return relations.get(name) == "view" and bool(_FIT_TABLE.search(engine.view_text(name)))


def require_free_names(engine: Engine) -> None:
    relations = engine.relations()
    for name in MODEL:
        if name in relations and not is_ours(engine, name, relations):
            raise name_taken(engine, name)


def live_fit_id(engine: Engine) -> int | None:
    if not is_ours(engine, "model", engine.relations()):
        return None
    return int(engine.fetch(f"select fit_id from {engine.qualified('model')}")[0][0])


def find_model(engine: Engine) -> StoredModel | None:
    fit_id = live_fit_id(engine)
    if fit_id is None:
        return None
    prefix = prefix_of(fit_id)
    tables = {
        name.removeprefix(prefix): engine.qualified(name)
        for name in engine.relations()
        if name.startswith(prefix)
    }
    record = engine.fetch(f"select * from {engine.qualified(prefix + 'fit_record')}").to_dicts()[0]
    parameters: dict[str, float] = dict(
        list(engine.fetch(f"select name, value from {engine.qualified(prefix + 'fit_parameters')}"))
    )
    method = method_named(record["method"], json.loads(record["settings"]))
    return StoredModel(engine, method, parameters, {**tables, **data_tables(engine)}, record)


def require_model(engine: Engine) -> StoredModel:
    if model := find_model(engine):
        return model
    raise StateError(f"No model is fitted in the schema {engine.schema} yet. Run `sqlrec fit`.")


def next_fit_id(engine: Engine) -> int:
    used = (int(named[1]) for name in engine.relations() if (named := _FIT_TABLE.fullmatch(name)))
    return max(used, default=0) + 1


def literal_rows(dialect: Dialect, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> str:
    """A query for rows that are written out in it."""
    listed = ",\n    ".join(f"({', '.join(map(dialect.literal, row))})" for row in rows)
    typed = ", ".join(
        dialect.translate(f"cast({name} as {kind}) as {name}") for name, kind in columns.items()
    )
    if not listed:
        return literal_rows(dialect, columns, [[None] * len(columns)]) + " where false"
    return f"select {typed}\nfrom (values\n    {listed}\n) as written ({', '.join(columns)})"


def record_fit(build: Build, fit_id: int, method: Method) -> None:
    """Note which fit this is. It comes first, so that ratings which arrive during the fit count as news."""
    identity = {"fit_id": fit_id, "method": method.name, "settings": json.dumps(method.settings())}
    build.table("fit_record", build.scope.with_values(**identity, version=__version__))


def record_estimates(build: Build) -> None:
    dialect, number = build.writer.dialect, {"name": "string", "value": "double"}
    build.store("fit_parameters", literal_rows(dialect, number, build.parameters.items()))
    columns = {"estimator": "string", "iteration": "int", **number}
    build.store("fit_iterations", literal_rows(dialect, columns, build.iterations))


def create_model_views(
    writer: Writer, method: Method, parameters: dict[str, float], prefix: str, tables: Iterable[str]
) -> None:
    bound = {name: writer.inside_views(prefix + name) for name in tables}
    bound |= {name: writer.inside_views(name) for name in ("ratings", "items")}
    scope = Scope.common(writer.dialect).bind(**bound).with_values(**method.values(parameters))
    scopes = {f"{side}_neighbours": method.neighbours_scope(scope, side) for side in SIDES}
    answering = method.in_views(scope)
    for name in MODEL:
        create_public_view(writer, name, scopes.get(name, answering))


def drop_model_views(engine: Engine) -> None:
    relations = engine.relations()
    for name in reversed(MODEL):
        if is_ours(engine, name, relations):
            engine.drop("view", engine.qualified(name))


def sweep(engine: Engine) -> None:
    """Drop the tables of every fit that no public view reads: those replaced, and those cut short."""
    relations = engine.relations()
    fits = {name: int(named[1]) for name in relations if (named := _FIT_TABLE.fullmatch(name))}
    if not fits or set(fits.values()) == {live_fit_id(engine)}:
        return
    views = (engine.view_text(name) for name in MODEL if relations.get(name) == "view")
    in_use = {int(fit_id) for text in views for fit_id, _ in _FIT_TABLE.findall(text)}
    for name, fit_id in fits.items():
        if fit_id not in in_use:
            with suppress(DatabaseError):  # Still in someone's use; a later command takes it.
                engine.drop("table", engine.qualified(name))

"""The live model. Each fit has its own tables, `sqlrec_<fit>_<name>`, and the public views choose one."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

from sqlrec.compiler import Scope, Source, Subquery, library
from sqlrec.compiler.library import DURABLE_TABLES
from sqlrec.engines import Engine, Writer
from sqlrec.engines.dialects import Dialect
from sqlrec.errors import InputError, SettingsError, StateError
from sqlrec.execution.build import Build
from sqlrec.messages import note
from sqlrec.models import Method, method_named
from sqlrec.models.events import READINGS
from sqlrec.models.model import Model, scope_of
from sqlrec.schema.facts import allowed_count, in_schema
from sqlrec.schema.migrate import name_taken
from sqlrec.schema.origin import read_origin
from sqlrec.schema.public import MODEL, create_public_view
from sqlrec.version import __version__

# Without transactions, this view names the new fit for as long as the public ones are being switched.
SWITCHING = "sqlrec_switching"
# Public since format 2. A schema that has a relation of its own by such a name goes without ours.
_LATER_NAMES = ("items_together", "trending_items", "user_factors", "item_factors")
_FIT_TABLE = re.compile(r"sqlrec_(\d+)_(\w+)")


def prefix_of(fit_id: int) -> str:
    return f"sqlrec_{fit_id}_"


def data_tables(engine: Engine, name_of: Callable[[str], str] | None = None) -> dict[str, Source]:
    """`events` and `users` have no rows where the schema lacks them."""
    name_of = name_of or engine.qualified
    tables: dict[str, Source] = {name: name_of(name) for name in read_origin(engine).data()}
    text = f"cast(null as {engine.dialect.type('string')})"
    columns = (
        f"user_id, item_id, rated_at as occurred_at, {text} as kind, rating as quantity, {text} as basket_id"
    )
    no_events = Subquery(f"select {columns} from {tables['ratings']} where false")
    return {"events": no_events, "users": no_users(name_of("ratings")), **tables}


def no_users(log: str) -> Subquery:
    """An empty `users`, with that log's type of ids."""
    return Subquery(f"select user_id from {log} as logged where false")


@dataclass(frozen=True)
class StoredModel(Model):
    record: Mapping[str, Any]

    @property
    def fit_id(self) -> int:
        return int(self.record["fit_id"])

    def own_tables(self) -> list[str]:
        return [name for name in self.tables if name not in DURABLE_TABLES]


def is_ours(engine: Engine, name: str, relations: Mapping[str, str]) -> bool:
    """A model's view is sqlrec's if it reads a fit's tables."""
    return relations.get(name) == "view" and bool(_FIT_TABLE.search(engine.view_text(name)))


def require_free_names(engine: Engine) -> None:
    relations = engine.relations()
    for name in MODEL:
        if name in relations and name not in _LATER_NAMES and not is_ours(engine, name, relations):
            raise name_taken(engine, name)


def live_fit_id(engine: Engine) -> int | None:
    relations = engine.relations()
    if SWITCHING not in relations and not is_ours(engine, "model", relations):
        return None
    named_by = SWITCHING if SWITCHING in relations else "model"
    return int(engine.fetch(f"select fit_id from {engine.qualified(named_by)}")[0][0])


def find_model(engine: Engine) -> StoredModel | None:
    fit_id = live_fit_id(engine)
    return None if fit_id is None else require_fit(engine, fit_id)


def require_fit(engine: Engine, fit_id: int) -> StoredModel:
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
    method = in_schema(
        engine, method_named(record["method"], json.loads(record["settings"])), read_origin(engine).scale
    )
    fitted = {name: parameters[name] for name in READINGS if name in parameters}
    method = replace(method, facts={**method.facts, **fitted, "counts_links": "common_links" in tables})
    return StoredModel(engine, method, parameters, {**tables, **data_tables(engine)}, record)


def require_model(engine: Engine) -> StoredModel:
    if model := find_model(engine):
        return model
    raise StateError(f"No model is fitted in the schema {engine.schema} yet. Run `sqlrec fit`.")


def require_rules_fit(engine: Engine, items: Source) -> None:
    """Refuse new items that would break the live lists."""
    model = find_model(engine)
    if model and model.values["has_item_rules"]:
        text, scope = engine.dialect.type("string"), model.scope().bind(items=items)
        named = f"cast(item_id as {text}) in (select cast(item_id as {text}) from {scope.read('items')})"
        try:
            allowed_count(engine, scope.narrowed("listable_items", named))
        except SettingsError as error:
            raise InputError(
                f"These items do not fit the model's stored rules. Nothing was changed.\n{error}"
            ) from None


def next_fit_id(engine: Engine) -> int:
    used = (int(named[1]) for name in engine.relations() if (named := _FIT_TABLE.fullmatch(name)))
    return max(used, default=0) + 1


def literal_rows(dialect: Dialect, columns: Mapping[str, str], rows: Iterable[Sequence[Any]]) -> str:
    """A query for rows that are written out in it."""
    listed = ",\n    ".join(f"({', '.join(map(dialect.literal, row))})" for row in rows)
    typed = ", ".join(f"cast({name} as {dialect.type(kind)}) as {name}" for name, kind in columns.items())
    if not listed:
        return literal_rows(dialect, columns, [[None] * len(columns)]) + " where false"
    return f"select {typed}\nfrom (values\n    {listed}\n) as written ({', '.join(columns)})"


def record_fit(build: Build, fit_id: int, method: Method) -> None:
    """Note which fit this is. It comes first, so that ratings which arrive during the fit count as news."""
    identity = {"fit_id": fit_id, "method": method.name, "settings": json.dumps(method.settings())}
    build.store("model", [build.scope.with_values(**identity, version=__version__).select("model")])


def record_estimates(build: Build) -> None:
    dialect, number = build.writer.dialect, {"name": "string", "value": "double"}
    numbers = Subquery(literal_rows(dialect, number, build.parameters.items()))
    build.store("parameters", [build.scope.select("parameters", estimated_numbers=numbers)])
    steps = Subquery(
        literal_rows(dialect, {"estimator": "string", "iteration": "int", **number}, build.history)
    )
    build.store("fit_history", [build.scope.select("fit_history", iterations=steps)])


def publish(model: StoredModel) -> None:
    """Point the public views at a fit."""
    engine, relations = model.engine, model.engine.relations()
    taken = [name for name in _LATER_NAMES if name in relations and not is_ours(engine, name, relations)]
    for name in taken:
        note(
            f"{engine.schema}.{name} exists, and sqlrec did not create it, so this model goes without "
            f"that view."
        )
    data = data_tables(engine, lambda name: engine.inside_views(name, changes=True))
    scope = view_scope(engine, model.values, model.fit_id, model.own_tables(), data)
    with engine.transaction(), switching(engine, model.fit_id):
        retyped = _ids_change_type(model, relations)
        for name in [name for name in MODEL if name not in taken]:
            with engine.remaking(engine.qualified(name)) if retyped else nullcontext():
                if retyped:
                    engine.drop("view", engine.qualified(name))
                create_public_view(engine, name, scope)


def _ids_change_type(model: StoredModel, relations: Mapping[str, str]) -> bool:
    """PostgreSQL replaces a view only with the same types, and events' ids may be wider than ratings'."""
    engine = model.engine
    if not engine.dialect.indexed or "top_recommendations" not in relations:
        return False
    old, new = (
        engine.columns(engine.qualified("top_recommendations")),
        engine.columns(str(model.tables["top_lists"])),
    )
    return any(old[name] != new[name] for name in ("user_id", "item_id"))


def finish_switching(engine: Engine) -> None:
    if SWITCHING in engine.relations():
        publish(require_model(engine))


def view_scope(
    writer: Writer, values: Mapping[str, Any], fit_id: int, tables: Iterable[str], data: Mapping[str, Source]
) -> Scope:
    changing = {"fit_record", "top_lists", "catalogue", "alike_links"}
    changing |= {str(file.stored_as) for file in library().files.values() if file.users_in}
    bound = {name: writer.inside_views(prefix_of(fit_id) + name, name in changing) for name in tables}
    return scope_of(writer.dialect, {**bound, **data}, values).with_values(in_view=True)


@contextmanager
def switching(writer: Writer, fit_id: int) -> Iterator[None]:
    if not writer.dialect.transactional:
        writer.execute(
            f"create view if not exists {writer.qualified(SWITCHING)} as select {fit_id} as fit_id"
        )
    yield
    if not writer.dialect.transactional:
        writer.drop("view", writer.qualified(SWITCHING))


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
    in_use = {int(fit_id) for text in views for fit_id, _ in _FIT_TABLE.findall(text)} | {live_fit_id(engine)}
    for name, fit_id in fits.items():
        if fit_id not in in_use:
            engine.drop_if_idle(engine.qualified(name))

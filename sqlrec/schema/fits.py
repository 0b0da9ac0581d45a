"""The live model. Each fit has its own tables, `sqlrec_<fit>_<name>`, and the public views choose one."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from sqlrec.compiler import Scope, Source, Subquery, library
from sqlrec.engines import Engine, Writer
from sqlrec.errors import InputError, SettingsError, StateError
from sqlrec.execution.steps import Constants, Rows, Table
from sqlrec.messages import note
from sqlrec.models import Method, method_named
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model, Sources, data_scope, scope_of
from sqlrec.schema import fit_log, functions
from sqlrec.schema.functions.queries import Calls
from sqlrec.schema.origin import read_origin
from sqlrec.schema.public import MODEL, create_view, model_selects, name_taken
from sqlrec.schema.rules import allowed_count, schema_facts
from sqlrec.version import __version__

# Without transactions, this view names the new fit for as long as the public ones are being switched.
SWITCHING = "sqlrec_switching"
_FIT_TABLE = re.compile(r"sqlrec_(\d+)_(\w+)")
_NUMBER = {"name": "string", "value": "double"}


def prefix_of(fit_id: int) -> str:
    return f"sqlrec_{fit_id}_"


def data_tables(engine: Engine) -> dict[str, Source]:
    return {name: engine.qualified(name) for name in read_origin(engine).data()}


def scope_of_data(engine: Engine) -> Scope:
    return data_scope(engine.dialect, data_tables(engine))


@dataclass(frozen=True)
class StoredModel(Model):
    record: Mapping[str, Any]

    @property
    def fit_id(self) -> int:
        return int(self.record["fit_id"])


def is_ours(engine: Engine, name: str, relations: Mapping[str, str]) -> bool:
    """A model's view is sqlrec's if it reads a fit's tables."""
    return relations.get(name) == "view" and bool(_FIT_TABLE.search(engine.view_text(name)))


def require_free_names(engine: Engine) -> None:
    relations = engine.relations()
    for name, relation in MODEL.items():
        if name in relations and not relation.gives_way and not is_ours(engine, name, relations):
            raise name_taken(engine, name)


def live_fit_id(engine: Engine) -> int | None:
    relations = engine.relations()
    if SWITCHING not in relations and not is_ours(engine, "model", relations):
        return None
    named_by = SWITCHING if SWITCHING in relations else "model"
    return int(engine.value(f"select fit_id from {engine.qualified(named_by)}"))


def find_model(engine: Engine) -> StoredModel | None:
    fit_id = live_fit_id(engine)
    return None if fit_id is None else require_fit(engine, fit_id)


def tables_of(engine: Engine, fit_id: int) -> dict[str, str]:
    """By their stored names."""
    prefix = prefix_of(fit_id)
    return {
        name.removeprefix(prefix): engine.qualified(name)
        for name in engine.relations()
        if name.startswith(prefix)
    }


def require_fit(engine: Engine, fit_id: int, tables: Sources | None = None) -> StoredModel:
    tables = tables or tables_of(engine, fit_id)
    record = engine.record(f"select * from {tables['fit_record']}")
    parameters = dict[str, float](list(engine.fetch(f"select name, value from {tables['fit_parameters']}")))
    method = method_named(record["method"], json.loads(record["settings"]))
    return StoredModel(
        engine, Fit(method, schema_facts(engine, method), parameters), data_tables(engine), tables, record
    )


def require_model(engine: Engine) -> StoredModel:
    if model := find_model(engine):
        return model
    raise StateError(f"No model is fitted in the schema {engine.schema} yet. Run `sqlrec fit`.")


def require_rules_fit(engine: Engine, items: Source) -> None:
    """Refuse new items that would break the live lists."""
    model = find_model(engine)
    if model and model.method.ranking.has_item_rules:
        item, scope = engine.dialect.as_text("item_id"), model.scope().bind(items=items)
        named = f"{item} in (select {item} from {scope.read('items')})"
        try:
            allowed_count(model, scope.narrowed("catalogue", named))
        except SettingsError as error:
            raise InputError(
                f"These items do not fit the model's stored rules. Nothing was changed.\n{error}"
            ) from None


def next_fit_id(engine: Engine) -> int:
    used = (int(named[1]) for name in engine.relations() if (named := _FIT_TABLE.fullmatch(name)))
    return max([0, *used, *(entry.fit_id or 0 for entry in fit_log.entries(engine))]) + 1


def earlier_ids(engine: Engine) -> list[int]:
    """Of the fits that are kept beside the live one, the latest first."""
    present = engine.relations()
    return [each for each in fit_log.kept_ids(engine)[1:] if f"{prefix_of(each)}fit_record" in present]


def recording(fit_id: int, method: Method) -> Table:
    """It comes first in a fit, so that data which arrives meanwhile counts as news."""
    settings = json.dumps(method.settings())
    return Table(
        "model", given={"fit_id": fit_id, "method": method.name, "settings": settings, "version": __version__}
    )


def recording_numbers(history: Sequence[Sequence[Any]], parameters: str = "parameters") -> list[Rows]:
    return [
        Rows(parameters, _NUMBER, lambda fit: fit.parameters.items()),
        Rows("fit_history", {"estimator": "string", "iteration": "int", **_NUMBER}, lambda _: history),
    ]


def publish(model: StoredModel, keep: int | None = None) -> None:
    """Point the public views at a fit. From now on, `keep` earlier ones keep their tables."""
    engine, relations = model.engine, model.engine.relations()
    data = {name: engine.inside_views(name, changes=True) for name in model.data}
    selects = model_selects(model.fit, view_scope(engine, model.fit, model.fit_id, model.tables, data))
    for name, relation in MODEL.items():
        if relation.gives_way and name in relations and not is_ours(engine, name, relations):
            note(
                f"{engine.schema}.{name} exists, and sqlrec did not create it, "
                "so this model goes without that view."
            )
            del selects[name]
    retyped = _retyped(model, {name: select for name, select in selects.items() if name in relations})
    names = functions.free_names(engine)
    with engine.transaction(), switching(engine, model.fit_id):
        if not fit_log.ends_with(engine, model.fit_id, model.record["fitted_at"]):
            fit_log.add(engine, model.scope(), keep)
        for name, select in selects.items():
            with engine.remaking(engine.qualified(name)) if name in retyped else nullcontext():
                if name in retyped:
                    engine.drop("view", engine.qualified(name))
                create_view(engine, name, select)
        if engine.dialect.has_functions:
            create_functions(engine, model, model.fit_id, model.tables, {}, names)


def create_functions(
    writer: Writer,
    model: StoredModel,
    fit_id: int,
    tables: Iterable[str],
    constants: Constants,
    names: Iterable[str] = functions.FUNCTIONS,
) -> None:
    data = {name: writer.inside_functions(name) for name in model.data}
    bound = {name: writer.inside_functions(prefix_of(fit_id) + name) for name in tables}
    calls = Calls(writer.dialect, model.fit, data, bound, constants)
    place = functions.Place(
        writer.qualified, functions.HOME, fit_id, f"{model.record['fitted_at']:%y%m%d%H%M%S%f}"
    )
    for statement in functions.definitions(writer.dialect, place, calls, names):
        writer.execute(statement)


def _retyped(model: StoredModel, selects: Mapping[str, str]) -> list[str]:
    """PostgreSQL replaces a view only with the same types, and events' ids may be wider than ratings'."""
    engine = model.engine
    if not engine.dialect.indexed or "top_recommendations" not in selects:
        return []
    with_ids = {"ratings", "events", "top_recommendations"} & {*model.data, *selects}
    kinds = {
        (each["user_id"], each["item_id"]) for each in map(engine.columns, map(engine.qualified, with_ids))
    }
    with engine.scratch_space():
        shapes = {
            name: engine.scratch(f"select * from ({selects[name]}) as shape limit 0")
            for name in selects
            if len(kinds) > 1
        }
        return [
            name for name in shapes if engine.columns(shapes[name]) != engine.columns(engine.qualified(name))
        ]


def finish_switching(engine: Engine) -> None:
    if SWITCHING in engine.relations():
        publish(require_model(engine))


def view_scope(writer: Writer, fit: Fit, fit_id: int, tables: Iterable[str], data: Sources) -> Scope:
    changing: set[str | None] = {"fit_record", "top_lists", "catalogue", "substitutes", "ignored_items"}
    changing |= fit.ranker.additions(fit).keys()
    changing |= {file.stored_as for file in library().files.values() if file.users_in}
    bound: Sources = {
        name: writer.inside_views(prefix_of(fit_id) + name, name in changing) for name in tables
    }
    if not writer.dialect.transactional:  # Spark reads a folder's files each time that a view names it.
        bound = {
            name: Subquery(f"select * from {table}") if name in changing else table
            for name, table in bound.items()
        }
    return scope_of(writer.dialect, fit, data, bound).with_values(**fit.constants)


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
    if live_fit_id(engine) is not None:
        fit_log.add_drop(engine)
    functions.drop(engine)
    relations = engine.relations()
    for name in reversed(MODEL):
        if is_ours(engine, name, relations):
            engine.drop("view", engine.qualified(name))


def sweep(engine: Engine) -> None:
    """Drop the tables of every fit that is neither kept nor read by a view: old ones, and those cut short."""
    relations = engine.relations()
    fits = {name: int(named[1]) for name in relations if (named := _FIT_TABLE.fullmatch(name))}
    if not fits or set(fits.values()) <= (kept := {live_fit_id(engine), *fit_log.kept_ids(engine)}):
        return
    views = (engine.view_text(name) for name in MODEL if relations.get(name) == "view")
    in_use = {int(fit_id) for text in views for fit_id, _ in _FIT_TABLE.findall(text)} | kept
    for name, fit_id in fits.items():
        if fit_id not in in_use:
            engine.drop_if_idle(engine.qualified(name))

"""What the commands share: the connection, and how they take their arguments."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlrec.commands.session import Session
from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine
from sqlrec.errors import SettingsError
from sqlrec.models import DEFAULT_METHOD, Method, changed, method_named, method_written
from sqlrec.schema import facts, fits, readings
from sqlrec.schema.data import count_rows
from sqlrec.schema.origin import read_origin
from sqlrec.settings import Option

Column = str | int | None
COUNT = Option(int, at_least=1)
_STORED_PLACES = 10


class Commands:
    def __init__(self, engine: Engine, read_only: bool) -> None:
        self._engine = engine
        self._session = Session(engine, read_only)

    def _method(self, name: str | None, options: Mapping[str, Any]) -> Method:
        """With no name, the stored settings are the start. Events bring `next`, and stored lists."""
        engine, rows = self._engine, count_rows(self._engine, "limit 1")
        stored = fits.find_model(engine) if name is None else None
        if stored and (rows["ratings"] or not (stored.method.predicts and rows["events"])):
            method = changed(stored.method, options)
        elif name is None and rows["events"] and not rows["ratings"]:
            method = changed(method_named("next", {}), options)
        else:
            method = method_written(DEFAULT_METHOD if name is None else name, options)
        if rows["events"] and method.ranking.ranker == "auto":
            method = changed(method, {"ranker": "next"})
        is_chosen = (
            "store_top" in options or "store-top" in (name or "") or (stored and stored.method.reads_events)
        )
        if rows["events"] and method.reads_events and not (is_chosen or method.ranking.store_top):
            method = changed(method, {"store_top": _STORED_PLACES})
        return method

    def _checked(self, engine: Engine, method: Method) -> Method:
        """The method in this schema, or an error if it names a column or a table that is not there."""
        method = facts.in_schema(engine, method, read_origin(engine).scale)
        method = facts.in_schema(engine, facts.with_real_names(engine, method), read_origin(engine).scale)
        readings.require_few_enough_items(engine, method)
        method = readings.with_readings(engine, method, fits.find_model(self._engine))
        scope = Scope(engine.dialect, fits.data_tables(engine), method.constants({}))
        if scope.values["has_item_rules"]:
            named = f"select item_id from {scope.read('interactions')}"
            named += f" union all select item_id from {scope.read('items')}" * (
                method.by_events and scope.values["items_share_ids"]
            )
            key = "row_number() over (order by item_id) as item_key"
            listable = f"select item_id, {key} from ({named}) as named group by item_id"
            if not facts.allowed_count(engine, scope.bind(listable_items=Subquery(listable))):
                raise SettingsError(
                    "No item passes --where, so every list would be empty. Nothing was changed."
                )
        return method


def flat(values: Iterable[Any], many: Any = Iterable) -> list[Any]:
    """Arguments may come one by one, or in a list, an array or a series."""
    return [
        each
        for value in values
        for each in (value if isinstance(value, many) and not isinstance(value, str | bytes) else [value])
    ]


def named_columns(**columns: Column) -> dict[str, str | None]:
    return {role: str(column) for role, column in columns.items() if column is not None}

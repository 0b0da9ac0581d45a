"""What the commands share: the connection, and how they take their arguments."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from sqlrec.commands.session import Session
from sqlrec.engines import Engine
from sqlrec.models import DEFAULT_METHOD, Method, changed, method_named, method_written
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model
from sqlrec.models.rankers import Next
from sqlrec.models.ranking import STORED_PLACES
from sqlrec.schema import fits, ranges, readings, rules
from sqlrec.schema.data import logs_in_use
from sqlrec.settings import Option

Column = str | int | None
COUNT = Option(int, at_least=1)


class Commands:
    def __init__(self, engine: Engine, read_only: bool) -> None:
        self._engine = engine
        self._session = Session(engine, read_only)

    def _method(self, name: str | None, options: Mapping[str, Any]) -> Method:
        """With no name, the stored settings are the start. Events bring `next`, and stored lists."""
        logs = logs_in_use(self._engine)
        stored = fits.find_model(self._engine) if name is None else None
        if stored and ("ratings" in logs or not (stored.method.predicts and "events" in logs)):
            method = changed(stored.method, options)
        elif name is None and "events" in logs and "ratings" not in logs:
            method = changed(method_named(Next.name, {}), options)
        else:
            method = method_written(DEFAULT_METHOD if name is None else name, options)
        if "events" in logs and method.ranking.ranker == "auto":
            method = changed(method, {"ranker": Next.name})
        is_chosen = (
            "store_top" in options or "store-top" in (name or "") or (stored and stored.method.reads_events)
        )
        if "events" in logs and method.reads_events and not (is_chosen or method.ranking.store_top):
            method = changed(method, {"store_top": STORED_PLACES})
        return method

    def _unfitted(self, engine: Engine, method: Method) -> Model:
        """The method in this schema, or an error if it names a column or a table that is not there."""
        method = rules.with_real_names(engine, method, rules.schema_facts(engine, method).item_columns)
        fit = Fit(method, rules.schema_facts(engine, method))
        model = Model(engine, fit, fits.data_tables(engine), {})
        if method.ranking.ignore:
            readings.say_ignored(model)
        ranges.note_unread_columns(engine, method.ranking.only_tables())
        readings.check_items(model)
        return replace(model, fit=readings.with_readings(engine, fit, fits.find_model(self._engine)))


def flat(values: Iterable[Any], many: Any = Iterable) -> list[Any]:
    """Arguments may come one by one, or in a list, an array or a series."""
    return [
        each
        for value in values
        for each in (value if isinstance(value, many) and not isinstance(value, str | bytes) else [value])
    ]


def named_columns(**columns: Column) -> dict[str, str | None]:
    return {role: str(column) for role, column in columns.items() if column is not None}

"""What a fit decides from the whole log before it starts: how to read the kinds, and what stays as it was."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from sqlrec.compiler import Scope
from sqlrec.engines import Engine
from sqlrec.errors import StateError
from sqlrec.messages import inform, note
from sqlrec.models import Method
from sqlrec.result import Result
from sqlrec.schema import fits
from sqlrec.schema.data import count_rows

# Where this share of the events are purchases, one that says nothing of itself is taken for one too.
_NEARLY_ALL = 0.9
_MOST_KINDS_NAMED = 30


def with_readings(engine: Engine, method: Method, live: fits.StoredModel | None) -> Method:
    """The method with the `events.READINGS` among its facts."""
    ranking, kinds = method.ranking, kind_counts(engine, method)
    if absent := sorted({*ranking.kind_weights(), *ranking.goal_kinds()} - {row.kind for row in kinds}):
        listed = ", ".join(sorted({row.kind for row in kinds} - {""})[:_MOST_KINDS_NAMED]) or "none"
        note(f"No event is of the kind {absent[0]!r}. The kinds are: {listed}.")
    taken = [row for row in kinds if row.weight > 0]
    purchases = sum(row.events for row in taken if row.meaning == "purchase")
    readings: dict[str, float] = {
        "purchases_are_goal": purchases > 0,
        "all_purchases": purchases > _NEARLY_ALL * sum(row.events for row in taken),
    }
    if (
        live
        and "repeats_are_usual" in live.parameters
        and _goal(live.values) == (ranking.goal or purchases > 0)
    ):
        readings["repeats_are_usual"] = live.parameters["repeats_are_usual"]
    return replace(method, facts={**method.facts, **readings})


def _goal(values: Mapping[str, Any]) -> object:
    return values.get("goal") or values["purchases_are_goal"]


def say_kinds(engine: Engine, method: Method) -> None:
    kinds = kind_counts(engine, method)
    if {row.kind for row in kinds} - {"", "rating"}:
        roles = {row.kind or "(no kind)": _role(row.weight, row.is_goal) for row in kinds}
        listed = "".join(f"\n  {kind}: {role}" for kind, role in list(roles.items())[:_MOST_KINDS_NAMED])
        inform(f"The kinds of event are read as follows. --kinds and --goal change that.{listed}")


def _role(weight: float, is_goal: bool) -> str:
    if weight > 0:
        return f"{'a goal' if is_goal else 'interest'}, weight {weight:g}"
    return "counts against the item" if weight else "counts for nothing"


def kind_counts(engine: Engine, method: Method) -> Result:
    if not method.reads_events and not count_rows(engine, "limit 1")["events"]:
        return Result([], [])
    values = method.constants({}) | {"reads_events": True}
    return engine.fetch(Scope(engine.dialect, fits.data_tables(engine), values).select("kind_counts"))


def require_few_enough_items(engine: Engine, method: Method) -> None:
    """The SQL would refuse too, but only after much of the fit."""
    scope = Scope(engine.dialect, fits.data_tables(engine), method.constants({}))
    if not method.by_events:  # It lists no item that is only in `items`.
        scope = scope.narrowed("items", "false")
    most = scope.values["most_items"]
    if sum(count_rows(engine).values()) + engine.count(scope.read("items")) > most:
        [(items,)] = engine.fetch(scope.select("item_count"))
        if items > most:
            raise StateError(
                f"There are {items:,} items, past the limit of {most:,} in one model. Nothing was changed.\n"
                "Leave some out, or fit each part of the catalogue in a --schema of its own."
            )

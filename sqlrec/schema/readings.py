"""What a fit decides from the whole log before it starts: how to read the kinds, and what stays as it was."""

from sqlrec.compiler import Subquery, macro
from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, SettingsError, StateError
from sqlrec.messages import counted, inform, note
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model
from sqlrec.result import Result
from sqlrec.schema import fits, rules
from sqlrec.schema.data import count_rows, logs_in_use

# Where this share of the events are purchases, one that says nothing of itself is taken for one too.
_NEARLY_ALL = 0.9
_MOST_KINDS_NAMED = 30


def with_readings(engine: Engine, fit: Fit, live: Model | None) -> Fit:
    ranking, kinds = fit.method.ranking, kind_counts(engine, fit)
    if absent := sorted({*ranking.kind_weights(), *ranking.goal_kinds()} - {row.kind for row in kinds}):
        listed = ", ".join(sorted({row.kind for row in kinds} - {""})[:_MOST_KINDS_NAMED]) or "none"
        note(f"No event is of the kind {absent[0]!r}. The kinds are: {listed}.")
    taken = [row for row in kinds if row.weight > 0]
    purchases = sum(row.events for row in taken if row.meaning == "purchase")
    readings: dict[str, float] = {
        "purchases_are_goal": purchases > 0,
        "all_purchases": purchases > _NEARLY_ALL * sum(row.events for row in taken),
    }
    if live and live.fit.facts.repeats_are_usual is not None:
        earlier_goal = live.method.ranking.goal or live.fit.facts.purchases_are_goal
        if earlier_goal == (ranking.goal or purchases > 0):
            readings["repeats_are_usual"] = live.fit.facts.repeats_are_usual
    return fit.knowing(readings)


def say_kinds(engine: Engine, fit: Fit) -> None:
    kinds = kind_counts(engine, fit)
    if {row.kind for row in kinds} - {"", "rating"}:
        roles = {row.kind or "(no kind)": _role(row.weight, row.is_goal) for row in kinds}
        listed = "".join(f"\n  {kind}: {role}" for kind, role in list(roles.items())[:_MOST_KINDS_NAMED])
        inform(f"The kinds of event are read as follows. --kinds and --goal change that.{listed}")


def _role(weight: float, is_goal: bool) -> str:
    if weight > 0:
        return f"{'a goal' if is_goal else 'interest'}, weight {weight:g}"
    return "counts against the item" if weight else "counts for nothing"


def kind_counts(engine: Engine, fit: Fit) -> Result:
    if not fit.method.reads_events and "events" not in logs_in_use(engine):
        return Result([], [])
    return engine.fetch(fits.scope_of_data(engine).with_values(**fit.constants).select("kind_counts"))


def check_items(model: Model) -> None:
    """Refuse too many items, or a rule that leaves none. The SQL would too, but much later."""
    engine, most = model.engine, int(macro(model.engine.dialect, "most_items"))
    scope = model.scope()
    named = (scope if model.fit.ranker.of_events else scope.narrowed("items", "false")).select("named_items")
    scope = scope.bind(catalogue=Subquery(named))
    may_be_many = sum(count_rows(engine).values()) + engine.count(scope.read("items")) > most
    if may_be_many and (items := engine.count(scope.read("catalogue"))) > most:
        raise StateError(
            f"There are {items:,} items, past the limit of {most:,} in one model. Nothing was changed.\n"
            "Leave some out, or fit each part of the catalogue in a --schema of its own."
        )
    if model.method.ranking.has_item_rules and not rules.allowed_count(model, scope):
        raise SettingsError(
            f"{rules.none_passes(model.method)}, so every list would be empty. Nothing was changed."
        )


def say_ignored(model: Model) -> None:
    engine, columns = model.engine, ", ".join(model.fit.schema.item_columns)
    found = model.scope().read("items_to_ignore")
    try:
        first = engine.fetch(f"select item_text, count(*) over () as items from {found} order by 1 limit 5")
    except DatabaseError as error:
        raise SettingsError(
            f"--ignore must be a SQL condition on the items' columns ({columns}).\n{error}"
        ) from None
    if not first:
        note("No item meets --ignore, so it leaves nothing out.")
        return
    named = ", ".join([*(row.item_text for row in first), *["and others"] * (first[0].items > len(first))])
    inform(f"--ignore leaves out {counted(first[0].items, 'item')}: {named}.")

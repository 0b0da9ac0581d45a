"""Puts loaded events among the earlier ones: an overlap counts once, and a correction replaces its line."""

from collections import Counter
from collections.abc import Sequence

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine
from sqlrec.errors import InputError
from sqlrec.messages import counted, note
from sqlrec.schema.forgotten import without_forgotten
from sqlrec.schema.public import DATA
from sqlrec.sources.loading import with_stored_ids

_COLUMNS = ", ".join(DATA["events"].columns)
_LOADED_COLUMNS = f"{_COLUMNS}, is_called_off"
# Sorted, so that one user's events lie together on disk.
_ORDER = "order by user_id, occurred_at"
_SAME_MOMENT = "item_id, user_id?, occurred_at?"

# How many rows were `added`, `corrected`, `cancelled` or `forgotten`.
Outcomes = Counter[str]


def join_files(engine: Engine, tables: Sequence[str], times_move: bool) -> Outcomes:
    """Merge the later tables into the first, in order. Called-off lines stay, to meet stored ones."""
    outcomes = Outcomes()
    for table in tables[1:]:
        with engine.scratch_space():
            merged = _merge(engine, tables[0], table, times_move, _LOADED_COLUMNS)
        outcomes["corrected"] += merged["corrected"]
    return outcomes


def store_events(
    engine: Engine, loaded: str, *, id_type: str = "text", discard: bool = False, times_move: bool = False
) -> Outcomes:
    """`loaded` has the columns of `events`, and `is_called_off`."""
    table = engine.qualified("events")
    is_first = discard or not engine.count(table)
    with engine.transaction():
        rows, forgotten = without_forgotten(
            engine, "events", with_stored_ids(engine, "events", loaded, id_type, is_first)
        )
        called_off = engine.count(f"{rows} where is_called_off")
        if is_first:
            engine.replace_rows(table, f"select {_COLUMNS} from {rows} where not is_called_off {_ORDER}")
            outcomes = Outcomes(added=engine.count(rows) - called_off)
        else:
            outcomes = _merge(engine, table, rows, times_move, _COLUMNS)
        engine.prepare_for_reading("events", ["user_id"])
    if called_off:
        note(
            f"Left out {counted(called_off, 'line')} with the status cancelled, refunded, voided or failed. "
            f"Of those, {outcomes['cancelled']:,} had been stored, and no longer count."
        )
    outcomes.update(called_off=called_off - outcomes["cancelled"], forgotten=forgotten)
    return outcomes


def _merge(engine: Engine, table: str, loaded: str, times_move: bool, columns: str) -> Outcomes:
    """A table whose `columns` lack `is_called_off` holds only lines that stand."""
    holds_all = columns == _LOADED_COLUMNS
    earlier = Subquery(f"select {columns}{'' if holds_all else ', false as is_called_off'} from {table}")
    scope = (
        Scope(engine.dialect).bind(earlier_events=earlier, loaded=loaded).with_values(times_move=times_move)
    )
    has_undated = engine.has_rows(loaded, "occurred_at is null")
    is_overlap = has_undated and bool(engine.value(scope.select("undated_overlap")))
    scope = scope.with_values(undated_overlap=is_overlap)
    for name in ("nearby_events", "unequal_events", "event_changes"):
        scope = scope.bind(**{name: engine.prepared(scope.select(name))})
    changes, stays = scope.read("event_changes"), "true" if holds_all else "not is_called_off"
    found = f"select outcome, count(*) from {changes} where outcome <> 'added' or {stays} group by outcome"
    outcomes = Outcomes(dict(list(engine.fetch(found))))
    if outcomes["added"] and not holds_all:
        _require_no_rereading(engine, scope, table, loaded)
    if alike := engine.fetch(scope.select("resembling_events"))[0].events:
        note(
            f"{counted(alike, 'new event')} had the user, item and time of a stored one, but other columns, "
            "so both count. If they are the same events, load all the files with --replace and --event-id."
        )
    arriving = f"select {columns} from {changes} where outcome <> 'replaced' and {stays}"
    if outcomes["replaced"]:
        replaced = engine.prepared(f"select {columns} from {changes} where outcome = 'replaced'")
        beside = engine.rows_matching(table, (replaced, _SAME_MOMENT), columns)
        rows = engine.scratch(f"{beside} except all select * from {replaced} union all {arriving}")
        engine.replace_rows(table, f"select * from {rows} {_ORDER}", (replaced, _SAME_MOMENT))
    elif outcomes["added"]:
        engine.append_rows(table, f"{arriving} {_ORDER}")
    return outcomes


def _require_no_rereading(engine: Engine, scope: Scope, table: str, loaded: str) -> None:
    """An export that was first read without its users or times cannot be matched row by row."""
    stored, brought = (engine.record(scope.select("log_shape", logged=each)) for each in (table, loaded))
    gained = [
        name for name in ("users", "times", "clocks") if brought[f"has_{name}"] and not stored[f"has_{name}"]
    ]
    for (events,) in engine.fetch(scope.with_values(**stored).select("reread_events")) if gained else ():
        raise InputError(
            f"{counted(int(events), 'event')} of this load are stored already, without their "
            f"{gained[0].replace('clocks', 'times of day')}, and would count twice. Nothing was loaded.\n"
            "Load all your exports in one command, with --replace."
        )

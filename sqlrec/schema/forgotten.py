"""Keeps what forgotten users did out of the schema. Only a hash of each one's id is stored."""

from sqlrec.compiler import Scope, Source, Subquery
from sqlrec.engines import Engine
from sqlrec.engines.dialects import Dialect
from sqlrec.messages import counted, note
from sqlrec.schema.origin import FORGOTTEN, read_origin

_TIMES = {"ratings": "logged.rated_at", "events": "logged.occurred_at", "users": "null"}


def anybody_is_forgotten(engine: Engine) -> bool:
    return bool(engine.count(engine.qualified(FORGOTTEN)))


def remembered(dialect: Dialect, log: str, rows: Source, forgotten: Source) -> str:
    """A query for the rows that may be kept. `log` is `ratings`, `events` or `users`."""
    scope = Scope(dialect).with_values(logged_at=lambda _: _TIMES[log])
    return scope.select("remembered", logged=rows, forgotten=forgotten)


def remembered_select(engine: Engine, name: str, select: str, *, in_view: bool = False) -> str:
    """The query of a linked relation. It hashes no ids until somebody is forgotten."""
    if name not in _TIMES or not anybody_is_forgotten(engine):
        return select
    forgotten = engine.inside_views(FORGOTTEN, changes=True) if in_view else engine.qualified(FORGOTTEN)
    return remembered(engine.dialect, name, Subquery(select), forgotten)


def without_forgotten(engine: Engine, log: str, table: str) -> tuple[str, int]:
    """A table of the rows that may be kept, and how many others there are."""
    if not anybody_is_forgotten(engine):
        return table, 0
    kept = engine.prepared(remembered(engine.dialect, log, table, engine.qualified(FORGOTTEN)))
    return kept, engine.count(table) - engine.count(kept)


def note_left_out(rows: int) -> None:
    if rows:
        note(f"Left out {counted(rows, 'row')} from before a user was forgotten.")


def purge(engine: Engine) -> None:
    """Delete the forgotten rows that a plain INSERT has brought back."""
    origin = read_origin(engine)
    for log in origin.of_users() if anybody_is_forgotten(engine) else ():
        if origin.links(log):
            continue
        table = engine.qualified(log)
        kept, others = without_forgotten(engine, log, table)
        if others:
            users = engine.prepared(f"select user_id from {table} except all select user_id from {kept}")
            engine.replace_rows(table, engine.rows_matching(kept, (users, "user_id")), (users, "user_id"))
            note_left_out(others)
        engine.discard(kept)

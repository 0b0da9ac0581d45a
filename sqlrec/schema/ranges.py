"""Reads the shape of the tables that `--only` names."""

from collections.abc import Sequence

from sqlrec.engines import Engine, types
from sqlrec.errors import DatabaseError, InputError
from sqlrec.facts import Range
from sqlrec.messages import note
from sqlrec.schema.names import existing_table, parts_of
from sqlrec.schema.origin import read_origin


def range_in(engine: Engine, name: str) -> Range:
    parts, columns = existing_table(engine, name)
    spelled, of_users = {column.lower(): column for column in columns}, _columns_of_users(engine)
    if "item_id" not in spelled:
        raise InputError(f"--only needs a column item_id, and {name} has only: {', '.join(columns)}.")
    keys = {spelled[each]: of_users[each] for each in spelled if each in of_users and each != "item_id"}
    floats = [column for column, kind in columns.items() if types.is_float(kind)]
    whole = engine.without_own_catalog(parts)
    return Range(lambda sql: sql.quote(*whole), spelled["item_id"], keys, floats)


def stored_range(engine: Engine, name: str) -> Range:
    """A table that has gone is an error only when it is read, so that the model can still be replaced."""
    try:
        return range_in(engine, name)
    except (InputError, DatabaseError):
        return Range(lambda sql: sql.quote(*parts_of(name)), "item_id", {})


def note_unread_columns(engine: Engine, names: Sequence[str]) -> None:
    """A `store_id` beside the users' `store` would open every store's range to everybody."""
    for name in names:
        table = range_in(engine, name)
        unread = [each for each in existing_table(engine, name)[1] if each not in (table.item, *table.keys)]
        if unread:
            note(
                f"--only {name} is matched on {' and '.join([table.item, *table.keys])}. "
                f"It does not read {', '.join(unread)}, since users has no such column."
            )


def _columns_of_users(engine: Engine) -> dict[str, str]:
    """By their names in lower case."""
    is_ours = "users" in read_origin(engine).data()
    return {
        name.lower(): name for name in (engine.columns(engine.qualified("users")) if is_ours else ["user_id"])
    }

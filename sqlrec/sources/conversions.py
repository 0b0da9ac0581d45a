"""Reads the columns of a user's own table as ids, ratings and times."""

import re

from sqlrec.compiler import Scope, Subquery, macro
from sqlrec.engines import Engine, types
from sqlrec.errors import InputError
from sqlrec.schema.ids import converted_id, id_types, type_for_users
from sqlrec.schema.origin import Origin

# The least and the most that 20240131 can be, and the same with hours, minutes and seconds.
_PACKED_TIMES = {
    digits: (19000101 * 10 ** (digits - 8), 21010000 * 10 ** (digits - 8)) for digits in (8, 10, 12, 14)
}


def linked_select(
    engine: Engine, origin: Origin, name: str, copy: str | None = None, user_type: str | None = None
) -> str:
    """The query that stands for one of the data's relations. It may read a `copy` of the table.

    `user_type` is that of the ids in a log which is not linked yet.
    """
    quote, spelled = engine.dialect.quote, engine.dialect.type
    table, named = copy or quote(*origin.tables[name]), origin.columns[name]
    column = {role: quote(each) for role, each in named.items()}
    kinds = engine.columns(table)
    kind = {role: kinds.get(each, "") for role, each in named.items()}
    others = [each for role, each in column.items() if role.startswith("+")]
    if name == "users":
        user = as_id(engine, table, named["user"], kind["user"])
        wanted = type_for_users(engine, user_type or id_types(engine)["user"])
        if kind["user"] != wanted and not (types.is_text(kind["user"]) and types.is_text(wanted)):
            user = converted_id(engine, user, wanted)
        return f"select {', '.join([f'{user} as user_id', *others])} from {table} where {user} is not null"
    item = as_id(engine, table, named["item"], kind["item"])
    if name == "items":
        title = _plain_text(engine, column.get("title", "null"))
        return f"select {', '.join([f'{item} as item_id', f'{title} as title', *others])} from {table}"

    def number(role: str, otherwise: object) -> str:
        value = column.get(role, otherwise)
        if role in ("amount", "price") and not types.is_number(kind.get(role, "double")):
            value = f"cast({value} as numeric)" if kind[role] == "money" else f"nullif({text(role)}, '')"
        cast = f"cast({value} as {spelled('double')})"
        return _strictly(engine, cast, column[role], kind[role]) if role in named else cast

    def text(role: str) -> str:
        return _plain_text(engine, as_id(engine, table, named[role], kind[role]) if role in named else "null")

    time = f"cast(null as {spelled('timestamp')})"
    if "time" in named:
        time = _strictly(
            engine, _as_time(engine, table, column["time"], kind["time"]), column["time"], kind["time"]
        )
    user = as_id(engine, table, named["user"], kind["user"]) if "user" in named else text("user")
    if name == "ratings":
        rest = f"{number('rating', 1)} as rating, {time} as rated_at"
        return f"select {user} as user_id, {item} as item_id, {rest} from {table}"
    # Wrapping the column hides its index, so only where it has blanks.
    if types.is_text(kind.get("user", "")) and engine.has_rows(table, f"{user} = ''"):
        user = f"nullif({user}, '')"
    texts = {"kind": "kind", "basket": "basket_id", "event_id": "event_id"}
    texts |= {role: role for role in ("status", "payment_status", "cancelled_at")}
    rest = ", ".join(f"nullif({text(role)}, '') as {column}" for role, column in texts.items())
    numbers = ", ".join(f"{number(role, 'null')} as {role}" for role in ("quantity", "amount", "price"))
    rest = f"{time} as occurred_at, {numbers}, {rest}"
    linked = f"select {user} as user_id, {item} as item_id, {rest} from {table}"
    scope = Scope(engine.dialect).with_values(has_event_ids="event_id" in named)
    return scope.select("linked_events", linked=Subquery(linked))


def _plain_text(engine: Engine, value: str) -> str:
    return engine.dialect.as_text(value) + engine.dialect.plain_collation


def as_id(engine: Engine, table: str, name: str, kind: str) -> str:
    """Tables made from data frames hold the id 196 as 196.0, which is read as the integer."""
    column = engine.dialect.quote(name)
    if types.compares_loosely(kind):
        return _plain_text(engine, column)
    if not _has_decimal_places(engine, table, column, kind):
        return column
    for (example,) in engine.fetch(f"select {column} from {table} where {column} <> floor({column}) limit 1"):
        raise InputError(
            f"The column {name!r} holds {example}, but ids are whole numbers or text. "
            "Name another column, or use a view that casts this one to text."
        )
    return f"case when abs({column}) < 1e18 and {column} = floor({column}) then cast({column} as bigint) end"


def _has_decimal_places(engine: Engine, table: str, column: str, kind: str) -> bool:
    if not types.is_decimal(kind):
        return types.is_float(kind)
    return engine.has_rows(table, f"{engine.dialect.as_text(column)} like '%.%'")


def _strictly(engine: Engine, converted: str, column: str, kind: str) -> str:
    """Outside its ANSI mode, Spark makes NULL of what it cannot convert."""
    if engine.dialect.casts_are_strict or (types.is_number(kind) and "timestamp" not in converted):
        return converted
    text = f"cast({column} as string)"
    complaint = macro(engine.dialect, "failure", f"concat('cannot convert ', {text})")
    return f"coalesce({converted}, case when {text} <> '' then {complaint} end)"


def _as_time(engine: Engine, table: str, column: str, kind: str) -> str:
    dialect = engine.dialect
    if types.is_number(kind):
        return _number_as_time(engine, table, column)
    timestamp = dialect.type("timestamp")
    if types.is_text(kind):
        text = f"({_plain_text(engine, column)})"
        zoned = macro(dialect, "zoned_to_utc", f"replace(replace({text}, ' +', '+'), ' -', '-')")
        has_offset = f"{text} like '%:%+%' or {text} like '%:%-%'"
        return f"case when {has_offset} then {zoned} when {text} <> '' then cast({text} as {timestamp}) end"
    is_zoned = re.fullmatch(dialect.zoned_type, kind)
    return macro(dialect, "zoned_to_utc", column) if is_zoned else f"cast({column} as {timestamp})"


def _number_as_time(engine: Engine, table: str, column: str) -> str:
    """Days written as 20240131, perhaps with their clock, or else the epoch in seconds or any finer unit."""
    spelled = engine.dialect.type
    least, most = engine.fetch(f"select min({column}), max({column}) from {table}")[0]
    if least is not None and any(low <= least and most < high for low, high in _PACKED_TIMES.values()):
        digits = f"rpad(cast(cast({column} as bigint) as {spelled('string')}), 14, '0')"
        pairs = (f"'{mark}' || substr({digits}, {5 + 2 * place}, 2)" for place, mark in enumerate("-- ::"))
        return f"cast(substr({digits}, 1, 4) || {' || '.join(pairs)} as {spelled('timestamp')})"
    number = f"cast({column} as {spelled('double')})"
    units = (f"when abs({number}) < 1e{11 + zeros} then {number} / 1e{zeros}" for zeros in (0, 3, 6, 9))
    return macro(engine.dialect, "epoch_to_utc", f"case {' '.join(units)} end")

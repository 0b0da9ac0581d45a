"""Reads the columns of a user's own table as ids, ratings and times."""

import re

from sqlrec.engines import Engine
from sqlrec.errors import InputError
from sqlrec.storage.source import TEXT_TYPE, RatingsSource

_NUMBER_TYPE = re.compile(r"u?(tiny|small|big|huge)?int(eger)?$|double|real|float|numeric|decimal")


def linked_select(engine: Engine, source: RatingsSource, name: str) -> str:
    """The query that stands for `ratings` or `items`."""
    assert source.tables and source.columns
    quote, translate = engine.dialect.quote, engine.dialect.translate
    table, named = quote(*source.tables[name]), source.columns[name]
    column = {role: quote(each) for role, each in named.items()}
    types = engine.columns(table)
    kind = {role: types.get(each, "") for role, each in named.items()}
    item = as_id(engine, table, named["item"], kind["item"])
    if name == "items":
        others = [each for role, each in column.items() if role.startswith("+")]
        title = f"cast({column.get('title', 'null')} as {translate('string')}) as title"
        return f"select {', '.join([f'{item} as item_id', title, *others])} from {table}"

    rating = f"cast({column.get('rating', 1)} as {translate('double')})"
    time = translate("cast(null as timestamp)")
    if "time" in named:
        time = _as_time(engine, table, column["time"], kind["time"])
    user = as_id(engine, table, named["user"], kind["user"])
    return f"select {user} as user_id, {item} as item_id, {rating} as rating, {time} as rated_at from {table}"


def as_id(engine: Engine, table: str, name: str, kind: str) -> str:
    """Tables made from data frames hold the id 196 as 196.0, which is read as the integer."""
    column = engine.dialect.quote(name)
    if not _has_decimal_places(engine, table, column, kind):
        return column
    for (example,) in engine.fetch(f"select {column} from {table} where {column} <> floor({column}) limit 1"):
        raise InputError(
            f"The column {name!r} holds {example}, but ids are whole numbers or text. "
            "Name another column, or use a view that casts this one to text."
        )
    return f"case when abs({column}) < 1e18 and {column} = floor({column}) then cast({column} as bigint) end"


def _has_decimal_places(engine: Engine, table: str, column: str, kind: str) -> bool:
    if not kind.startswith(("numeric", "decimal")):
        return kind.startswith(("double", "real", "float"))
    text = f"cast({column} as {engine.dialect.translate('string')})"
    return bool(engine.fetch(f"select 1 from {table} where {text} like '%.%' limit 1"))


def _as_time(engine: Engine, table: str, column: str, kind: str) -> str:
    dialect = engine.dialect
    if _NUMBER_TYPE.match(kind):
        return _number_as_time(engine, table, column)
    plain, zoned = f"cast({column} as {dialect.translate('timestamp')})", dialect.zoned_to_utc.format(column)
    if TEXT_TYPE.match(kind):
        has_offset = f"{column} like '%:%+%' or {column} like '%:%-%'"
        return f"case when {has_offset} then {zoned} when {column} <> '' then {plain} end"
    return zoned if re.fullmatch(dialect.zoned_type, kind) else plain


def _number_as_time(engine: Engine, table: str, column: str) -> str:
    """Days written as 20240131, or else the epoch in seconds or any finer unit."""
    translate = engine.dialect.translate
    least, most = engine.fetch(f"select min({column}), max({column}) from {table}")[0]
    if least is not None and 19000101 <= least <= most <= 21001231:
        digits = f"cast(cast({column} as bigint) as {translate('string')})"
        day = f"substr({digits}, 1, 4) || '-' || substr({digits}, 5, 2) || '-' || substr({digits}, 7, 2)"
        return f"cast({day} as {translate('timestamp')})"
    number = f"cast({column} as {translate('double')})"
    units = (f"when abs({number}) < 1e{11 + zeros} then {number} / 1e{zeros}" for zeros in (0, 3, 6, 9))
    return engine.dialect.epoch_to_utc.format(f"case {' '.join(units)} end")

"""Puts loaded items or users into their table as one change."""

from sqlrec.engines import Engine, types
from sqlrec.schema import fits
from sqlrec.schema.public import DESCRIBED


def column_kinds(engine: Engine, name: str) -> dict[str, str]:
    """The stored columns, by their names in lower case, as the types that a file's columns get."""
    columns = engine.columns(engine.qualified(name))
    return {column.lower(): _file_kind(kind) for column, kind in columns.items()}


def _file_kind(kind: str) -> str:
    if types.is_number(kind):
        return "bigint" if types.is_integer(kind) else "double"
    return "boolean" if kind == "boolean" else "varchar"


def store_described(engine: Engine, relation: str, loaded: str, discard: bool = False) -> int:
    """Listed ids take the file's values, and keep what they had in the columns that it lacks.

    With `discard`, the others go. Returns how many they were.
    """
    table, quote, text = engine.qualified(relation), engine.dialect.quote, engine.dialect.type("string")
    id_column = f"{DESCRIBED[relation]}_id"
    brought = {name.lower(): (name, kind) for name, kind in engine.columns(loaded).items()}
    stored = engine.columns(table)
    widened = {
        name: (kind, _widened(engine, quote(name), stored[name], kind))
        for name in stored.keys() - {id_column}
        if (kind := brought.get(name.lower(), (None, ""))[1]) and _file_kind(kind) != _file_kind(stored[name])
    }
    added = dict(brought[key] for key in brought if key not in map(str.lower, stored))
    values = (
        # Through text, so that a value which does not fit its column is an error and is never rounded.
        f"cast(cast(loaded.{quote(brought[name.lower()][0])} as {text}) as {kind}) as {quote(name)}"
        if name.lower() in brought
        else f"earlier.{quote(name)}"
        for name, kind in (stored | {name: kind for name, (kind, _) in widened.items()} | added).items()
    )
    matched = f"earlier.{id_column} = cast(loaded.{id_column} as {stored[id_column]})"
    merged = engine.scratch(
        f"select {', '.join(values)} from {loaded} as loaded left join {table} as earlier on {matched}"
    )
    if relation == "items":
        fits.require_rules_fit(engine, merged)
    others = engine.rows_after_replacing(table, None, (merged, id_column))
    removed = engine.count(f"({others}) as others") if discard else 0
    with engine.transaction():
        if widened:
            engine.retype_columns(table, widened)
        for name, kind in added.items():
            engine.execute(f"alter table {table} add column {quote(name)} {kind}")
        engine.replace_rows(table, f"select * from {merged}", None if discard else (merged, id_column))
    engine.prepare_for_reading(relation, [id_column])
    return removed


def _widened(engine: Engine, column: str, kind: str, wider: str) -> str:
    if types.is_float(kind):  # The engines spell a whole double as 10, or as 10.0.
        whole = f"cast(cast({column} as bigint) as {wider})"
        return f"case when {column} = floor({column}) then {whole} else cast({column} as {wider}) end"
    return f"cast({column} as {wider})"

"""Puts ratings and items that have been read and checked into the schema, as one change."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sqlrec.engines import Engine
from sqlrec.errors import StateError
from sqlrec.methods.profiles import Scale
from sqlrec.pipeline.scope import Scope
from sqlrec.storage.source import (
    RatingsSource,
    drop_data,
    id_types,
    read_source,
    redefining,
    retype_items,
    write_source,
)

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation


def stored_id_type(engine: Engine) -> str:
    return "integer" if id_types(engine)[0] == "bigint" else "text"


def require_loadable(engine: Engine, source: RatingsSource, name: str) -> None:
    if source.links(name):
        raise StateError(
            f"{engine.schema}.{name} is linked to {source.label(name)}, and sqlrec never writes there. "
            "Add the rows to that table, or load them into another --schema."
        )


def store_ratings(
    engine: Engine, rows: "DuckDBPyRelation", id_type: str, scale: Scale | None, discard: bool
) -> int:
    """Returns how many stored pairs took a new rating."""
    table, source = engine.qualified("ratings"), read_source(engine)
    retyping = id_type != stored_id_type(engine)
    if retyping and not discard and engine.count(table):
        raise StateError(
            f"The stored ids are of type {stored_id_type(engine)}. "
            "To change that, load all the ratings with --replace."
        )
    loaded = engine.upload(rows)
    scope = Scope.common(engine.dialect).bind(loaded=loaded, ratings=table)
    replaced = 0 if discard or retyping else engine.fetch(scope.select("replaced_pairs"))[0].pairs
    with redefining(engine) if retyping else engine.transaction():
        if retyping:
            _recreate_ratings(engine, id_type)
        engine.replace_rows(
            table, scope.select("loaded_ratings"), None if discard else (loaded, "user_id, item_id")
        )
        engine.prepare_for_reading("ratings", ["user_id"])
        if scale != source.scale:
            write_source(engine, replace(source, scale=scale))
    return int(replaced)


def _recreate_ratings(engine: Engine, id_type: str) -> None:
    kind = "bigint" if id_type == "integer" else "string"
    columns = f"user_id {kind}, item_id {kind}, rating double, rated_at timestamp default utc_now()"
    drop_data(engine, "ratings")
    table, dialect = engine.qualified("ratings"), engine.dialect
    engine.execute(f"create table {table} ({dialect.translate(columns)}){dialect.table_format}")
    retype_items(engine)


def store_items(engine: Engine, rows: "DuckDBPyRelation") -> None:
    """Listed items take the file's values, and keep what they had in the columns that it lacks."""
    table, quote, text = engine.qualified("items"), engine.dialect.quote, engine.dialect.translate("string")
    loaded = engine.upload(rows)
    brought = {name.lower(): (name, kind) for name, kind in engine.columns(loaded).items()}
    with engine.transaction():
        known = {name.lower() for name in engine.columns(table)}
        for key, (name, kind) in brought.items():
            if key not in known:
                engine.execute(f"alter table {table} add column {quote(name)} {kind}")
        stored = engine.columns(table)
        values = (
            # Through text, so that a value which does not fit its column is an error and is never rounded.
            f"cast(cast(loaded.{quote(brought[name.lower()][0])} as {text}) as {kind}) as {quote(name)}"
            if name.lower() in brought
            else f"earlier.{quote(name)}"
            for name, kind in stored.items()
        )
        matched = f"earlier.item_id = cast(loaded.item_id as {stored['item_id']})"
        merged = engine.scratch(
            f"select {', '.join(values)} from {loaded} as loaded left join {table} as earlier on {matched}"
        )
        engine.replace_rows(table, f"select * from {merged}", (merged, "item_id"))
        engine.prepare_for_reading("items")

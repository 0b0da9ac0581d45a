"""`link`: the user's own tables as the ratings and the items, live or as a snapshot. They are only read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, InputError, SettingsError, StateError
from sqlrec.ingest.columns import ITEMS, RATINGS, Roles, say_columns
from sqlrec.messages import counted
from sqlrec.methods.profiles import Scale
from sqlrec.storage.conversions import linked_select
from sqlrec.storage.names import existing_table
from sqlrec.storage.public import DATA
from sqlrec.storage.source import (
    RatingsSource,
    drop_data,
    read_source,
    redefining,
    retype_items,
    write_source,
)

Shape = list[tuple[str, str]]


def readable_shapes(engine: Engine) -> dict[str, Shape]:
    """The columns of `ratings` and `items`, unless their source is gone. Call it outside a transaction."""
    shapes = {}
    for name in ("ratings", "items"):
        with suppress(DatabaseError):
            shapes[name] = list(engine.columns(engine.qualified(name)).items())
    return shapes


def link(
    engine: Engine,
    names: Mapping[str, str],
    given: Mapping[str, str | None],
    roles: Roles = RATINGS,
    *,
    scale: Scale | None,
    snapshot: bool,
    attach: Path | None,
    discard_loaded: bool,
    shapes_before: Mapping[str, Shape],
) -> None:
    """`names` holds the user's table for `ratings`, and perhaps for `items`."""
    if attach and engine.dialect.name != "duckdb":
        raise SettingsError("--attach names a DuckDB file, so it works only in a DuckDB database.")
    before = read_source(engine)
    for name in names:
        loaded = 0 if before.links(name) else engine.count(engine.qualified(name))
        if loaded and not discard_loaded:
            raise StateError(
                f"{engine.schema}.{name} holds {counted(loaded, 'loaded row')}. "
                "Pass --replace to discard them, or link in another --schema."
            )

    files = {attach.name.split(".")[0]: str(attach.resolve())} if attach else {}
    with _attached(engine, files):
        source = _described(engine, names, given, roles)
        source = replace(source, kind="snapshot" if snapshot else "linked", scale=scale)
        if source.files is not None and not snapshot:
            raise InputError(
                "That table is in another DuckDB database, which other clients of this one would not find. "
                "Pass --snapshot to copy it at each fit."
            )
        selects = linked_selects(engine, source)
        _require_convertible(engine, names["ratings"], selects["ratings"])
        shapes = {name: engine.columns(engine.scratch(f"{sql} limit 1")) for name, sql in selects.items()}
        unchanged = (before.kind, (before.tables or {}).keys()) == (source.kind, names.keys()) and all(
            list(shape.items()) == shapes_before.get(name) for name, shape in shapes.items()
        )
        with engine.transaction() if unchanged else redefining(engine):
            for name, select in selects.items():
                if not unchanged:
                    drop_data(engine, name)
                _define(engine, name, select, snapshot, exists=unchanged)
            if "items" not in names and not unchanged:
                _keep_own_items(engine, before)
            write_source(engine, source)


def take_snapshot(engine: Engine, source: RatingsSource) -> None:
    if source.kind == "snapshot":
        with _attached(engine, source.files or {}):
            selects = linked_selects(engine, source)
            with engine.transaction():
                for name, select in selects.items():
                    engine.replace_rows(engine.qualified(name), select)


def linked_selects(engine: Engine, source: RatingsSource) -> dict[str, str]:
    return {name: linked_select(engine, source, name) for name in source.tables or {}}


def _described(
    engine: Engine, names: Mapping[str, str], given: Mapping[str, str | None], roles: Roles
) -> RatingsSource:
    columns: dict[str, dict[str, str]] = {}
    tables, files = {}, None
    databases = engine.other_databases()
    for name, typed in names.items():
        parts, types = existing_table(engine, typed)
        if len(parts) > 1 and parts[0] in databases:
            path = databases[parts[0]]
            files = {**(files or {}), **({parts[0]: path} if path else {})}
        else:
            parts = engine.without_own_catalog(parts)
            if [part.lower() for part in parts] in ([engine.schema.lower(), own] for own in DATA):
                raise InputError(f"{typed} is this schema's own. Link to it from another --schema.")
        header = list(types)
        if name == "items":
            shared_id = columns["ratings"]["item"]
            found = ITEMS.in_header(
                header,
                {"item": shared_id if shared_id in header else None, "title": given.get("title")},
                typed,
            )
        else:
            found = roles.in_header(header, {role: given[role] for role in given.keys() - {"title"}}, typed)
        say_columns(typed, header, found)
        tables[name], columns[name] = parts, {role: header[place] for role, place in found.items()}
        if name == "items":
            taken = {"item_id", "title"}
            columns[name] |= {
                f"+{each}": each
                for each in header
                if each not in columns[name].values() and each.lower() not in taken
            }
    return RatingsSource(tables=tables, columns=columns, files=files)


def _require_convertible(engine: Engine, table: str, select: str) -> None:
    """Read every row, so that a value which will not convert stops us before anything is dropped."""
    try:
        engine.fetch(f"select max(rating), max(rated_at) from ({select}) as linked")
    except DatabaseError as error:
        raise InputError(
            f"A rating or a time in {table} cannot be read. Nothing was changed.\n{error}\n"
            "Correct it, or link a view that converts it."
        ) from None


def _define(engine: Engine, name: str, select: str, snapshot: bool, exists: bool) -> None:
    relation = engine.qualified(name)
    if not snapshot:
        comments = DATA[name].column_comments() if name == "ratings" else {}
        engine.create_view(relation, select, DATA[name].comment, comments)
    elif exists:
        engine.replace_rows(relation, select)
    else:
        engine.create_table(relation, select)
        engine.prepare_for_reading(name, ["user_id"] if name == "ratings" else [])


def _keep_own_items(engine: Engine, before: RatingsSource) -> None:
    if before.links("items"):
        drop_data(engine, "items")
        empty = "select cast(null as string) as item_id, cast(null as string) as title where false"
        engine.create_table(engine.qualified("items"), engine.dialect.translate(empty))
    retype_items(engine)


@contextmanager
def _attached(engine: Engine, files: Mapping[str, str]) -> Iterator[None]:
    """Attach, read-only and for the while, the DuckDB files that the caller has not."""
    missing = {name: path for name, path in files.items() if name not in engine.other_databases()}
    for name, path in missing.items():
        engine.execute(f"attach {engine.dialect.literal(path)} as {engine.dialect.quote(name)} (read_only)")
    try:
        yield
    finally:
        for name in missing:
            engine.execute(f"detach {engine.dialect.quote(name)}")

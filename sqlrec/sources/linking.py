"""`link`: the user's own tables as the ratings, events, items and users, live or as a snapshot.

They are only read.
"""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from sqlrec.compiler import Subquery
from sqlrec.engines import Engine, types
from sqlrec.errors import DatabaseError, InputError, SettingsError, StateError
from sqlrec.facts import SIDES
from sqlrec.ingest.roles import Given, Roles
from sqlrec.messages import counted, inform
from sqlrec.schema import fits
from sqlrec.schema.data import match_ids, redefining, remake, retype_described, source_is_gone
from sqlrec.schema.forgotten import remembered_select
from sqlrec.schema.ids import id_types, type_for_users
from sqlrec.schema.origin import SUPERSEDED, Origin, copy_name, read_origin, write_origin
from sqlrec.schema.public import DATA, DESCRIBED, name_taken
from sqlrec.settings import Scale
from sqlrec.sources.conversions import linked_select
from sqlrec.sources.linked_tables import located_tables

Shape = list[tuple[str, str]]


@dataclass(frozen=True)
class Link:
    """A link that has been checked, so that making it holds its locks for only a moment."""

    origin: Origin
    selects: Mapping[str, str]
    shapes: Mapping[str, Shape]
    shapes_before: Mapping[str, Shape]


@dataclass(frozen=True)
class LinkRequest:
    given: Given
    roles: Roles
    snapshot: bool
    attach: str | os.PathLike[str] | None
    url: str | None
    scale: Scale | None = None


def checked_link(engine: Engine, names: Mapping[str, str], request: LinkRequest) -> Link:
    """`names` holds the user's table for `ratings` or `events`, and perhaps for `items` and `users`."""
    attach, url = Path(request.attach) if request.attach else None, request.url
    if url:
        from sqlrec.remote.secrets import stored_form

        url = stored_form(url)
    if attach and url:
        raise SettingsError("--attach and --from both say where the table is. Give one.")
    snapshot = request.snapshot or bool(url)
    if attach and engine.dialect.name != "duckdb":
        raise SettingsError("--attach names a DuckDB file, so it works only in a DuckDB database.")
    with _attached(engine, {attach.name.split(".")[0]: str(attach.resolve())} if attach else {}):
        named = located_tables(engine, names, request.given, request.roles, url)
        if named.files is not None and not snapshot:
            raise InputError(
                "That table is in another DuckDB database, which other clients of this one would not find. "
                "Pass --snapshot to copy it at each fit."
            )
        before = read_origin(engine)
        for name in names.keys() - before.data():
            raise name_taken(engine, name)
        # The other log's link stays, and with it those of the items and users.
        others = {"ratings", "events"} & before.tables.keys() - names.keys()
        kept = [name for name in before.tables if name not in names and others]
        origin = replace(
            before,
            tables={name: before.tables[name] for name in kept} | named.tables,
            columns={name: before.columns[name] for name in kept} | named.columns,
            files=(before.files or {} if kept else {}) | (named.files or {}) or None,
            snapshots=[*filter(before.is_snapshot, kept), *(names if snapshot else ())],
            sample=None,
            scale=request.scale if "ratings" in names else before.scale,
            urls={name: before.urls[name] for name in kept if name in before.urls} | named.urls,
            remote_id_types=named.remote_id_types or (before.remote_id_types if kept else {}),
        )
        link = _checked(engine, origin, names)
        if "items" in names and before.links("items"):
            fits.require_rules_fit(engine, Subquery(link.selects["items"]))
        return link


def _checked(engine: Engine, origin: Origin, names: Iterable[str]) -> Link:
    selects, shapes, before = {}, dict[str, Shape](), {}
    for name in names:
        copy = _copy_of(engine, origin, name) if name in origin.urls else None
        user_type = next((dict(shapes[log])["user_id"] for log in shapes if log not in DESCRIBED), None)
        selects[name] = linked_select(engine, origin, name, copy, user_type)
        if name not in DESCRIBED:
            _require_convertible(engine, origin.label(name), selects[name], name)
        copy = engine.scratch(
            f"select * from ({selects[name]}) as linked{'' if origin.is_snapshot(name) else ' limit 1'}"
        )
        shapes[name] = list(engine.columns(copy).items())
        if origin.is_snapshot(name):
            selects[name] = f"select * from {copy}"
        with suppress(DatabaseError):  # Its source may be gone.
            before[name] = list(engine.columns(engine.qualified(name)).items())
    return Link(origin, selects, shapes, before)


def _copy_of(engine: Engine, origin: Origin, name: str) -> str:
    from sqlrec.remote.reading import copied

    copy = copied(
        engine, origin.urls[name], origin.tables[name], list(dict.fromkeys(origin.columns[name].values()))
    )
    if not engine.count(copy):
        raise InputError(f"{origin.label(name)} has no rows. Nothing was changed.")
    return copy


def require_nothing_loaded(engine: Engine, link: Link) -> None:
    before = read_origin(engine)
    for name in link.selects:
        if loaded := 0 if before.links(name) else engine.count(engine.qualified(name)):
            raise StateError(
                f"{engine.schema}.{name} holds {counted(loaded, 'loaded row')}. "
                "Pass --replace to discard them, or link in another --schema."
            )


def make_link(engine: Engine, link: Link) -> None:
    before, present = read_origin(engine), engine.relations()
    copied = list(filter(link.origin.is_snapshot, link.selects))
    # Whatever keeps its kind and columns is changed in place; the rest is made anew.
    anew = [
        name
        for name, shape in link.shapes.items()
        if not (
            before.links(name)
            and present.get(name) == "view"
            and (copy_name(name) in present) == (name in copied)
            and link.shapes_before.get(name) == shape
        )
    ]
    unlinked = [name for name in DESCRIBED if before.links(name) and not link.origin.links(name)]
    log = next((name for name in link.selects if name not in DESCRIBED), None)
    ids = {side: dict(link.shapes[log])[f"{side}_id"] for side in SIDES} if log else id_types(engine)
    with engine.transaction():
        # Rows are copied first, so that no reader waits for that.
        for name in copied:
            rows = remembered_select(engine, name, link.selects[name])
            if name in anew:
                engine.drop("table", engine.qualified(f"sqlrec_new_{name}"))
                engine.create_table(engine.qualified(f"sqlrec_new_{name}"), rows)
            else:
                engine.replace_rows(engine.qualified(copy_name(name)), rows)
        if "ratings" in anew and engine.count(engine.qualified(SUPERSEDED)):
            engine.replace_rows(engine.qualified(SUPERSEDED), None)
        with redefining(engine, ids) if anew or unlinked else nullcontext():
            write_origin(engine, link.origin)
            for name, select in link.selects.items():
                with remake(engine, name) if name in anew else nullcontext():
                    if name not in copied:
                        _create_view(engine, name, remembered_select(engine, name, select, in_view=True))
                    elif name in anew:
                        engine.rename_table(
                            engine.qualified(f"sqlrec_new_{name}"), [engine.schema, copy_name(name)]
                        )
                        renew_view(engine, link.origin, name)
            if log:
                match_ids(engine, log)
            for name in unlinked:
                kinds = dict.fromkeys(DATA[name].columns, engine.dialect.type("string"))
                kinds |= {"user_id": type_for_users(engine, ids["user"])} if name == "users" else {}
                empty = ", ".join(f"cast(null as {kind}) as {column}" for column, kind in kinds.items())
                with remake(engine, name):
                    engine.create_table(engine.qualified(name), f"select {empty} where false")
            if anew or unlinked:
                retype_described(engine)


def _create_view(engine: Engine, name: str, select: str) -> None:
    """PostgreSQL would pass a write to a view of one table on to that table. A subquery stops it."""
    comments = DATA[name].column_comments() if name not in DESCRIBED else {}
    read_only = f"select * from (\n{select}\n) as linked"
    engine.create_view(engine.qualified(name), read_only, DATA[name].comment, comments)


def renew_view(engine: Engine, origin: Origin, name: str) -> None:
    """Write a linked relation's view again, in place."""
    if origin.is_snapshot(name):
        select = f"select * from {engine.inside_views(copy_name(name), changes=True)}"
    else:
        select = remembered_select(engine, name, linked_select(engine, origin, name), in_view=True)
    _create_view(engine, name, select)


def follow_source(engine: Engine) -> None:
    """Read the linked tables as they are now: copy them, or mend views that no longer fit them."""
    origin, names = read_origin(engine), []
    for name, parts in origin.tables.items():
        if origin.is_snapshot(name):
            names.append(name)
        elif not engine.view_reads(engine.qualified(name), engine.dialect.quote(*parts)):
            inform(f"{origin.label(name)} was replaced, so the link moves to the new table.")
            names.append(name)
        elif name == "events" and _has_blank_users(engine):
            names.append(name)
    if not names:
        return
    if origin.is_view("users") and "users" not in names:  # The log's ids may have changed their type.
        names.append("users")
    try:
        with _attached(engine, origin.files or {}):
            link = _checked(engine, origin, names)
    except DatabaseError as error:
        raise error if origin.urls else source_is_gone(origin, error, names[0]) from None
    make_link(engine, link)
    index_snapshot(engine, origin)


def _has_blank_users(engine: Engine) -> bool:
    """A table's first guests may come after it was linked. They must not pass for one user."""
    with suppress(DatabaseError):  # A source that is gone gets its own message.
        is_text = types.is_text(id_types(engine, "events")["user"])
        return is_text and engine.has_rows(engine.qualified("events"), "user_id = ''")
    return False


def index_snapshot(engine: Engine, origin: Origin) -> None:
    for name in filter(origin.is_snapshot, origin.tables):
        engine.prepare_for_reading(copy_name(name), ["item_id" if name == "items" else "user_id"])


def snapshot_selects(engine: Engine, origin: Origin) -> dict[str, str]:
    """By their tables, the snapshots that the engine can take by itself."""
    names = [name for name in origin.tables if origin.is_snapshot(name) and name not in origin.urls]
    return {
        copy_name(name): remembered_select(engine, name, linked_select(engine, origin, name), in_view=True)
        for name in names
    }


def _require_convertible(engine: Engine, table: str, select: str, name: str) -> None:
    """Read every row, so that a value which will not convert stops us before anything is dropped."""
    if name == "ratings":
        columns, values, remedy = "max(rating), max(rated_at)", "A rating or a time", ""
    else:
        columns, values = "max(quantity), max(amount), max(occurred_at)", "A quantity, an amount or a time"
        remedy = " --amount none leaves the amounts out."
    try:
        engine.fetch(f"select {columns} from ({select}) as linked")
    except DatabaseError as error:
        raise InputError(
            f"{values} in {table} cannot be read. Nothing was changed.\n{error}\n"
            f"Correct it, or link a view that converts it.{remedy}"
        ) from None


@contextmanager
def _attached(engine: Engine, files: Mapping[str, str]) -> Iterator[None]:
    """Attach, read-only and for the while, the DuckDB files that the caller has not."""
    missing = {name: path for name, path in files.items() if name not in engine.other_databases()}
    for name, path in missing.items():
        file, quoted = engine.dialect.literal(path), engine.dialect.quote(name)
        engine.execute(f"attach {file} as {quoted} (type duckdb, read_only)")
    try:
        yield
    finally:
        for name in missing:
            engine.execute(f"detach {engine.dialect.quote(name)}")

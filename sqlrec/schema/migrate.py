"""Brings a schema's durable tables up to this release's format."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace

from sqlrec.compiler import Scope, library, macro
from sqlrec.compiler.library import ROOT
from sqlrec.compiler.scope import render
from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, StateError
from sqlrec.schema.origin import read_origin, write_origin
from sqlrec.schema.public import DATA, create_public_view

SUPERSEDED = "sqlrec_superseded"
FORGOTTEN = "sqlrec_forgotten"
_OPTIONAL = "-- Commands that only ask can do without this one."
_EVENTS_CAME_IN = 2
_LEDGER = "sqlrec_migrations"


def migration_files() -> dict[int, str]:
    """Every migration's text by version, oldest first."""
    return {
        int(path.name[:4]): path.read_text("utf-8") for path in sorted((ROOT / "migrations").glob("*.sql"))
    }


def stored_version(engine: Engine) -> int:
    if _LEDGER not in engine.relations():
        return 0
    version = engine.fetch(f"select coalesce(max(version), 0) from {engine.qualified(_LEDGER)}")[0][0]
    if version > max(migration_files()):
        raise StateError(
            f"The schema {engine.schema} has format {version}, from a newer sqlrec; this one knows "
            f"{max(migration_files())}. Upgrade sqlrec."
        )
    return int(version)


def require_schema(engine: Engine) -> None:
    if _LEDGER not in engine.relations():
        raise StateError(
            f"The schema {engine.schema} holds no ratings or events. Check --db and --schema, "
            "or start with `sqlrec load`, `load-events` or `link`."
        )


def require_current(engine: Engine) -> None:
    """For commands that only read."""
    require_schema(engine)
    version = stored_version(engine)
    if any(number > version and not text.startswith(_OPTIONAL) for number, text in migration_files().items()):
        raise StateError(f"The schema {engine.schema} is from an older sqlrec. Run `sqlrec migrate`.")


def migrate(engine: Engine, upgrade: Callable[[Engine], None] | None = None) -> list[int]:
    """Apply what is pending, and return those versions.

    In a schema that holds data, the last is recorded only after `upgrade`, so that a kill repeats both.
    """
    version = stored_version(engine)
    pending = {number: text for number, text in migration_files().items() if number > version}
    if not pending:
        return []
    present = engine.relations()
    if _LEDGER not in present and (taken := sorted(present.keys() & DATA.keys() - {"events", "users"})):
        raise name_taken(engine, taken[0])
    *earlier, last = pending
    with engine.transaction():
        engine.create_schema()
        for text in pending.values():
            for statement in _statements(engine, text):
                engine.execute(statement)
        origin = read_origin(engine)
        if version < _EVENTS_CAME_IN:
            origin = replace(origin, has_events_table="events" not in present)
        origin = replace(origin, has_users_table=origin.has_users_table or "users" not in present)
        for name, kind in engine.relations().items():
            is_ours = name in origin.data() or name.startswith("sqlrec_")
            if kind == "table" and is_ours and (version < _EVENTS_CAME_IN or name not in present):
                engine.allow_replication(engine.qualified(name))
        write_origin(engine, origin)
        if origin.has_events_table:
            _extend_events(engine)
        if version < _EVENTS_CAME_IN:
            describe_data(engine)
        _record(engine, earlier if version else pending)
    if version:
        if upgrade:
            upgrade(engine)
        _record(engine, [last])
    return list(pending)


def _record(engine: Engine, versions: Iterable[int]) -> None:
    now = macro(engine.dialect, "utc_now")
    if rows := " union all ".join(f"select {number}, {now}" for number in versions):
        engine.insert(engine.qualified(_LEDGER), rows)


def _extend_events(engine: Engine) -> None:
    """A migration cannot name `events`, which may be a link, or a table of the user's own."""
    table = engine.qualified("events")
    if engine.relations().get("events") == "table":
        present = engine.columns(table)
        for name, (kind, _) in DATA["events"].columns.items():
            if kind and name not in present:
                engine.execute(f"alter table {table} add column {name} {engine.dialect.type(kind)}")


def name_taken(engine: Engine, name: str) -> StateError:
    return StateError(
        f"{engine.schema}.{name} exists, and sqlrec did not create it, so it is left alone. "
        "Choose another --schema, or rename it."
    )


def describe_data(engine: Engine) -> None:
    """Put `current_ratings` and the comments on whatever the data's relations are now."""
    present = engine.relations()
    with (
        suppress(DatabaseError) if read_origin(engine).is_view("ratings") else nullcontext()
    ):  # Its table may be gone.
        if "ratings" in present:
            ratings = engine.inside_views("ratings", changes=True)
            create_public_view(engine, "current_ratings", Scope(engine.dialect).bind(ratings=ratings))
    for name in read_origin(engine).data():
        if present.get(name) == "table":
            engine.comment("table", engine.qualified(name), DATA[name].comment, DATA[name].column_comments())


def _statements(engine: Engine, text: str) -> Iterator[str]:
    """A migration's statements, with the tables that it names placed in the schema.

    One that names a fit's table runs for each fit that has it.
    """
    for parts in library().statements_of(text):
        names = [part[1] for part in parts if part[:1] == ["relation"]]
        prefixes = [""]
        if of_fits := [name.removeprefix("fit.") for name in names if name.startswith("fit.")]:
            pattern = rf"(sqlrec_\d+_){of_fits[0]}"
            prefixes = [named[1] for each in engine.relations() if (named := re.fullmatch(pattern, each))]
        for prefix in prefixes:
            placed = [
                engine.qualified(part[1].replace("fit.", prefix)) if part[:1] == ["relation"] else part
                for part in parts
            ]
            statement = render(engine.dialect, placed)
            yield statement + engine.dialect.table_format * statement.startswith("create table")

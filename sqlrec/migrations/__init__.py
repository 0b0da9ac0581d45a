"""Brings a schema up to this release's format. No other code knows of an older one."""

import re
from collections.abc import Iterable, Iterator

from sqlrec.compiler import library, macro
from sqlrec.compiler.library import ROOT
from sqlrec.compiler.scope import render
from sqlrec.engines import Engine
from sqlrec.errors import StateError
from sqlrec.migrations import fit_tables, format_3
from sqlrec.schema.origin import LEDGER
from sqlrec.schema.public import name_taken


def migration_files() -> dict[int, str]:
    """Every migration's text by version, oldest first."""
    return {
        int(path.name[:4]): path.read_text("utf-8") for path in sorted((ROOT / "migrations").glob("*.sql"))
    }


def stored_version(engine: Engine) -> int:
    if LEDGER not in engine.relations():
        return 0
    version = engine.value(f"select coalesce(max(version), 0) from {engine.qualified(LEDGER)}")
    if version > max(migration_files()):
        raise StateError(
            f"The schema {engine.schema} has format {version}, from a newer sqlrec; this one knows "
            f"{max(migration_files())}. Upgrade sqlrec."
        )
    return int(version)


def require_schema(engine: Engine) -> None:
    if LEDGER not in engine.relations():
        raise StateError(
            f"The schema {engine.schema} holds no ratings or events. Check --db and --schema, "
            "or start with `sqlrec load`, `load-events` or `link`."
        )


def is_current(engine: Engine) -> bool:
    """An older release's script may have rebuilt the model since the schema was migrated."""
    return stored_version(engine) == max(migration_files()) and not fit_tables.are_outdated(engine)


def migrate(engine: Engine) -> list[int]:
    """Apply what is pending, and return those versions. The newest is recorded once all else is done."""
    version, present = stored_version(engine), engine.relations()
    pending = {number: text for number, text in migration_files().items() if number > version}
    if LEDGER not in present and (taken := sorted(present.keys() & {"ratings", "current_ratings", "items"})):
        raise name_taken(engine, taken[0])
    if pending:
        with engine.transaction():
            engine.create_schema()
            for number, text in pending.items():
                for statement in _statements(engine, text):
                    engine.execute(statement)
                if number == 3:
                    format_3.complete_tables(engine, version, present)
            _record(engine, list(pending)[: -1 if version else None])
    if version and 3 in pending:
        format_3.upgrade_data(engine)
    if version:
        fit_tables.upgrade(engine, republish=bool(pending))
        _record(engine, list(pending)[-1:])
    return list(pending)


def _record(engine: Engine, versions: Iterable[int]) -> None:
    now = macro(engine.dialect, "utc_now")
    if rows := " union all ".join(f"select {number}, {now}" for number in versions):
        engine.insert(engine.qualified(LEDGER), rows)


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

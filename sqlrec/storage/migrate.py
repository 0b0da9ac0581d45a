"""Brings a schema's durable tables up to this release's format."""

import re

from sqlrec.engines import Engine
from sqlrec.errors import StateError
from sqlrec.pipeline.scope import Scope
from sqlrec.resources import migration_files
from sqlrec.storage.public import DATA, create_public_view

_LEDGER = "sqlrec_migrations"
_TABLE = re.compile(r"\b(table(?: if not exists)?) (\w+)")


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


def require_schema(engine: Engine) -> int:
    version = stored_version(engine)
    if not version:
        raise StateError(
            f"The schema {engine.schema} holds no ratings. Check --db and --schema, "
            "or start with `sqlrec load` or `sqlrec link`."
        )
    return version


def require_current(engine: Engine) -> None:
    """For commands that only read."""
    if require_schema(engine) < max(migration_files()):
        raise StateError(f"The schema {engine.schema} is from an older sqlrec. Run `sqlrec migrate`.")


def migrate(engine: Engine) -> list[int]:
    """Apply what is pending as one change, and return those versions."""
    version = stored_version(engine)
    pending = {number: text for number, text in migration_files().items() if number > version}
    if not pending:
        return []
    present = engine.relations()
    if _LEDGER not in present and (taken := sorted(present.keys() & DATA.keys())):
        raise name_taken(engine, taken[0])
    with engine.transaction():
        engine.create_schema()
        for text in pending.values():
            for statement in _statements(engine, text):
                engine.execute(statement)
        if not version:
            describe_data(engine)
        for number in pending:
            engine.insert(engine.qualified(_LEDGER), engine.dialect.translate(f"select {number}, utc_now()"))
    return list(pending)


def name_taken(engine: Engine, name: str) -> StateError:
    return StateError(
        f"{engine.schema}.{name} exists, and sqlrec did not create it, so it is left alone. "
        "Choose another --schema, or rename it."
    )


def describe_data(engine: Engine) -> None:
    """Put `current_ratings` and the comments on whatever `ratings` and `items` are now."""
    create_public_view(
        engine, "current_ratings", Scope.common(engine.dialect).bind(ratings=engine.inside_views("ratings"))
    )
    for name, kind in engine.relations().items():
        if name in DATA and kind == "table":
            engine.comment(kind, engine.qualified(name), DATA[name].comment, DATA[name].column_comments())


def _statements(engine: Engine, text: str) -> list[str]:
    """A migration's statements, with the tables that it names placed in the schema."""
    statements = map(str.strip, engine.dialect.translate(re.sub(r"--.*", "", text)).split(";"))
    return [
        _TABLE.sub(lambda named: f"{named[1]} {engine.qualified(named[2])}", statement)
        + (engine.dialect.table_format if statement.startswith("create table") else "")
        for statement in statements
        if statement
    ]

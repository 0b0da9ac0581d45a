"""What 0003_nights.sql cannot say, since it depends on the ids and the links. Each part may run twice."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, InputError
from sqlrec.schema import records
from sqlrec.schema.data import describe_data, match_ids, retype_exposures, retype_users
from sqlrec.schema.origin import FORGOTTEN, SOURCE, Origin, copy_name, read_origin
from sqlrec.schema.public import DATA, RECORDS
from sqlrec.sources.linking import renew_view


def complete_tables(engine: Engine, version: int, earlier: Mapping[str, str]) -> None:
    """`earlier` is what the schema held in that format."""
    engine.allow_replication(engine.qualified(SOURCE))
    _rewrite_origin(engine, earlier)
    ours = read_origin(engine).data()
    for name, kind in engine.relations().items():
        is_ours = kind == "table" and (name in ours or name.startswith("sqlrec_"))
        if is_ours and (version < 2 or name not in earlier):
            engine.allow_replication(engine.qualified(name))
    # The SQL cannot name `events`, which may be a link, or a table of the user's own.
    if "events" in ours and engine.relations().get("events") == "table":
        present = engine.columns(table := engine.qualified("events"))
        for name, (column_type, _) in DATA["events"].columns.items():
            if column_type and name not in present:
                engine.execute(f"alter table {table} add column {name} {engine.dialect.type(column_type)}")
    if version < 2:
        describe_data(engine)
    records.show(engine, *RECORDS)


def _rewrite_origin(engine: Engine, earlier: Mapping[str, str]) -> None:
    rows = engine.fetch(f"select description from {engine.qualified(SOURCE)}")
    old = json.loads(rows[0].description) if rows else {}
    if old.get("urls"):  # Format 2 kept options that may hold secrets.
        from sqlrec.remote.secrets import stored_form

        old["urls"] = {name: stored_form(url) for name, url in old["urls"].items()}
    is_foreign = {
        "events": "events" in earlier and not old.get("has_events_table"),
        "users": "users" in earlier,
    }
    new = {
        "snapshots": list(old.get("tables") or ()) if old.get("kind") == "snapshot" else [],
        "foreign": [name for name in is_foreign if is_foreign[name]],
        **{each.name: old[each.name] for each in fields(Origin) if old.get(each.name) is not None},
    }
    engine.replace_rows(engine.qualified(SOURCE), f"select {engine.dialect.literal(json.dumps(new))}")


def upgrade_data(engine: Engine) -> None:
    """If a linked table is gone, what needs it is left for `link` to do."""
    with suppress(DatabaseError), engine.transaction():
        match_ids(engine, "ratings")
        retype_users(engine)
        retype_exposures(engine)
    origin, present = read_origin(engine), engine.relations()
    new = [name for name in (FORGOTTEN, "users") if name not in origin.foreign] + records.relations(engine)
    engine.copy_grants(engine.qualified(SOURCE), list(map(engine.qualified, new)))
    # Format 2's links could be written to.
    for name in filter(origin.is_view, origin.tables):
        with suppress(DatabaseError, InputError), engine.transaction():
            renew_view(engine, origin, name)
    for name in origin.snapshots:
        relation, copy = engine.qualified(name), engine.qualified(copy_name(name))
        with engine.transaction():
            if present.get(name) == "table":
                engine.rename_table(relation, [engine.schema, copy_name(name)])
            if not engine.dialect.transactional:  # The view reads its files, which lack the new columns.
                engine.replace_rows(copy, f"select * from {copy}")
            renew_view(engine, origin, name)
            engine.copy_grants(copy, [relation])
    describe_data(engine)

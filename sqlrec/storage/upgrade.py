"""What a migration cannot say in plain SQL, because it depends on the types of the schema's ids."""

from contextlib import suppress

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError
from sqlrec.storage import fits
from sqlrec.storage.source import match_ids


def upgrade(engine: Engine, just_migrated: bool) -> None:
    """Give format 1's `events` the ratings' id types, and its fit's lists their reasons' columns."""
    fit_id, present = fits.live_fit_id(engine), engine.relations()
    if just_migrated and "ratings" in present:
        with suppress(DatabaseError), engine.transaction():  # If a linked table is gone, `link` will do it.
            match_ids(engine, "ratings")
    lists = engine.qualified(f"{fits.prefix_of(fit_id or 0)}top_lists")
    if fit_id is None or "total" in (columns := engine.columns(lists)):
        return
    added = {"via_item_id": columns["item_id"], "reason": "string", "total": "double"}
    with engine.transaction():
        for name in [name for name in added if name not in columns]:
            kind = added[name] if name == "via_item_id" else engine.dialect.type(added[name])
            engine.execute(f"alter table {lists} add column {name} {kind}")
    with suppress(DatabaseError):
        fits.publish(fits.require_fit(engine, fit_id))

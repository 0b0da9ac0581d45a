"""Gives a model of an older format today's tables, so that it answers with no refit.

The new tables are made beside the old, and then swapped in. Running this again makes good a kill.
"""

from collections.abc import Mapping

from sqlrec.compiler import Subquery, library
from sqlrec.compiler.library import ROOT
from sqlrec.compiler.scope import render
from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError
from sqlrec.execution.steps import Let, Table
from sqlrec.models import events, related, stored_lists
from sqlrec.models.rankers import RANKERS
from sqlrec.models.rankers.next.signals import beside_the_sum
from sqlrec.schema import fits

_NEW, _OLD = "new_", "old_"
_REMADE = ("catalogue", "user_keys", "item_weights", "fit_parameters", "data_sizes", "fit_record")
# Beside a ranker of events, format 2 kept a second set of items' keys, in these columns.
_ITEM_KEYS = {
    **dict.fromkeys(("item_links", "cooccurring_items"), "subject other"),
    **dict.fromkeys(("ease_weights", "item_weights"), "via_item_key item_key"),
    **dict.fromkeys(("item_profiles", "scores", "item_vectors", "item_chances", "cluster_means"), "item_key"),
    **dict.fromkeys(("user_panel", "item_signs"), "feature"),
}


def are_outdated(engine: Engine) -> bool:
    if (fit_id := fits.live_fit_id(engine)) is None:
        return False
    record = fits.tables_of(engine, fit_id).get("fit_record")
    return not record or "fit_format" not in engine.columns(record)


def upgrade(engine: Engine, republish: bool) -> None:
    """If a table that the views read is gone, the old tables stay, and a later command tries again."""
    if (fit_id := fits.live_fit_id(engine)) is None:
        return
    if are_outdated(engine) and not _named(engine, fit_id, _OLD):
        _prepare(engine, fit_id)
    if not (republish or _named(engine, fit_id, _NEW) or _named(engine, fit_id, _OLD)):
        return
    try:
        with engine.transaction():
            _swap(engine, fit_id)
            fits.publish(fits.require_fit(engine, fit_id))
    except DatabaseError:
        with engine.transaction():
            _swap(engine, fit_id)
        return
    for name in _named(engine, fit_id, _OLD):
        engine.drop_if_idle(engine.qualified(fits.prefix_of(fit_id) + _OLD + name))


def _named(engine: Engine, fit_id: int, mark: str) -> list[str]:
    return [name.removeprefix(mark) for name in fits.tables_of(engine, fit_id) if name.startswith(mark)]


def _prepare(engine: Engine, fit_id: int) -> None:
    prefix = fits.prefix_of(fit_id) + _NEW
    for name in _named(engine, fit_id, _NEW):
        engine.drop("table", engine.qualified(prefix + name))
    old, new = fits.tables_of(engine, fit_id), dict[str, str]()

    def create(name: str, select: str) -> None:
        new[name] = engine.qualified(prefix + name)
        engine.create_table(new[name], select)
        indexes = next(file.indexed_by for file in library().files.values() if file.stored_as == name)
        engine.prepare_for_reading(prefix + name, indexes)

    for name in _REMADE:
        if select := _written(engine, name, old | {_NEW + each: new[each] for each in new}):
            create(name, select)
    has_reasons = "reason" in engine.columns(old["top_lists"])
    create("top_lists", _written(engine, "top_lists" if has_reasons else "unexplained_lists", old))
    model = fits.require_fit(engine, fit_id, old | new)
    if "catalogue" in old:
        keys = engine.prepared(_written(engine, "key_changes", old | {"new_catalogue": new["catalogue"]}))
        for name in _ITEM_KEYS.keys() & old.keys() - _gone(model.method.name):
            rekeyed = engine.scratch(_rekeyed(engine, (old | new)[name], _ITEM_KEYS[name].split(), keys))
            engine.drop("table", engine.qualified(prefix + name))
            create(name, f"select * from {rekeyed}")
    build = model.build(prefix)
    if "history_links" in old:
        for name in ("links", "item_signals", "item_sorts", "segment_links"):
            create(name, _written(engine, name, old | {"new_catalogue": new["catalogue"]}))
            build.bind(name, new[name])
        usual = engine.dialect.rows({"name": "string", "value": "double"}, beside_the_sum(model.fit).items())
        engine.insert(new["fit_parameters"], usual)
        build.fit = build.fit.knowing(beside_the_sum(model.fit))
        build.run([Table("rest_bounds")])
    if model.method.reads_events:
        try:
            build.run([Table("taken_interactions")])
        except DatabaseError:
            build.bind("interactions", Subquery(_written(engine, "no_interactions", old)))
    if model.method.reads_events and ("links" in new or "rank_links" in old):
        # Format 2 did not count the users behind a link. If the log is gone, reasons say less until a fit.
        build.run(events.witnessing(model.fit))
    items_are_gone = not model.fit.schema.item_columns  # They may have been a linked table.
    if items_are_gone:
        build.run([Let({"has_words": False})])
    build.run([*related.neighbouring(model.fit), *related.substituting(model.fit, items_are_gone)])
    if model.method.ranking.store_top:
        for name in ("seen_items", *["seen_pairs"] * stored_lists.has_pair_rules(model.fit)):
            create(name, _written(engine, name, old | {"new_catalogue": new["catalogue"]}))
        build.run([Table("no_reserves")])
    engine.copy_grants(old["fit_record"], [*new.values(), *map(str, build.tables.values())])


def _gone(method: str) -> set[str]:
    """A ranker alone has no baseline now."""
    baseline = ["item_profiles", "user_profiles"] if method in RANKERS else []
    return {"history_links", "walk_links", "alike_links", *baseline}


def _written(engine: Engine, name: str, tables: Mapping[str, str]) -> str:
    """The query of the first file for that name in migrations/0003_fit/ whose tables exist, if any."""
    for path in sorted((ROOT / "migrations/0003_fit").glob(f"{name}.*")):
        [parts] = library().statements_of(path.read_text("utf-8"))
        placed = [tables.get(part[1][len("fit.") :]) if part[:1] == ["relation"] else part for part in parts]
        if None not in placed:
            return render(engine.dialect, placed)
    return ""


def _rekeyed(engine: Engine, table: str, keyed: list[str], keys: str) -> str:
    columns = engine.columns(table)
    listed = (f"of_{name}.new_key as {name}" if name in keyed else f"kept.{name}" for name in columns)
    joins = (f"left join {keys} as of_{name} on of_{name}.old_key = kept.{name}" for name in keyed)
    order = "user_key" if "user_key" in columns else keyed[0]
    return f"select {', '.join(listed)} from {table} as kept {' '.join(joins)} order by {order}"


def _swap(engine: Engine, fit_id: int) -> None:
    """The record goes last, since it says which format the rest is in."""
    prefix, tables = fits.prefix_of(fit_id), fits.tables_of(engine, fit_id)
    [(method,)] = engine.fetch(f"select method from {tables.get('fit_record') or tables['old_fit_record']}")
    for name in [
        *_gone(method),
        *sorted(_named(engine, fit_id, _NEW), key=lambda name: name == "fit_record"),
    ]:
        if name in tables:
            engine.rename_table(tables[name], [engine.schema, prefix + _OLD + name])
        if _NEW + name in tables:
            engine.rename_table(tables[_NEW + name], [engine.schema, prefix + name])

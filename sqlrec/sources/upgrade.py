"""What a migration cannot say in plain SQL, because it depends on the schema's ids, links and model.

Each part may run twice.
"""

from contextlib import suppress
from dataclasses import replace

from sqlrec.engines import Engine
from sqlrec.errors import DatabaseError, InputError
from sqlrec.execution.build import Build
from sqlrec.execution.steps import Table
from sqlrec.models.events import reason_steps
from sqlrec.models.rankers import RANKERS
from sqlrec.schema import fits
from sqlrec.schema.data import match_ids, retype_users
from sqlrec.schema.migrate import FORGOTTEN, describe_data
from sqlrec.schema.origin import copy_name, read_origin, write_origin
from sqlrec.sources import elsewhere
from sqlrec.sources.linking import renew_view


def upgrade(engine: Engine) -> None:
    """If a linked table is gone, what needs it is left for `link` to do."""
    with suppress(DatabaseError), engine.transaction():
        match_ids(engine, "ratings")
        retype_users(engine)
    new = [FORGOTTEN, *["users"] * read_origin(engine).has_users_table]
    engine.copy_grants(engine.qualified("sqlrec_source"), list(map(engine.qualified, new)))
    _guard_links(engine)
    if (fit_id := fits.live_fit_id(engine)) is not None:
        _extend_lists(engine, fit_id)
        with suppress(DatabaseError):
            _count_for_reasons(fits.require_fit(engine, fit_id))
        with suppress(DatabaseError):
            fits.publish(fits.require_fit(engine, fit_id))


def _guard_links(engine: Engine) -> None:
    """Format 2's links could be written to, and their URLs kept options that may hold secrets."""
    source, present = read_origin(engine), engine.relations()
    write_origin(
        engine, replace(source, urls={name: elsewhere.source_url(url) for name, url in source.urls.items()})
    )
    for name in filter(source.is_view, source.tables or ()):
        with suppress(DatabaseError, InputError), engine.transaction():
            renew_view(engine, source, name)
    for name in filter(source.is_snapshot, source.tables or ()):
        relation, copy = engine.qualified(name), engine.qualified(copy_name(name))
        with engine.transaction():
            if present.get(name) == "table":
                engine.rename_table(relation, [engine.schema, copy_name(name)])
            if not engine.dialect.transactional:  # The view reads its files, which lack the new columns.
                engine.replace_rows(copy, f"select * from {copy}")
            renew_view(engine, source, name)
            engine.copy_grants(copy, [relation])
    describe_data(engine)


def _extend_lists(engine: Engine, fit_id: int) -> None:
    """Format 1's stored lists had no reasons."""
    lists = engine.qualified(f"{fits.prefix_of(fit_id)}top_lists")
    columns, spelled = engine.columns(lists), engine.dialect.type
    added = {"via_item_id": columns["item_id"], "reason": spelled("string"), "total": spelled("double")}
    for name in [name for name in added if name not in columns]:
        engine.execute(f"alter table {lists} add column {name} {added[name]}")


def _count_for_reasons(model: fits.StoredModel) -> None:
    """Format 2's models did not count the users behind a link."""
    engine, prefix = model.engine, fits.prefix_of(model.fit_id)
    method = replace(model.method, facts={**model.method.facts, "counts_links": True})
    if method.reads_events and RANKERS[method.ranker()].has_links:
        engine.drop("table", table := engine.qualified(f"{prefix}common_links"))
        steps = [Table("aged_events"), *reason_steps(method.constants(model.parameters))]
        Build(engine, model.scope(), method, prefix).run(steps)
        engine.copy_grants(str(model.tables["fit_record"]), [table])

"""The models that read the project's own: one of each relation as it is, and one as the package needs it.

The first is there because dbt can list the columns of a view, but not of an ephemeral or a materialized one.
"""

import re
from collections.abc import Iterator, Sequence

from sqlrec.compiler import Scope, Subquery
from sqlrec.export.dbt.jinja import DBT, jinja, quoted
from sqlrec.schema import fits
from sqlrec.schema.forgotten import anybody_is_forgotten, remembered
from sqlrec.schema.origin import FORGOTTEN
from sqlrec.schema.public import DATA

_GIVEN_EVENTS = ("occurred_at", "kind", "quantity", "basket_id", "amount", "event_id")
_ALSO_READ = {"price": "double", "status": "string", "payment_status": "string", "cancelled_at": "string"}


def variables_of(model: fits.StoredModel, logs: Sequence[str]) -> list[str]:
    """Those that a project must set, without their `sqlrec_`."""
    return [
        *logs,
        *["items"] * bool(_rules_on_items(model)),
        *["exclude"] * bool(model.fit.schema.exclusions),
        *["only"] * bool(model.fit.schema.ranges),
    ]


def input_models(model: fits.StoredModel, logs: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each one's name and query. The first of `logs` lends its ids' types to absent inputs."""
    for name in ("ratings", "events", "items", "users"):
        default = "" if name in variables_of(model, logs) else ", none"
        yield f"given_{name}", jinja(f"sqlrec.given(var('sqlrec_{name}'{default}), var('sqlrec_{logs[0]}'))")
    yield "ratings", _without_forgotten(model, "ratings", _log("ratings", ["rating", "rated_at"]))
    lines = Subquery(
        _log("events", _GIVEN_EVENTS, **{name: DBT.type(kind) for name, kind in _ALSO_READ.items()})
    )
    events = Scope(DBT).with_values(has_event_ids=False).select("linked_events", linked=lines)
    yield "events", _without_forgotten(model, "events", events)
    yield "items", _items(model, logs[0])
    given = f"ref('sqlrec', 'given_users'), var('sqlrec_users', none), ref('sqlrec', '{logs[0]}')"
    yield "users", _without_forgotten(model, "users", jinja(f"sqlrec.read_users({given})"))
    if model.fit.schema.exclusions:
        yield "excluded", jinja("sqlrec.read_pairs(var('sqlrec_exclude'))")
    for number, table in enumerate(ranges := model.fit.schema.ranges, 1):
        columns = ", ".join(map(quoted, ["item_id", *table.keys]))
        yield (
            f"only_{number}",
            jinja(f"sqlrec.read_range(var('sqlrec_only'), {number}, {len(ranges)}, [{columns}])"),
        )


def _log(name: str, columns: Sequence[str], **more: str) -> str:
    kinds = {column: DBT.type(str(DATA[name].columns[column][0])) for column in columns} | more
    return jinja(f"sqlrec.read_log(ref('sqlrec', 'given_{name}'), var('sqlrec_{name}', none), {kinds})")


def _without_forgotten(model: fits.StoredModel, log: str, select: str) -> str:
    engine = model.engine
    if not anybody_is_forgotten(engine):
        return select
    rows = engine.fetch(f"select user_hash, forgotten_at from {engine.qualified(FORGOTTEN)} order by 1, 2")
    written = DBT.rows({"user_hash": "string", "forgotten_at": "timestamp"}, rows)
    return remembered(DBT, log, Subquery(select), Subquery(written))


def _rules_on_items(model: fits.StoredModel) -> str:
    ranking = model.method.ranking
    return " ".join(filter(None, [ranking.where, ranking.boost, ranking.ignore, *ranking.caps]))


def _items(model: fits.StoredModel, log: str) -> str:
    ranking, schema = model.method.ranking, model.fit.schema
    words = re.findall(r"\w+", _rules_on_items(model).lower())
    required = [name for name in schema.item_columns[1:] if name.lower() in words]
    wanted = [*ranking.features(schema.text_columns), *model.fit.ranker.item_columns(model.fit)]
    columns = ", ".join(f"[{', '.join(map(quoted, names))}]" for names in (required, wanted))
    return jinja(
        f"sqlrec.read_items(ref('sqlrec', 'given_items'), var('sqlrec_items', none), {columns}, "
        f"ref('sqlrec', '{log}'))"
    )

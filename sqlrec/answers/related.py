"""Questions about one item or one user, or about none: what is near it, with it, or rising."""

from typing import Any

from sqlrec.answers import requests
from sqlrec.compiler import Scope, Subquery
from sqlrec.execution.steps import Held
from sqlrec.messages import note
from sqlrec.models.model import Model
from sqlrec.schema.ids import among


def together(model: Model, item: Any, n: int) -> str:
    scope = model.build().run([Held("basket_items"), Held("basket_totals")]).scope
    scope = scope.narrowed("first_items", among(model.engine, "item", [item]))
    if not model.engine.count(scope.read("first_items")):
        requests.item_key(model, item)
        note("That item is in no basket.")
    return _first(n, "items_together", scope.bind(counted_companions=Subquery(scope.select("companions"))))


def trending(model: Model, n: int) -> str:
    scope = model.scope()
    if not model.engine.has_rows(scope.read("interactions"), "occurred_at is not null"):
        note("Nothing has a time, so these are the items with most events of all time.")
    return _first(n, "trending_items", scope)


def similar(model: Model, item: Any, n: int) -> str:
    scope, fit = model.scope().with_values(n=n), model.fit
    scope = _nearest(model, scope, "item", item)
    if fit.keeps_neighbours and _may_be_too_few(model, scope, n):
        scope = scope.with_values(item_nearness="cosine")
    return scope.select("similar_items")


def _may_be_too_few(model: Model, scope: Scope, n: int) -> bool:
    """Of the stored neighbours. Only a ranker alone stores the same cosines as are computed when asked."""
    if model.method.predicts:
        return model.method.ranking.has_item_rules
    return model.engine.count(scope.read("similar_items")) < n


def substitutes(model: Model, item: Any, n: int) -> str:
    requests.item_key(model, item)
    scope = model.scope().narrowed("substitutes", among(model.engine, "item", [item]))
    if not model.engine.has_rows(scope.read("substitutes")):
        note(
            "No other item is like that one. Substitutes come from the columns of items, as of the last fit."
        )
    return _first(n, "item_substitutes", scope)


def neighbours(model: Model, user: Any, n: int) -> str:
    return _first(n, "user_neighbours", _nearest(model, model.scope(), "user", user))


def _first(n: int, relation: str, scope: Scope) -> str:
    return f"select * from {scope.read(relation)} where rank <= {n} order by rank"


def _nearest(model: Model, scope: Scope, side: str, subject: Any) -> Scope:
    named = among(model.engine, side, [subject])
    keys = scope.read("user_keys" if side == "user" else "catalogue")
    theirs = f"{side}_key in (select {side}_key from {keys} where {named})"
    if not model.engine.has_rows(scope.read("fitted_ratings"), theirs):
        if side == "user" or not model.fit.ranker.of_events:
            raise requests.unknown_id(model, side, subject)
        requests.item_key(model, subject)
        if model.fit.ranker.untaken_note:
            note(model.fit.ranker.untaken_note)
    return scope.narrowed(f"{side}_neighbours", named)

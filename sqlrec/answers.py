"""The commands that ask the model something. Each returns SQL, which the caller fetches or stores."""

import math
from collections.abc import Sequence
from typing import Any

from sqlrec import requests
from sqlrec.errors import DatabaseError, InputError, SettingsError
from sqlrec.messages import counted, note
from sqlrec.methods.model import Model
from sqlrec.pipeline.batch import Batch, narrowed
from sqlrec.pipeline.lists import listing, top_lists
from sqlrec.pipeline.scope import Scope, Subquery
from sqlrec.pipeline.uploads import upload_rows
from sqlrec.storage.models import StoredModel


def note_if_stale(model: StoredModel) -> None:
    now = model.engine.fetch(model.scope().select("fingerprint"))[0]
    same_sum = math.isclose(now.rating_sum, model.record["rating_sum"], rel_tol=1e-11, abs_tol=1e-6)
    if now.rating_rows != model.record["rating_rows"] or not same_sum:
        note("The ratings have changed since the model last saw them. Run `sqlrec refresh`, or `sqlrec fit`.")


def predictions(model: Model, asked: str) -> str:
    batch = model.batch(asked)
    [scope] = batch.predictions(model.method.predicting, [batch.scope])
    scope = scope.bind(requested_predictions=batch.scratch("requested_predictions", scope))
    for unknown in model.engine.fetch(scope.select("unknown_requests")):
        pairs, what = counted(unknown.pairs, "pair"), unknown.basis.replace("_", " ")
        note(
            f"The {scope.values['unknown_ids']} answers {pairs} with an {what}, such as {unknown.example!r}."
        )
    return scope.select("ordered_predictions")


def explanation(model: Model, user: Any, item: Any, ranking: bool) -> str:
    engine = model.engine
    asked = requests.ids(engine, user_id=[user], item_id=[item])
    scope = narrowed(model.answering(), asked).with_values(include_rated=True)
    for name, relation in (("history", "history"), ("askers", "askers"), ("wanted", "requested_pairs")):
        scope = scope.bind(**{name: engine.scratch(scope.select(relation))})
        engine.prepare_scratch(str(scope.bound[name]))
    if not engine.count(str(scope.bound["wanted"])):
        predicted = Subquery(predictions(model, asked))
        if not ranking:
            return scope.bind(predicted=predicted).select("explained_unknown")
    return scope.select("explained_score" if ranking else "explained_prediction")


def nearest(model: Model, side: str, subject: Any, n: int) -> str:
    engine = model.engine
    asked = requests.ids(engine, **{f"{side}_id": [subject]})
    scope = model.method.neighbours_scope(model.scope(), side).using("5_answers/batches")
    found = engine.fetch(
        scope.bind(requests=Subquery(f"select {side}_id as id from {asked}")).select("requested_subject")
    )
    if not found:
        advice = f"If it is new, run `sqlrec {'refresh' if side == 'user' else 'fit'}`."
        if side == "item" and (titled := engine.fetch(scope.bind(requests=asked).select("titled_items"))):
            advice = f"That is a title; give its id: {' or '.join(row.item_text for row in titled)}."
        raise InputError(f"The model knows no {side} {str(subject)!r}. {advice}")
    narrower = (
        {"near": "requested_links"} if f"{side}_links" in model.tables else {"targets": "requested_vectors"}
    )
    return scope.alias(**narrower).with_values(subject=found[0].subject, n=n).select(f"nearest_{side}s")


def lists_for_all(model: Model, n: int, include_rated: bool, where: str | None) -> str:
    batch = model.batch()
    scope = listing(batch.scope, n, include_rated, _offered(model, where))
    return scope.bind(top_lists=top_lists(batch, scope)).select("top_recommendations") + "\norder by 1, 2"


def lists(
    model: Model, users: Sequence[Any], n: int, include_rated: bool, where: str | None, group: str | None
) -> str:
    users = list(dict.fromkeys(map(requests.id_text, users)))
    batch = model.batch(requests.ids(model.engine, user_id=users))
    scope = listing(batch.scope, n, include_rated, _offered(model, where))
    if unknown := len(users) - batch.size:
        outcome = "left out of the group" if group and batch.size else "given the popular items"
        note(f"{counted(unknown, 'unknown user')} {'was' if unknown == 1 else 'were'} {outcome}.")
    if group:
        return _group_list(batch, scope, " + ".join(users), group)

    scope = scope.bind(known_lists=top_lists(batch, scope))
    listed = batch.scratch("requested_pairs", scope.alias(requests="known_lists"))
    causes = batch.collect("strongest_causes", scope.bind(wanted=listed))
    return scope.bind(strongest_causes=causes).select("explained_lists")


def _group_list(batch: Batch, scope: Scope, label: str, group: str) -> str:
    named = upload_rows(batch.engine, {"position": "bigint", "user_id": "varchar"}, [(0, label)])
    scope = scope.bind(requests=named, scored=batch.collect("scored", scope))
    scope = scope.with_values(group=group, members=batch.size)
    return scope.select("titled_group_list")


def _offered(model: Model, where: str | None) -> str | None:
    """The items that pass the caller's condition, which is SQL and is trusted as such."""
    if where is None:
        return None
    engine, tables = model.engine, model.tables
    item_type = engine.columns(str(tables["items"]))["item_id"]
    fitted = f"select item_key, cast(item_id as {item_type}) as item_id from {tables['item_profiles']}"
    try:
        offered = engine.scratch(
            f"select distinct item_key from ({fitted}) as fitted "
            f"left join {tables['items']} as items using (item_id) where (\n{where}\n)"
        )
    except DatabaseError as error:
        columns = ", ".join(engine.columns(str(tables["items"])))
        raise SettingsError(
            f"--where must be a SQL condition on the items' columns ({columns}).\n{error}"
        ) from None
    engine.prepare_scratch(offered)
    return offered

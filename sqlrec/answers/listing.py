"""Lists for some users, a group, a basket or everybody; and the users for an item."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlrec.answers import requests
from sqlrec.compiler import Scope, Subquery, macro
from sqlrec.engines import types
from sqlrec.engines.uploads import upload_rows
from sqlrec.errors import InputError
from sqlrec.execution.batch import Batch
from sqlrec.execution.lists import top_lists
from sqlrec.messages import counted, note
from sqlrec.models.model import Model
from sqlrec.models.ranking import Ranking
from sqlrec.schema import exclusions, facts
from sqlrec.schema.ids import among, id_types, spelling_hint
from sqlrec.schema.public import MODEL


def under_rules(model: Model, rules: Ranking, exclude: Any = None, asked: str | None = None) -> Model:
    """The model with a command's rules beside its own. `asked` is a table of the users whom it names."""
    engine = model.engine
    method = replace(model.method, ranking=replace(model.method.ranking.with_rules(rules), exclude=None))
    method = facts.with_real_names(engine, method) if rules.per else method
    if tables := requests.excluded(engine, exclude):
        pairs = [facts.pairs_in([table], "user_id", "item_id") for table in tables]
        exclusions.note_unmatched(engine, pairs, asked)
        more = {"exclusions": [*method.facts["exclusions"], *pairs], "has_exclusions": True}
        method = replace(method, facts={**method.facts, **more})
    model = replace(model, method=method)
    facts.check_rules(engine, model.scope())
    return model


def for_everybody(model: Model, n: int) -> str:
    batch = model.batch()
    scope = batch.scope.with_values(n=n)
    lists = top_lists(batch, scope)
    _note_empty_lists(batch, lists)
    listed = scope.select("top_recommendations", top_lists=lists)
    # A model of ratings knows only those who have rated.
    unrated = (
        f"select user_id from {scope.read('users')} where user_id is not null "
        f"except select user_id from {scope.read('targets')}"
    )
    numbered = f"row_number() over (order by {macro(model.engine.dialect, 'bytewise', 'user_id')})"
    visitors = model.engine.prepared(
        f"select {numbered} as target, 0 as position, user_id from ({unrated}) as unrated"
    )
    if model.engine.count(visitors):
        theirs = _with_visitors(model, scope.bind(requests=visitors), lists, visitors)
        columns = ", ".join(MODEL["top_recommendations"].columns)
        listed = f"select * from ({listed}) as listed union all select {columns} from ({theirs}) as theirs"
    return f"{listed}\norder by 1, 2"


def for_users(model: Model, asked: str, n: int, group: str | None = None) -> str:
    """`asked` is a table of `position` and `user_id`, with no user twice."""
    engine, batch = model.engine, model.batch(asked)
    scope, text = batch.scope.with_values(n=n), engine.dialect.type("string")
    is_known = f"cast(targets.user_id as {text}) = cast(asked.user_id as {text})"
    visitors = engine.prepared(
        f"select position as target, position, user_id from {asked} as asked "
        f"where not exists (select 1 from {scope.read('targets')} where {is_known})"
    )
    if unknown := engine.count(visitors):
        [(example,)] = engine.fetch(f"select user_id from {visitors} order by position limit 1")
        outcome = "left out of the group" if group and batch.size else "given the popular items"
        hint = spelling_hint(engine, "user", str(example))
        note(f"{counted(unknown, 'unknown user')} {'was' if unknown == 1 else 'were'} {outcome}.{hint}")
    if group:
        members = engine.fetch(f"select user_id from {asked} order by position")
        label = upload_rows(engine, {"user_id": "varchar"}, [(" + ".join(str(user) for (user,) in members),)])
        scope = scope.with_values(grouping=group, members=batch.size)
        return scope.bind(item_scores=batch.collect("item_scores", scope)).select(
            "group_list", requests=label
        )
    lists = top_lists(batch, scope)
    _note_empty_lists(batch, lists)
    return _with_visitors(model, scope, lists, visitors)


def _with_visitors(model: Model, scope: Scope, lists: str, visitors: str) -> str:
    engine = model.engine
    scope = scope.with_values(has_barred_visitors=bool(scope.values["bars_pairs"] and engine.count(visitors)))
    if scope.values["has_barred_visitors"]:
        barred = f"select target from {scope.bind(targets=visitors).read('excluded_pairs')}"
        apart = engine.prepared(f"select * from {visitors} where target in ({barred})")
        visitors = engine.prepared(f"select * from {visitors} except select * from {apart}")
        scope = scope.bind(barred_visitors=apart)
    return scope.select("explained_lists", top_lists=lists, visitors=visitors)


def _note_empty_lists(batch: Batch, lists: str) -> None:
    listed = batch.engine.count(f"(select distinct user_id from {lists}) as listed")
    if listed < batch.size:
        note(
            f"Nothing is left to offer {counted(batch.size - listed, 'user')}: they have had it all, or "
            f"rules bar it."
        )


def for_basket(model: Model, items: Sequence[Any], n: int) -> str:
    """The list of a user who took only these items, in this order, or gave each the top rating."""
    engine, scope, kinds = model.engine, model.scope(), id_types(model.engine)
    for item in items:
        item_key(model, item)
    if scope.values["ranker"] == "prediction":
        note(
            "Most predictors need a `refresh` to know a user, so a basket may not move this list. "
            "Fit with --ranker ease."
        )
    asked, text = requests.ids(engine, item=items), engine.dialect.type("string")
    user = f"cast('basket' as {text})"
    if types.is_number(kinds["user"]) or kinds["user"] == "uuid":
        user = f"cast('{'0' * 32}' as {kinds['user']})"
    taken = (
        f"from {asked} as asked join {scope.read('listable_items')} "
        f"on cast(listable_items.item_id as {text}) = cast(asked.item_id as {text})"
    )
    ids, moment = (
        f"{user} as user_id, listable_items.item_id",
        macro(engine.dialect, "epoch_to_utc", "position"),
    )
    # Under --goal, what is in the basket counts as had.
    kind = engine.dialect.literal(next(iter(model.method.ranking.goal_kinds()), None))
    blanks = f"cast({kind} as {text}) as kind, cast(null as {engine.dialect.type('double')}) as quantity"
    as_events = model.method.reads_events
    rating = engine.dialect.literal(float(model.values["high"]))
    model = model.with_tables(
        events=Subquery(
            f"select {ids}, {moment} as occurred_at, {blanks}, cast(null as {text}) as basket_id {taken}"
        ),
        ratings=Subquery(
            f"select {ids}, {rating} as rating, {moment} as rated_at {taken} where {not as_events}"
        ),
        users=Subquery(f"select {user} as user_id where false"),
        user_profiles=Subquery(f"select {user} as user_id, 0 as user_key where false"),
    )
    model = replace(
        model, method=replace(model.method, facts={**model.method.facts, "has_exclusions": False})
    )
    batch = model.batch()
    scope = batch.scope.with_values(n=n)
    lists = scope.bind(top_lists=top_lists(batch, scope)).read("top_recommendations")
    columns = "'basket' as user_id, rank, item_id, title, score, prediction, basis, reason, via_item_id"
    return f"select {columns} from {lists} order by rank"


def item_key(model: Model, item: Any) -> int:
    engine = model.engine
    for (key,) in engine.fetch(
        f"select item_key from {model.scope().read('listable_items')} where {among(engine, 'item', [item])}"
    ):
        return int(key)
    raise unknown_id(model, "item", item)


def unknown_id(model: Model, side: str, given: Any) -> InputError:
    engine, is_quick = model.engine, side == "user" or model.method.by_events
    advice = f"If it is new, run `sqlrec {'refresh' if is_quick else 'fit'}`."
    if side == "item" and (
        titled := engine.fetch(model.scope().with_values(title=str(given)).select("titled_items"))
    ):
        advice = f"That is a title; give its id: {' or '.join(row.item_text for row in titled)}."
    return InputError(
        f"The model knows no {side} {str(given)!r}.{spelling_hint(engine, side, str(given))} {advice}"
    )


def audience(model: Model, item: Any, n: int, is_as_fitted: bool) -> str:
    """Each user is scored for this one item.

    `is_as_fitted` says that they are offered what the fit offered.
    """
    key, batch = item_key(model, item), model.batch()
    scope = batch.scope.with_values(n=n, item_key=key)
    scope = scope.bind(
        target_pairs=batch.engine.prepared(f"select target, {key} as item_key from {scope.read('targets')}")
    )
    if model.method.by_events:
        totals = _softmax_totals(model, batch, is_as_fitted)
        scope = (
            scope.narrowed("next_links", f"item_key = {key}") if scope.values["ranker"] == "next" else scope
        )
        scope = scope.bind(softmax_totals=totals).with_values(unlinked_items="those asked")
        scope = scope.narrowed("event_candidates", f"item_key = {key}")
    elif "rank_links" in model.tables:
        scope = scope.narrowed("rank_links", f"item_key = {key}")
    blocks = batch.blocks_of_targets([scope], (lambda _: 10) if model.method.by_events else None)
    scope = batch.holding(
        "audience_places", scope.bind(item_scores=batch.collect_each("item_scores", blocks)[0])
    )
    if not batch.engine.count(scope.read("audience_places")):
        note("There is nobody who may be offered that item. --offer any includes those who have had it.")
    return scope.select("audience")


def _softmax_totals(model: Model, batch: Batch, is_as_fitted: bool) -> str:
    """A user's total takes all their links. The stored lists hold it for those who have not changed since."""
    engine, scope = batch.engine, batch.scope
    if scope.values["ranker"] != "next":
        return batch.scratch("softmax_totals")
    changed = model.scope().read("changed_users")
    totals = engine.prepared(
        f"select target, total from {scope.read('top_lists')} join {scope.read('targets')} using (user_id) "
        f"where rank = 1 and {is_as_fitted} and user_id not in (select user_id from {changed})"
    )
    if engine.count(totals) < batch.size:
        others = f"target not in (select target from {totals})"
        rest = {
            name: engine.prepared(f"select * from {scope.read(name)} where {others}") for name in batch.held
        }
        scope = scope.bind(**rest).with_values(unlinked_items="those asked")
        scope = scope.bind(
            target_pairs=engine.prepared(f"select target, 1 as item_key from {scope.read('targets')}")
        )
        engine.extend_scratch(totals, f"select * from {batch.collect('softmax_totals', scope)}")
    return totals

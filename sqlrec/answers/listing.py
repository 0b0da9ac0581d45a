"""Lists for some users, a group, a basket or everybody; and the users for an item."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlrec.answers import requests
from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import types
from sqlrec.engines.uploads import upload_rows
from sqlrec.execution.build import Build
from sqlrec.execution.steps import Answer, Held, Let, Step
from sqlrec.messages import counted, note
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model, basket_data
from sqlrec.models.ranking import Ranking
from sqlrec.schema import exclusions, ranges, rules
from sqlrec.schema.ids import id_types, spelling_hint
from sqlrec.schema.public import MODEL

# So many rows stand behind one user's score for one item, at the least.
_ROWS_PER_SCORE = 10


def under_rules(model: Model, more: Ranking, exclude: Any = None, asked: str | None = None) -> Model:
    """The model with a command's rules beside its own. `asked` is a table of the users whom it names."""
    engine, schema = model.engine, model.fit.schema
    method = replace(model.method, ranking=replace(model.method.ranking.with_rules(more), exclude=None))
    method = rules.with_real_names(engine, method, schema.item_columns) if more.per else method
    ranges.note_unread_columns(engine, more.only_tables())
    schema = replace(
        schema, ranges=[*schema.ranges, *(ranges.range_in(engine, name) for name in more.only_tables())]
    )
    pairs = [rules.pairs_in([table], "user_id", "item_id") for table in requests.excluded(engine, exclude)]
    exclusions.note_unmatched(engine, pairs, asked)
    model = replace(
        model, fit=replace(model.fit, method=method, schema=schema).excluding([*schema.exclusions, *pairs])
    )
    rules.check_rules(model)
    return model


def for_everybody(model: Model, n: int) -> str:
    build = model.answering()
    customers = model.data.get("users") or build.base.bound["users"]
    build.keep("requests", build.scope.select("unlisted_customers", customers=customers))
    scope = _with_lists(build, n)
    listed = scope.select("top_recommendations")
    if build.count("visitors"):
        theirs = (
            f"select {', '.join(MODEL['top_recommendations'].columns)} from {scope.read('explained_lists')}"
        )
        listed = f"select * from ({listed}) as listed union all {theirs}"
    return f"{listed}\norder by 1, 2"


def for_users(model: Model, asked: str, n: int, group: str | None = None) -> str:
    """`asked` is a table of `position` and `user_id`, with no user twice."""
    engine, fit, build = model.engine, model.fit, model.answering(asked)
    visitors = build.run([Held("visitors", by_target=False)]).scope.read("visitors")
    if unknown := engine.count(visitors):
        [(example,)] = engine.fetch(f"select user_id from {visitors} order by position limit 1")
        given = fit.ranker.visitors_list if fit.offered.new else "no list, as they have had nothing"
        outcome = "left out of the group" if group and build.count("targets") else f"given {given}"
        hint = spelling_hint(engine, "user", str(example))
        note(f"{counted(unknown, 'unknown user')} {'was' if unknown == 1 else 'were'} {outcome}.{hint}")
    if not group:
        return _with_lists(build, n).select("explained_lists")
    members = engine.fetch(f"select user_id from {asked} order by position")
    label = upload_rows(engine, {"user_id": "varchar"}, [(" + ".join(str(user) for (user,) in members),)])
    scoring = Answer("item_scores", fit.ranker.rows_per_target(fit, fit.facts.catalogue_items))
    build.run([Let({"n": n, "grouping": group, "members": build.count("targets")}), *fit.holding(), scoring])
    return build.scope.select("group_list", requests=label)


def _with_lists(build: Build[Fit], n: int) -> Scope:
    """A scope with the targets' `top_lists`, and with the visitors among the requests."""
    build.run([Held("visitors", by_target=False)])
    is_barring = (build.fit.bars_pairs or build.fit.has_ranges) and build.count("visitors") > 0
    if not is_barring:
        build.bind("barred_visitors", Subquery(f"select * from {build.scope.read('visitors')} where false"))
    # From here on, what is held is the targets', and not the visitors'.
    scope = build.run([Held("barred_visitors", by_target=False)] * is_barring).scope
    lists = build.run(build.fit.listing(n)).tables["top_lists"]
    if unlisted := build.count("targets") - build.engine.count_distinct(lists, "user_id"):
        note(f"Nothing is left to offer {counted(unlisted, 'user')}: they have had it all, or rules bar it.")
    return scope.bind(top_lists=lists).with_values(n=n, has_barred_visitors=is_barring)


def for_basket(model: Model, items: Sequence[Any], n: int, offer: str | None) -> str:
    """The list of a user who took only these items, in this order, or gave each the top rating."""
    engine, fit, kind = model.engine, model.fit, id_types(model.engine)["user"]
    for item in items:
        requests.item_key(model, item)
    if fit.ranker.basket_note:
        note(fit.ranker.basket_note)
    user = engine.dialect.as_text("'basket'")
    if types.is_number(kind) or kind == "uuid":
        user = f"cast('{'0' * 32}' as {kind})"
    known = model.scope().select("catalogued_requests", requests=requests.ids(engine, item=items))
    stranger = model.narrowed("false", "user_keys").with_data(
        **basket_data(engine.dialect, fit, Subquery(known), user)
    )
    stranger = replace(stranger, fit=fit.for_a_basket(offer))
    lists = stranger.answering().run(stranger.fit.listing(n)).scope.read("top_recommendations")
    if fit.ranker.offers_only_repeats and not offer:
        note("This ranker lists only what a user has had, and a basket's own items are left out.")
        lists += " where false"
    columns = "'basket' as user_id, rank, item_id, title, score, prediction, basis, reason, via_item_id"
    return f"select {columns} from {lists} order by rank"


def audience(model: Model, item: Any, n: int) -> str:
    """Scores each user for one item."""
    fit, given = model.fit, {"n": n, "item_key": requests.item_key(model, item)}
    rows = max(_ROWS_PER_SCORE, fit.ranker.rows_per_target(fit, 1))
    scoring: list[Step] = [Held("wanted_pairs"), Answer("wanted_scores", rows), Held("audience_places")]
    build = model.answering().run([Let(given), *fit.holding(), *scoring])
    if not build.count("audience_places"):
        others = "have" if fit.offered.new else "have not"
        note(f"There is nobody who may be offered that item. --offer any includes those who {others} had it.")
    return build.scope.select("audience")

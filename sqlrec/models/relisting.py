"""Whose stored lists a change can move, and their new lists."""

from collections.abc import Sequence

from sqlrec.execution.steps import Let
from sqlrec.models import stored_lists
from sqlrec.models.model import Model
from sqlrec.models.patches import Patch, patched


def relisting(
    model: Model, changed: str, patches: Sequence[Patch], new_items: str | None = None
) -> list[Patch]:
    """For the `changed` users and those who depend on them, and for whatever else has changed since the lists
    were stored: the items, their titles, and the tables that the rules read.
    """
    if not model.method.ranking.store_top:
        return []
    engine, now = model.engine, patched(model, patches)
    scope = now.scope().with_values(reserve=stored_lists.reserve_of(model.fit))
    rescored, seen = [model.scope().select("relisted_users", changed_users=changed)], []
    if stored_lists.has_pair_rules(model.fit):
        pairs = engine.prepared(scope.select("changed_pairs"))
        rescored.append(f"select user_id from {pairs}")
        seen.append(Patch("seen_pairs", f"select * from {pairs} where mark is not null", (pairs, "user_id")))
    if new_items:
        rescored += [scope.select("unfilled_lists"), *_meeting(now, new_items)]
    # A change to `items` moves lists, but no score, and so no reserve.
    moved, items = [], engine.prepared(scope.select("changed_items"))
    if engine.count(items):
        moved.append(scope.select("moved_lists", changed_items=items))
        states = f"select item_key, item_id, boost, categories, title from {items}"
        seen.append(Patch("seen_items", states, (items, "item_key")))
    reserves = []
    if model.method.ranking.has_item_rules:
        rescored.append(scope.select("unreserved_users"))
        reserves = _made_again(now, "reserves", rescored)
    return [*_made_again(patched(now, reserves), "top_lists", [*rescored, *moved]), *reserves, *seen]


def _meeting(model: Model, new_items: str) -> list[str]:
    """A query for the users whom the ranker leads to the new items, if it leads any."""
    fit, ranking = model.fit, model.method.ranking
    if not (steps := fit.ranker.meeting_new_items(fit)):
        return []
    depth = stored_lists.reserve_of(fit) if ranking.has_item_rules else ranking.store_top
    build = model.build().bind("new_items", new_items).run([Let({"n": depth}), *steps])
    return [f"select user_id from {build.base.bound['led_to_new_items']}"]


def _made_again(model: Model, table: str, whose: Sequence[str]) -> list[Patch]:
    engine, making = model.engine, stored_lists.listing if table == "top_lists" else stored_lists.reserving
    users = engine.prepared(" union ".join(f"select user_id from (\n{each}\n) as found" for each in whose))
    if not engine.count(users):
        return []
    rows = model.build().bind("requests", users).run(making(model.fit, "requests")).tables[table]
    return [Patch(table, f"select * from {rows}", (users, "user_id"))]

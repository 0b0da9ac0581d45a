"""Whose stored lists a change can move, and their new lists."""

from collections.abc import Sequence

from sqlrec.execution.steps import Let
from sqlrec.models import stored_lists
from sqlrec.models.model import Model
from sqlrec.models.patches import Patch, patched


def relisting(model: Model, changed: str, patches: Sequence[Patch], new_items: str | None = None) -> list[Patch]:
    """For the `changed` users and those who depend on them, and for whatever else has changed since the lists
    were stored: the items, their titles, and the tables that the rules read.
    """
    if not model.method.ranking.store_top:
        return []
    engine, fit, now = model.engine, model.fit, patched(model, patches)
    sizes = {"reserve": stored_lists.reserve_of(fit)}
    items = engine.prepared(now.scope().select("changed_items"))
    scope = now.scope().with_values(**sizes).bind(changed_items=items)
    whose = [model.scope().select("relisted_users", changed_users=changed)]
    seen = []
    if engine.count(items):
        whose.append(scope.select("moved_lists"))
        states = f"select item_key, item_id, boost, categories, title from {items}"
        seen.append(Patch("seen_items", states, (items, "item_key")))
    if stored_lists.has_pair_rules(fit):
        pairs = engine.prepared(scope.select("changed_pairs"))
        whose.append(f"select user_id from {pairs}")
        seen.append(Patch("seen_pairs", f"select * from {pairs} where mark is not null", (pairs, "user_id")))
    if new_items:
        whose.append(scope.select("unfilled_lists"))
        if meeting := fit.ranker.meeting_new_items(fit):
            depth = sizes["reserve"] if fit.method.ranking.has_item_rules else fit.method.ranking.store_top
            build = now.build().bind("new_items", new_items).run([Let({"n": depth}), *meeting])
            whose.append(f"select user_id from {build.base.bound['led_to_new_items']}")
    users = engine.prepared(" union ".join(f"select user_id from (\n{each}\n) as found" for each in whose))
    return [*_new_lists(now, users), *seen]


def _new_lists(model: Model, users: str) -> list[Patch]:
    if not model.engine.count(users):
        return []
    build = model.build().bind("requests", users).run(stored_lists.listing(model.fit, "requests"))
    return [Patch(name, f"select * from {build.tables[name]}", (users, "user_id")) for name in stored_lists.TABLES]

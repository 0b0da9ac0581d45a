"""Top-N lists for a batch of users: the same rows as `recommendations`, for less work."""

from collections.abc import Sequence

from sqlrec.compiler import Scope, Subquery
from sqlrec.execution.batch import Batch
from sqlrec.execution.predictions import predicted

_SHORTLISTED_PER_PLACE = 8
_POPULAR_ITEMS = 2000
_LINKS = 200  # About so many from each of a user's items. It only sizes the blocks.


def top_lists(batch: Batch, scope: Scope) -> str:
    """A scratch table of each target's first $n places, with their reasons."""
    scope = batch.holding("listed_pairs", scope.bind(list_places=list_places(batch, scope)))
    if scope.values["predicts_aside"]:
        asked = batch.engine.prepared(
            f"select 0 as position, user_id, item_id from {scope.read('listed_pairs')}"
        )
        rating = batch.of(asked, scope.with_values(by_events=False))
        answers = predicted(rating, [rating.scope])[0].read("requested_predictions")
        known = f"select user_id, item_id, prediction from {answers} where basis not like 'unknown%'"
        scope = scope.bind(predictions=batch.engine.prepared(known))
    # A reason takes a row for each of the user's items that leads to a listed one.
    rows = scope.values["n"] * scope.values["data_rows"] / max(scope.values["users"], 1) / 4
    cost = None if scope.values["ranker"] == "prediction" else lambda _: rows
    return batch.collect_each("top_lists", batch.blocks_of_targets([scope], cost))[0]


def list_places(batch: Batch, scope: Scope) -> str:
    """A scratch table of each target's first $n places."""
    if scope.values["has_item_rules"]:
        scope = batch.holding("item_rules", scope)
    if scope.values["bars_pairs"]:
        scope = batch.holding("excluded_pairs", scope)
    if scope.values["by_events"]:
        return _of_events(batch, scope)
    if scope.values["ranker"] == "prediction" or "boost" in scope.values:
        return batch.collect("list_places", scope)
    size = _SHORTLISTED_PER_PLACE * scope.values["n"] + 20
    is_large = scope.values["items"] > 4 * _POPULAR_ITEMS
    return _by_shortlist(batch, scope, [(size, 0), *[(5 * size, _POPULAR_ITEMS)] * is_large])


def _of_events(batch: Batch, scope: Scope) -> str:
    """Only linked items, and the first few of the rest, can reach a list."""
    scope = batch.holding("item_priors", scope).with_values(unlinked_items="the first few")
    if scope.values["ranker"] != "again":
        scope = batch.holding("list_heads", scope)
    # The candidates are read twice, for their total and for their scores.
    blocks = (
        [block.bind(event_candidates=Subquery(block.select("event_candidates"), is_small=True))]
        for [block] in batch.blocks_of_targets([scope])
    )
    return batch.collect_each("list_places", blocks)[0]


def _by_shortlist(batch: Batch, scope: Scope, sizes: Sequence[tuple[int, int]]) -> str:
    """Predictions are the costly part of a score. So a shortlist is scored first, and then a longer one, or
    at last all items, for the users whose list that leaves in doubt. `sizes` has $shortlist and $popular.
    """
    if not sizes:
        return batch.collect("list_places", scope)
    (size, popular), *longer = sizes
    short = scope.with_values(shortlist=size, popular=popular)
    history = scope.values["ratings"] / max(scope.values["users"], 1)
    reached = batch.blocks_of_targets([short], lambda items: min(items, _LINKS * history) + popular)
    [shortlist] = batch.collect_each("shortlist", reached)
    short = short.bind(shortlist=shortlist, target_pairs=shortlist, affinities=shortlist)
    lists = batch.collect("list_places", short)
    unsettled = batch.scratch("unsettled_users", short.bind(list_places=lists))
    if not batch.engine.count(unsettled):
        return lists
    rest = batch.of(unsettled, scope)
    again = _by_shortlist(rest, rest.scope, longer)
    return batch.scratch(
        "settled_places", scope.bind(first_places=lists, second_places=again, unsettled_users=unsettled)
    )

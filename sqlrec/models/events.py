"""The steps that every model of events has, and what it decides from them."""

from dataclasses import replace

from sqlrec.errors import SettingsError, StateError
from sqlrec.execution.steps import Estimate, Held, InBlocks, Step, Table
from sqlrec.facts import Facts
from sqlrec.messages import counted, note
from sqlrec.models.fit import Fit
from sqlrec.result import Result

LONGEST_HISTORY = 100  # As `longest_history()` in SQL.


def serving(fit: Fit) -> list[Step]:
    items = fit.facts.event_items
    by_item = InBlocks(
        "basket_totals", "basket_item_key", min(items, 20 * fit.facts.events / items), "first_items"
    )
    return [
        Table("user_versions", refreshed=True),
        Table("basket_items"),
        Table("basket_totals"),
        Table("best_companions", blocks=by_item),
    ]


def by_item(rows_per_item: float) -> InBlocks:
    return InBlocks("catalogue", "item_key", rows_per_item, "via_items")


def witnessing(fit: Fit) -> list[Step]:
    """For a ranker whose reasons may speak of other users. A file of its own supplies `linked_items`."""
    facts = fit.facts
    rows = min(facts.rows_per_user, LONGEST_HISTORY) * facts.events / facts.event_items / 8
    of_any_item = max(rows, 300) * min(facts.event_items / facts.catalogue_items, 1)
    return [Table("witnessed_occasions"), Table("common_links", blocks=by_item(of_any_item))]


def _liked_rating(rows: Result, fit: Fit) -> dict[str, float]:
    if not rows[0].ratings:
        return {"liked_rating": 0}
    found = Facts.among(rows.to_dicts()[0])
    low, high = fit.schema.scale or (found.low, found.high)
    stated = replace(found, low=low, high=high)
    return {
        "liked_rating": found.low
        if found.low == found.high or stated.look_like_counts
        else stated.usual_liked
    }


def _totals(rows: Result, fit: Fit) -> dict[str, float]:
    [found], ranking = rows, fit.method.ranking
    if not found.events:
        raise StateError(
            "There are no events to fit: none is stored, or all are returns or have no weight. "
            "Add some with `sqlrec load-events` or `sqlrec link-events`."
        )
    if not found.goal_events and ranking.goal:
        raise SettingsError(f"No event is of the kind that --goal names, {ranking.goal!r}.")
    if not found.event_users:
        note("No event has a user, so there are lists only for visitors and baskets.")
    if not found.timed_events:
        note("No event has a time, so each user has one occasion, and nothing is more recent than the rest.")
    if found.late_events:
        note(
            f"{counted(found.late_events, 'event')} came far later than the rest. The log is taken to end "
            "without them, and for trends they count as being at its end."
        )
    if found.cut_histories and fit.ranker.cuts_histories:
        users = counted(found.cut_histories, "user")
        note(
            f"{users} took over {LONGEST_HISTORY} items. "
            f"Their lists are built from the {LONGEST_HISTORY} that they took most, and most lately."
        )
    kept = {name: found[name] or 0 for name in rows.columns if hasattr(Facts, name)}
    decided = {} if ranking.offer else {"repeats_are_usual": fit.knowing(kept).facts.has_usual_repeats}
    return kept | decided | {"lesser_events": found.events - found.goal_events}


COUNTING: list[Step] = [
    Held("interactions", by_target=False),
    Estimate("totals", _liked_rating),
    Table("taken_interactions"),
    Table("time_span"),
    Estimate("event_totals", _totals),
]

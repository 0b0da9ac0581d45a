"""The steps that every model of events starts with, and what it decides from them."""

from collections.abc import Mapping
from typing import Any

from sqlrec.errors import SettingsError, StateError
from sqlrec.execution.steps import Estimate, Step, Table, Values
from sqlrec.messages import counted, note
from sqlrec.models import profiles
from sqlrec.result import Result

LONGEST_HISTORY = 500
_LARGEST_BASKET = 2000
_REPEATS_WORTH_OFFERING = 1 / 20


def event_steps() -> list[Step]:
    return [
        Estimate("rating_totals", _liked_rating),
        Table("taken_events"),
        Table("aged_events"),
        Estimate("event_totals", _totals),
        Table("user_versions", refreshed=True),
    ]


def companion_steps(values: Values) -> list[Step]:
    rows_per_item = max(int(min(values["event_items"], 20 * values["events"] / values["event_items"])), 1)
    by_item = "first_items", "basket_item_key", rows_per_item
    return [Table("basket_items"), Table("basket_totals"), Table("best_companions", in_blocks_of=by_item)]


def _liked_rating(rows: Result, values: Values) -> Mapping[str, float]:
    [totals] = rows.to_dicts()
    if not totals["ratings"]:
        return {"liked_rating": 0}
    low, high = values.get("scale") or (totals["low"], totals["high"])
    is_implicit = totals["low"] == totals["high"] or profiles.looks_like_counts(
        totals | {"low": low, "high": high}
    )
    return {"liked_rating": totals["low"] if is_implicit else profiles.usual_liked(low, high)}


def _totals(rows: Result, values: Values) -> Mapping[str, float]:
    found = {name: value or 0 for name, value in rows.to_dicts()[0].items()}
    if not found["events"]:
        raise StateError(
            "There are no events to fit: none is stored, or all are returns or weigh 0. "
            "Add some with `sqlrec load-events` or `sqlrec link-events`."
        )
    # A reason must not tell anybody that they bought what they only looked at.
    found["all_purchases"] = found.pop("purchases") == found["events"]
    if not found["goal_events"]:
        raise SettingsError(f"No event is of the kind that --goal names, {values['goal']!r}.")
    if not found["event_users"]:
        note("No event has a user, so there are lists only for visitors and baskets.")
    if not found["timed_events"]:
        note("No event has a time, so each user has one step, and nothing is more recent than the rest.")
    if late := found["late_events"]:
        note(
            f"{counted(late, 'event')} came far later than the rest. For trends, they count as the "
            f"latest of those."
        )
    if found["cut_histories"] and values["ranker"] == "next":
        users = counted(found["cut_histories"], "user")
        note(
            f"{users} took over {LONGEST_HISTORY} items, as bots do. Only their latest {LONGEST_HISTORY} "
            f"lead to others."
        )
    return {
        name: found[name]
        for name in found.keys() - {"goal_events", "timed_events", "late_events", "cut_histories"}
    }


def constants(values: Values) -> dict[str, Any]:
    usual = "any" if values.get("repeat_share", 0) >= _REPEATS_WORTH_OFFERING else "new"
    offer = values.get("offer", "any" if values["ranker"] == "again" else usual)
    return {
        "offer": offer,
        "offers_repeats": offer == "any",
        "include_rated": offer == "any",
        "liked_rating": values.get("liked", values.get("liked_rating", 0)),
        "verb": "bought" if values.get("all_purchases") else "chosen",
        "longest_history": LONGEST_HISTORY,
        "largest_basket": _LARGEST_BASKET,
        "unlinked_items": "all",
    }

"""The steps that every model of events starts with, and what it decides from them."""

from collections.abc import Mapping
from typing import Any

from sqlrec.errors import SettingsError, StateError
from sqlrec.execution.steps import Estimate, Step, Table, Values
from sqlrec.messages import counted, note
from sqlrec.models import profiles
from sqlrec.result import Result

LONGEST_HISTORY = 500
# Decided from the whole log before a fit or a trial, and stored with the fit.
READINGS = ("purchases_are_goal", "all_purchases", "repeats_are_usual")
_LARGEST_BASKET = 2000
_FEW_ROWS = 25
REPEATS_WORTH_OFFERING = 1 / 20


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


def reason_steps(values: Values) -> list[Step]:
    if not values["counts_links"]:
        return []
    history = min(values["events"] / max(values["event_users"], 1), LONGEST_HISTORY)
    by_item = "via_items", "item_key", max(int(history * values["events"] / values["event_items"] / 8), 300)
    return [Table("witnessed_steps"), Table("common_links", in_blocks_of=by_item)]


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
            "There are no events to fit: none is stored, or all are returns or have no weight. "
            "Add some with `sqlrec load-events` or `sqlrec link-events`."
        )
    found |= {name: values[name] for name in READINGS if name in values}
    found["lesser_events"] = found["events"] - found["goal_events"]
    if "offer" in values["automatic"]:
        found.setdefault("repeats_are_usual", found["repeat_share"] >= REPEATS_WORTH_OFFERING)
    if not found["goal_events"] and values["has_goal"]:
        raise SettingsError(f"No event is of the kind that --goal names, {values['goal']!r}.")
    if not found["event_users"]:
        note("No event has a user, so there are lists only for visitors and baskets.")
    if not found["timed_events"]:
        note("No event has a time, so each user has one occasion, and nothing is more recent than the rest.")
    if late := found["late_events"]:
        note(
            f"{counted(late, 'event')} came far later than the rest. The log is taken to end without "
            "them, and for trends they count as being at its end."
        )
    if found["cut_histories"] and values["ranker"] == "next":
        users = counted(found["cut_histories"], "user")
        note(
            f"{users} took over {LONGEST_HISTORY} items. Only their latest {LONGEST_HISTORY} lead to others."
        )
    return {
        name: found[name]
        for name in found.keys() - {"goal_events", "timed_events", "late_events", "cut_histories"}
    }


def constants(values: Values) -> dict[str, Any]:
    repeats = values.get("repeats_are_usual", values.get("repeat_share", 0) >= REPEATS_WORTH_OFFERING)
    usual = "any" if repeats else "new"
    offer = values.get("offer", "any" if values["ranker"] == "again" else usual)
    return {
        "offer": offer,
        "offers_repeats": offer == "any",
        "include_rated": offer == "any",
        "liked_rating": values.get("liked", values.get("liked_rating", 0)),
        **{name: bool(values.get(name)) for name in ("purchases_are_goal", "all_purchases")},
        "has_lesser_events": bool(values.get("lesser_events")),
        "longest_history": LONGEST_HISTORY,
        "largest_basket": _LARGEST_BASKET,
        "few_rows": _FEW_ROWS,
        "unlinked_items": "all",
    }

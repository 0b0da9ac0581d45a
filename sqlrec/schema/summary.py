"""`info`: what a schema holds, and how far its model is behind."""

from dataclasses import asdict
from typing import Any

from sqlrec.engines import Engine
from sqlrec.messages import DAY, counted, day_of, note
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model
from sqlrec.schema import fits
from sqlrec.schema.data import count_users
from sqlrec.schema.origin import read_origin
from sqlrec.schema.public import DESCRIBED


def rating_counts(engine: Engine, are_current: bool = False) -> dict[str, Any]:
    """With `are_current`, the caller knows that every row counts."""
    scope = fits.scope_of_data(engine)
    scope = scope.bind(current_ratings=scope.bound["ratings"]) if are_current else scope
    return engine.record(scope.select("rating_counts"))


def event_counts(engine: Engine) -> dict[str, Any]:
    counts = engine.record(fits.scope_of_data(engine).select("event_counts"))
    return counts | {"amount": counts["amount"] and round(counts["amount"], 4)}


def events_in_brief(engine: Engine) -> dict[str, Any]:
    """Where no ratings stand beside them, `event_users` is just `users`."""
    return {name.removeprefix("event_"): value for name, value in event_counts(engine).items()}


def note_unrated_zeros(engine: Engine, counts: dict[str, Any], remedy: str) -> None:
    if counts["lowest"] == 0 and counts["highest"] > 2:
        scope = fits.scope_of_data(engine).with_values(high=counts["highest"])
        for zeros, ratings in engine.fetch(scope.select("unrated_zeros")):
            note(
                f"{zeros / ratings:.0%} of the ratings are 0, and most others are high, so 0 may mean "
                f'"not rated". If it does, {remedy}.'
            )


def note_rows_left_out(counts: dict[str, Any]) -> None:
    if counts["unusable_rows"]:
        note(f"Left out {counted(counts['unusable_rows'], 'row')} with a NULL or a non-finite rating.")
    if counts["repeated_rows"]:
        note(
            f"Left out {counted(counts['repeated_rows'], 'row')} of repeated pairs; the latest rating counts."
        )


def _unlisted_ids(engine: Engine, name: str) -> Any:
    scope = fits.scope_of_data(engine).with_values(id_column=lambda _: f"{DESCRIBED[name]}_id")
    return engine.fetch(scope.select("unlisted_ids", described=scope.bound[name]))[0]


def note_unlisted_items(engine: Engine) -> None:
    if not engine.count(engine.qualified("items")):
        return
    found = _unlisted_ids(engine, "items")
    is_rated = engine.has_rows(engine.qualified("ratings"))
    if found.unlisted > found.named / 2:
        note(
            f"{found.unlisted:,} of the {counted(found.named, 'rated item' if is_rated else 'item')} have "
            "no row in items, so they have no title and pass no --where. Compare the ids: "
            f"{found.unlisted_example!r} is in the data, and items has {found.listed_example!r}."
        )


def note_unlisted_users(engine: Engine) -> None:
    """A shop may know only some of its customers, so it takes none at all to raise a doubt."""
    if count_users(engine):
        found = _unlisted_ids(engine, "users")
        if found.named and found.unlisted == found.named:
            note(
                f"None of the {counted(found.named, 'user')} in the data has a row in users. Compare the "
                f"ids: {found.unlisted_example!r} is in the data, and users has {found.listed_example!r}."
            )


def worth_showing(fit: Fit) -> dict[str, Any]:
    facts, predictor = fit.facts, fit.method.predictor
    internal = (
        "_work",
        "_margin",
        "_regulariser",
        "levels",
        "gap",
        "deviation",
        "catalogue_items",
        "held_out_ratings",
        "trial_sweeps",
        "factors_rmse",
    )
    kinds = {"converged": bool, "factors": int}
    numbers = {name: kinds.get(name, float)(value) for name, value in fit.parameters.items()} | asdict(facts)
    shown = {name: numbers[name] for name in fit.parameters if not name.endswith(internal)}
    if fit.method.reads_events:
        regularisers = {"user_reg": predictor.user_reg, "item_reg": predictor.item_reg}
        of_ratings = {name: shown.get(name) for name in ("ratings", "users", "items", "mean", "low", "high")}
        of_ratings |= {name: shown.get(name, given) for name, given in regularisers.items()}
        shown = {
            "users": facts.event_users,
            "items": facts.event_items,
            **(of_ratings if fit.method.predicts else {}),
        }
        shown |= {"events": facts.events, "offer": fit.offer, "repeat_share": facts.repeat_share}
    return {"ranker": fit.ranker.name, **shown}


def change_counts(model: Model) -> dict[str, int]:
    changed = model.scope().read("changed_users")
    ratings, users = model.engine.fetch(f"select sum(changed_ratings), count(*) from {changed}")[0]
    return {"changed_ratings": int(ratings or 0), "changed_users": users}


def summary(engine: Engine, format_version: int) -> dict[str, Any]:
    origin, model = read_origin(engine), fits.find_model(engine)
    fitted = dict.fromkeys(
        ("method", "settings", "fitted_at", "refreshed_at", "changed_ratings", "changed_users")
    )
    if model:
        changes = change_counts(model)
        known = {
            **model.record,
            **changes,
            "settings": model.method.written().partition(" ")[2] or "defaults",
        }
        fitted = {name: known[name] for name in fitted}
    kind = "snapshot" if origin.is_snapshot("ratings") else "linked"
    return {
        "engine": engine.dialect.name,
        "schema": engine.schema,
        "source": f"{kind}: {origin.label()}" if origin.links("ratings") else "loaded",
        **rating_counts(engine),
        "item_rows": engine.count(engine.qualified("items")),
        **fitted,
        "format_version": format_version,
        **({"event_source": f"linked: {origin.label('events')}"} if origin.links("events") else {}),
        **(counts if (counts := event_counts(engine))["events"] else {}),
        **({"user_source": f"linked: {origin.label('users')}"} if origin.links("users") else {}),
        "user_rows": count_users(engine),
        "fit_id": model.fit_id if model else None,
        "kept_fits": ", ".join(map(str, fits.earlier_ids(engine))) or None,
        "days_without_data": _days_without_data(engine),
    }


def _days_without_data(engine: Engine) -> int | None:
    """None, unless the silence has lasted for two days, and for twice as long as any recent pause."""
    [times] = engine.fetch(fits.scope_of_data(engine).select("arrivals"))
    if times.latest is None or times.present - times.latest <= 2 * max(times.longest_pause, DAY):
        return None
    days = int((times.present - times.latest) // DAY)
    note(
        f"The data has stopped arriving: its latest row is from {day_of(times.latest)}, "
        f"{counted(days, 'day')} ago. Check the job that loads it."
    )
    return days

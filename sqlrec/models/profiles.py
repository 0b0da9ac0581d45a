"""The steps that every predictor starts with: totals, keys, the baseline, and normalised ratings."""

import math
from collections.abc import Mapping

from sqlrec.errors import SettingsError, StateError
from sqlrec.execution.steps import Estimate, Iterate, Step, Table, Values
from sqlrec.messages import note
from sqlrec.result import Result

_SWEEPS = 10
_SUGGESTED_RATERS = 500


def profile_steps(estimates_regularisers: bool, predicts: bool = True) -> list[Step]:
    return [
        Estimate("totals", totals),
        Table("user_keys"),
        Table("item_keys"),
        Table("keyed_ratings"),
        *([Estimate("variance_components", _regularisers)] if estimates_regularisers else []),
        # The last sweep's two halves are in item_profiles and user_profiles.
        Iterate(
            [Table("user_biases", serves_as=["previous_user_biases"])],
            _SWEEPS - 1 if predicts else 1,
            "Baseline, sweep",
        ),
        Table("item_profiles"),
        Table("user_profiles", refreshed=True),
        Table("normalised_ratings", refreshed=True),
    ]


def totals(rows: Result, values: Values) -> dict[str, float]:
    found = rows.to_dicts()[0]
    if values.get("predictor") == "none":
        return found | {"mean": 1, "deviation": 0, "low": 1, "high": 1}
    if not found["ratings"]:
        advice = (
            "For events, use --method next"
            if values.get("events")
            else "Add some with `sqlrec load` or `sqlrec link`"
        )
        raise StateError(f"There are no ratings to fit. {advice}.")
    if found["low"] == found["high"]:
        found |= {"mean": found["low"], "deviation": 0}
    if values.get("scale"):
        found["low"], found["high"] = values["scale"]
    return found


def _regularisers(rows: Result, values: Values) -> dict[str, float]:
    from sqlrec.estimators.regression import regulariser

    return {
        f"{side}_reg": regulariser(
            values["ratings"], values[f"{side}s"], values["deviation"] ** 2, between, sizes
        )
        for side, sizes, between in sorted(rows)
        if f"{side}_reg" in values["automatic"]
    }


def usual_liked(low: float, high: float) -> float:
    return 8 if (low, high) == (1, 10) else low + 0.75 * (high - low)


def looks_like_counts(values: Values) -> bool:
    """Whether a few far-off values stretch the scale, so that its upper quarter no longer means liking."""
    is_yes_or_no = values["levels"] <= 2 and values["high"] - values["low"] <= 4
    if "liked" in values or is_yes_or_no or not values["deviation"]:
        return False
    return not -5 < (usual_liked(values["low"], values["high"]) - values["mean"]) / values["deviation"] < 3


def check(rows: Result, values: Values) -> Mapping[str, float]:
    """Refuse a pair pass that would run for hours, and say what is odd about the ratings."""
    limit = values.get("max_pair_work") or values.get("engines_pair_work", math.inf)
    work = {"user": rows[0].capped_work or 0, "item": values["item_work"]}
    for side, other in (("user", "item"), ("item", "user")):
        if side in values["compared_sides"] and work[side] > limit:
            remedies = [f"--max-raters {_SUGGESTED_RATERS}"] if side == "user" else []
            if work[other] <= limit:
                remedies.insert(0, f"--orientation {other} (under knn and ebcr; {work[other]:.1e} rows)")
            raise SettingsError(
                f"Comparing every two {side}s would join {work[side]:.1e} rows, past the limit of "
                f"{limit:.1e}. Nothing was changed.\nUse {' or '.join(remedies) or '--method baseline'}. "
                "To wait for it instead, raise --max-pair-work."
            )
    if not values["deviation"] and values["predictor"] != "none":
        note("Every rating is the same, so ratings carry no signal. Lists come from who chose what.")
    if values["counts"]:
        note(
            f"The values run from {values['low']:g} to {values['high']:g} about a mean of "
            f"{values['mean']:.3g}, "
            "so they look like counts, or hold a wild one. Lists come from who chose what, and predictions "
            "mean little. If they are ratings, correct that value or pass --liked."
        )
    if values["max_raters"]:
        note(f"Users are compared through each item's {values['max_raters']} most active raters.")
    return {}

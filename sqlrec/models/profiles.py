"""The steps that every predictor starts with: totals, keys, the baseline, and normalised ratings."""

from functools import partial

from sqlrec.errors import SettingsError, StateError
from sqlrec.execution.steps import Estimate, FoldIn, Iterate, Step, Table
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.result import Result
from sqlrec.settings import Scale

_SWEEPS = 10
_SUGGESTED_RATERS = 500
USER_KEYS: list[Step] = [Table("user_keys"), FoldIn([Table("refreshed_user_keys")])]


def profile_steps(estimates_regularisers: bool, scale: Scale | None = None) -> list[Step]:
    """They need the `catalogue`. A trial on part of the ratings keeps the `scale` of the whole."""
    return [
        Estimate("totals", partial(totals, scale=scale)),
        *USER_KEYS,
        Table("keyed_ratings"),
        *([Estimate("variance_components", _regularisers)] if estimates_regularisers else []),
        # The last sweep's two halves are in item_profiles and user_profiles.
        Iterate([Table("user_biases", serves_as=["previous_user_biases"])], _SWEEPS - 1, "Baseline, sweep"),
        Table("item_profiles"),
        Table("user_profiles", refreshed=True),
        Table("normalised_ratings", refreshed=True),
        Table("item_tallies"),
    ]


def totals(rows: Result, fit: Fit, scale: Scale | None = None) -> dict[str, float]:
    found = rows.to_dicts()[0]
    if not found["ratings"]:
        advice = (
            "For events, use --method next"
            if fit.facts.events
            else "Add some with `sqlrec load` or `sqlrec link`"
        )
        raise StateError(f"There are no ratings to fit. {advice}.")
    if found["low"] == found["high"]:
        found |= {"mean": found["low"], "deviation": 0}
    if stated := scale or fit.schema.scale:
        found["low"], found["high"] = stated
    return found


def _regularisers(rows: Result, fit: Fit) -> dict[str, float]:
    from sqlrec.estimators.regression import regulariser

    facts, predictor = fit.facts, fit.method.predictor
    sides = {"user": (facts.users, predictor.user_reg), "item": (facts.items, predictor.item_reg)}
    return {
        f"{side}_reg": regulariser(facts.ratings, sides[side][0], facts.deviation**2, between, sizes)
        for side, sizes, between in sorted(rows)
        if sides[side][1] is None
    }


def check(rows: Result, fit: Fit) -> None:
    """Refuse a pair pass that would run for hours, and say what is odd about the ratings."""
    facts, limit = fit.facts, fit.method.ranking.max_pair_work or fit.schema.max_pair_work
    work = {"user": rows[0].work or 0, "item": facts.item_work}
    for side, other in (("user", "item"), ("item", "user")):
        if side in (*fit.method.predictor.sides(), *fit.ranker.sides) and work[side] > limit:
            remedies = [f"--max-raters {_SUGGESTED_RATERS}"] if side == "user" else []
            if work[other] <= limit:
                remedies.insert(0, f"--orientation {other} (under knn and ebcr; {work[other]:.1e} rows)")
            raise SettingsError(
                f"Comparing every two {side}s would join {work[side]:.1e} rows, past the limit of "
                f"{limit:.1e}. Nothing was changed.\nUse {' or '.join(remedies) or '--method baseline'}. "
                "To wait for it instead, raise --max-pair-work."
            )
    if not facts.deviation and fit.method.predicts:
        note("Every rating is the same, so ratings carry no signal. Lists come from who chose what.")
    if fit.has_counts:
        note(
            f"The values run from {facts.low:g} to {facts.high:g} about a mean of {facts.mean:.3g}, "
            "so they look like counts, or hold a wild one. Lists come from who chose what, and predictions "
            "mean little. If they are ratings, correct that value or pass --liked."
        )
    if fit.has_panel:
        note(f"Users are compared through each item's {fit.traits.max_raters} most active raters.")

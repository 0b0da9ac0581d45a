"""Fits what turns results into chances: logistic regressions on all sampled users, with a hit or not."""

from collections.abc import Mapping

import numpy as np

from sqlrec.estimators.likelihoods import Logistic, design_of, logistic
from sqlrec.estimators.newton import Array, maximise
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import attributes, signals
from sqlrec.models.rankers.next.sample import Sample

_LEAST_SLOPE = 0.05


def of_results(sample: Sample, results: Array, totals: Array) -> dict[str, float]:
    terms = _of_the_user(sample, totals)
    lead = results - terms["cutoff"]
    terms |= {"above": np.maximum(lead, 0), "below": np.minimum(lead, 0)}
    weights = _fitted(
        sample, terms, signals.USUAL_CALIBRATION, dict.fromkeys(("above", "below"), _LEAST_SLOPE)
    )
    return {f"calibration_{name}": weight for name, weight in weights.items()}


def of_what_was_had(whole: Sample, totals: Array, numbers: Mapping[str, float]) -> float:
    """What to add to the weight of `had`. Under --offer new the sum does not learn it, yet a command may
    offer those items. With this, they are taken as often as their chances claim.
    """
    is_kept = whole.over_user(np.maximum, whole["competes"]) > 0
    whole, totals = whole.where(is_kept), totals[is_kept]
    competes = whole["competes"] > 0
    if competes.all():
        return 0
    rivals, had = whole.where(competes), whole.where(~competes)
    theirs = rivals.starts[whole.user_of[~competes]]
    terms = {name: term[theirs] for name, term in _of_the_user(rivals, totals[competes]).items()}
    knee = sum(numbers[f"calibration_{name}"] * term for name, term in terms.items())
    counts, shift = had["stands_for"] * had["users"], 0.0
    for step in 32 / 2 ** np.arange(16):
        lead = totals[~competes] + shift - terms["cutoff"]
        chances = logistic(
            knee + lead * np.where(lead > 0, numbers["calibration_above"], numbers["calibration_below"])
        )
        # Half a hit more, since none at all would have no finite weight.
        shift += step * np.sign(counts @ (had["is_hit"] - chances) + 0.5 - chances.mean())
    return shift


def of_visitors(whole: Sample, fit: Fit) -> dict[str, float]:
    """Each sampled user stands in for one with no history, on the items that such a one is shown.

    One who is in a segment does so twice: with it, and as a visitor of whom not even that is known.
    """
    usual, segments = signals.of_visitors(fit), attributes.signals(fit, "users")
    is_shown = whole["is_head"] + sum(whole[name] for name in segments)
    places = np.flatnonzero(is_shown), np.flatnonzero(whole["is_head"] * whole["in_a_segment"])
    rows, is_known = whole.at(np.concatenate(places)), np.repeat([1, 0], list(map(len, places)))
    terms = {name: rows[name] * (is_known if name in (*segments, "in_a_segment") else 1) for name in usual}
    lowest = dict.fromkeys([*segments, "trending_share"], 0.0) | {"rising_share": _LEAST_SLOPE}
    weights = _fitted(rows, terms | {"intercept": np.ones(len(rows))}, usual | {"intercept": 0}, lowest)
    return {"visitor_intercept": weights["intercept"]} | {
        f"visitor_{name}_weight": weights[name] for name in usual
    }


def _of_the_user(sample: Sample, totals: Array) -> dict[str, Array]:
    levels = {"intercept": np.ones(len(sample)), "cutoff": sample.cutoff(totals), "mass": sample.mass(totals)}
    return levels | {name: sample[name] for name in signals.OF_USERS}


def _fitted(
    rows: Sample, terms: Mapping[str, Array], usual: Mapping[str, float], lowest: Mapping[str, float]
) -> dict[str, float]:
    design = design_of(terms.values(), len(rows), len(terms))
    likelihood = Logistic(design, rows["is_hit"], rows["stands_for"] * rows["users"])
    bounds = np.array([lowest.get(name, -np.inf) for name in terms])
    return dict(
        zip(terms, maximise(likelihood, np.array([usual[name] for name in terms]), bounds)[0], strict=True)
    )

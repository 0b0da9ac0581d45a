"""Fits the stages of `next` to a sample, and judges each on the fold that it was not fitted to."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sqlrec.estimators import Fitted
from sqlrec.estimators.likelihoods import design_of
from sqlrec.estimators.newton import MAX_ITERATIONS, Array
from sqlrec.estimators.trees import Trees, rounded
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import calibration, signals
from sqlrec.models.rankers.next.sample import Sample
from sqlrec.models.rankers.next.weighted_sum import WeightedSum

_FOLDS = (0, 1)
_FEWEST_USERS_FOR_TREES = 300
# With fewer, which stage does best is mostly luck.
_FEWEST_USERS_TO_JUDGE = 30
# The weights under which the sum is a plain list. `again` goes on with what is trending.
_PLAIN_WEIGHTS = {
    "trending": {"rising": 1.0},
    "again": {"rising": 0.01, "own_rising": -0.01, "seen": 1.0, "times": 2.0, "occasions_since": -0.002},
}


def rough_sum(sample: Sample, fit: Fit) -> dict[str, float]:
    """Good enough to say which candidates belong on a shortlist."""
    summing = WeightedSum(sample.where(sample["competes"]), fit)
    return summing.numbers(summing.fitted()[0])


def all_stages(whole: Sample, fit: Fit) -> Fitted:
    """The lists go by whichever does best: a plain list, the sum, or the sum with trees."""
    sample = whole.where(whole["competes"])
    summing, folds, unseen = WeightedSum(sample, fit), sample["fold"], np.zeros(len(sample))
    weights, history = summing.fitted()
    for fold in _FOLDS:
        of_the_other = summing.fitted(folds != fold, weights)[0]
        unseen[folds == fold] = summing.totals(sample.where(folds == fold), of_the_other)
    corrections, trees = _trees(sample, summing.totals(sample, weights), summing.heeded(weights))
    results = {**({"trees": _corrected(sample, unseen, corrections)} if trees else {}), "sum": unseen}
    figures, users = _figures(sample, results, fit)
    best = max(figures, key=figures.__getitem__) if users >= _FEWEST_USERS_TO_JUDGE else "sum"
    if best in _PLAIN_WEIGHTS:
        weights = summing.in_order(_PLAIN_WEIGHTS[best])
        results[best] = unseen = summing.totals(sample, weights)

    numbers = summing.numbers(weights) | calibration.of_results(sample, results[best], unseen)
    numbers["had_weight"] += calibration.of_what_was_had(whole, summing.totals(whole, weights), numbers)
    numbers |= calibration.of_visitors(whole, fit) | (trees if best == "trees" else {})
    numbers |= {f"{name}_ndcg": figure for name, figure in figures.items()}
    numbers |= {"held_out_users": users, "held_out_ndcg": figures[best]} if figures else {}
    return Fitted(
        "next", numbers, [{"log_likelihood": each} for each in history], len(history) < MAX_ITERATIONS
    )


def _trees(sample: Sample, totals: Array, heeded: list[str]) -> tuple[Array, dict[str, float]]:
    """Each shortlisted row's correction by the trees of the other fold; and the trees of both."""
    places, corrections = np.flatnonzero(sample["is_shortlisted"]), np.zeros(len(sample))
    rows = sample.where(sample["is_shortlisted"])
    teaches, folds = rows.has_a_hit() > 0, rows["fold"]
    teachers_by_fold = np.bincount(folds[rows.starts].astype(int), teaches[rows.starts], len(_FOLDS))
    if min(teachers_by_fold) < _FEWEST_USERS_FOR_TREES / len(_FOLDS):
        return corrections, {}
    of_the_sum = {
        "total": rounded(totals[places]),
        "softmax": rounded((totals - sample.mass(totals))[places]),
    }
    names = [*heeded, *signals.ONLY_FOR_TREES, *of_the_sum]
    columns = (of_the_sum[name] if name in of_the_sum else rows[name] for name in names)
    design = design_of(columns, len(rows), len(names), np.float32)

    def fitted(among: Any) -> Trees:
        return Trees(design[among], of_the_sum["total"][among], rows.user_of[among], rows["is_hit"][among])

    for fold in _FOLDS:
        corrections[places[folds == fold]] = fitted(teaches & (folds != fold)).corrections(
            design[folds == fold]
        )
    return corrections, fitted(teaches).numbers(names)


def _corrected(sample: Sample, totals: Array, corrections: Array) -> Array:
    """As in `next_scores.sql`."""
    cutoff = sample.cutoff(totals)
    lead = totals + corrections - cutoff
    return np.where(totals >= cutoff, cutoff + (lead + np.sqrt(lead**2 + 0.1)) / 2, totals)


def _figures(sample: Sample, results: Mapping[str, Array], fit: Fit) -> tuple[dict[str, float], int]:
    """nDCG@10 on what the fit offers, and of how many lists. The later stages come first, to win a tie."""
    wanted = sample["new_hits"] * fit.offered.new + sample["repeat_hits"] * fit.offered.had
    is_offered = (wanted > 0) & ((sample["had"] > 0) | fit.offered.new)
    offered = sample.where(is_offered)
    if not len(offered):
        return {}, 0
    places = {name: offered.places(result[is_offered]) for name, result in results.items()}
    places |= {"again": offered["by_again"]} if fit.offered.had else {}
    places |= {"trending": offered.places(offered["rising"])}
    figures = {name: offered.ndcg(each, wanted[is_offered]) for name, each in places.items()}
    return figures, round(offered["users"][offered.starts].sum())

"""Fits the stages of `next` to a sample: the sum, the trees, and the calibration."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from sqlrec.estimators import Fitted
from sqlrec.estimators.likelihoods import Logistic, Softmax
from sqlrec.estimators.newton import MAX_ITERATIONS, Array, maximise
from sqlrec.estimators.trees import Trees, rounded
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import signals
from sqlrec.models.rankers.next.sample import Sample

Numbers = dict[str, float]

_FOLDS = range(2)
_FEWEST_USERS_FOR_TREES = 300
# With fewer, which stage does best is mostly luck.
_FEWEST_USERS_TO_JUDGE = 30
_LEAST_SLOPE = 0.05
# The weights under which the sum is a plain list. `again` goes on with what is trending.
_PLAIN_WEIGHTS = {
    "trending": {"rising": 1.0},
    "again": {"rising": 0.01, "own_rising": -0.01, "seen": 1.0, "times": 2.0, "occasions_since": -0.002},
}


class Sum:
    """The weights maximise the softmax likelihood of the hits, among the candidates alone."""

    def __init__(self, sample: Sample, fit: Fit) -> None:
        self._signals, self._sample = signals.of_the_sum(fit), sample
        self._scales = {each.name: _typical(sample[each.name]) for each in self._signals if each.has_scale}

    def design(self, sample: Sample) -> Iterable[Array]:
        for each in self._signals:
            yield (
                np.log1p(sample[each.name] / self._scales[each.name]) if each.has_scale else sample[each.name]
            )

    def fitted(self, among: Any = True, start: Array | None = None) -> tuple[Array, list[float]]:
        rows = self._sample.where(self._sample.has_a_hit() * among)
        usual = np.array([each.usual for each in self._signals])
        if not len(rows):
            return usual, []
        design = _matrix(self.design(rows), len(rows), len(usual), float)
        lowest = np.array([0 if each.only_raises else -np.inf for each in self._signals])
        likelihood = Softmax(design, rows.user_of, rows["is_hit"], rows["stands_for"])
        weights, history = maximise(likelihood, usual, lowest, start)
        return weights, [value / len(rows.starts) for value in history]

    def totals(self, sample: Sample, weights: Array) -> Array:
        return sum((x * weight for x, weight in zip(self.design(sample), weights, strict=True)), np.zeros(1))

    def heeded(self, weights: Array) -> list[str]:
        """Links are the costly signals. If the trees pass over those with no weight, SQL need not sum them."""
        weighed = zip(self._signals, weights, strict=True)
        return [each.name for each, weight in weighed if weight or not each.has_scale]

    def plain(self, name: str) -> Array:
        return np.array([_PLAIN_WEIGHTS[name].get(each.name, 0) for each in self._signals])

    def numbers(self, weights: Array) -> Numbers:
        named = {f"{each.name}_weight": weight for each, weight in zip(self._signals, weights, strict=True)}
        return named | {f"{name}_scale": scale for name, scale in self._scales.items()}


def rough_sum(sample: Sample, fit: Fit) -> Numbers:
    """Good enough to say which candidates belong on a shortlist."""
    stage = Sum(sample.where(sample["competes"]), fit)
    return stage.numbers(stage.fitted()[0])


def all_stages(whole: Sample, fit: Fit) -> Fitted:
    """Each stage is judged on users whom it was not fitted to, and is used only if it does no worse."""
    sample = whole.where(whole["competes"])
    stage, folds = Sum(sample, fit), sample["fold"]
    weights, history = stage.fitted()
    totals, unseen = stage.totals(sample, weights), np.zeros(len(sample))
    for fold in _FOLDS:
        unseen[folds == fold] = stage.totals(
            sample.where(folds == fold), stage.fitted(folds != fold, weights)[0]
        )
    corrections, trees = _trees(sample, totals, stage.heeded(weights))
    results = {"sum": unseen, **({"trees": _corrected(sample, unseen, corrections)} if trees else {})}
    figures, users = _figures(sample, results, fit)
    best = max(figures, key=figures.__getitem__) if users >= _FEWEST_USERS_TO_JUDGE else "sum"
    if best in _PLAIN_WEIGHTS:
        results[best] = totals = stage.totals(sample, weights := stage.plain(best))
    numbers = stage.numbers(weights) | (trees if best == "trees" else {})
    numbers |= _calibration(sample, results[best], totals if best in _PLAIN_WEIGHTS else unseen)
    numbers["had_weight"] += _level_of_the_unlearned(whole, stage.totals(whole, weights), numbers)
    numbers |= _for_visitors(whole, fit) | {f"{name}_ndcg": figure for name, figure in figures.items()}
    numbers |= {"held_out_users": users, **({"held_out_ndcg": figures[best]} if figures else {})}
    return Fitted(
        "next", numbers, [{"log_likelihood": each} for each in history], len(history) < MAX_ITERATIONS
    )


def _trees(sample: Sample, totals: Array, heeded: list[str]) -> tuple[Array, Numbers]:
    """Each shortlisted row's correction by the trees of the other folds; and the trees of all."""
    is_shortlisted, corrections = sample["is_shortlisted"] > 0, np.zeros(len(sample))
    rows = sample.where(is_shortlisted)
    teaches, folds = rows.has_a_hit() > 0, rows["fold"]
    if teaches[rows.starts].sum() < _FEWEST_USERS_FOR_TREES:
        return corrections, {}
    names = [*heeded, *signals.ONLY_FOR_TREES]
    of_the_sum = {"total": totals[is_shortlisted], "softmax": (totals - sample.mass(totals))[is_shortlisted]}
    columns = (
        rounded(of_the_sum[name]) if name in of_the_sum else rows[name] for name in (*names, *of_the_sum)
    )
    read = _matrix(columns, len(rows), len(names) + len(of_the_sum), np.float32)

    def fitted(among: Any) -> Trees:
        return Trees(
            read[among], rounded(of_the_sum["total"][among]), rows.user_of[among], rows["is_hit"][among]
        )

    for fold in _FOLDS:
        theirs = np.flatnonzero(is_shortlisted)[folds == fold]
        corrections[theirs] = fitted(teaches & (folds != fold)).corrections(read[folds == fold])
    return corrections, fitted(teaches).numbers([*names, *of_the_sum])


def _corrected(sample: Sample, totals: Array, corrections: Array) -> Array:
    cutoff = sample.cutoff(totals)
    lead = totals + corrections - cutoff
    return np.where(totals >= cutoff, cutoff + (lead + np.sqrt(lead**2 + 0.1)) / 2, totals)


def _figures(sample: Sample, results: Mapping[str, Array], fit: Fit) -> tuple[Numbers, int]:
    """nDCG@10 on what the fit offers, of the last stage first, so that it wins a tie; and of how many users."""
    wanted = sample["new_hits"] * (fit.offer != "again") + sample["repeat_hits"] * (fit.offer != "new")
    is_offered = (wanted > 0) & ((sample["had"] > 0) | (fit.offer != "again"))
    offered = sample.where(is_offered)
    if not len(offered):
        return {}, 0
    places = {name: offered.places(result[is_offered]) for name, result in reversed(list(results.items()))}
    places |= {"trending": offered.places(offered["rising"])}
    places |= {} if fit.offer == "new" else {"again": offered["by_again"]}
    return {name: offered.ndcg(each, wanted[is_offered]) for name, each in places.items()}, len(
        offered.starts
    )


def _calibration(sample: Sample, results: Array, totals: Array) -> Numbers:
    cutoff, usual = sample.cutoff(totals), signals.USUAL_CALIBRATION
    terms = {"intercept": np.ones(len(sample)), "cutoff": cutoff, "mass": sample.mass(totals)}
    terms |= {"above": np.maximum(results - cutoff, 0), "below": np.minimum(results - cutoff, 0)}
    terms |= {name: sample[name] for name in signals.OF_USERS}
    weights = _logistic(sample, terms, usual, dict.fromkeys(("above", "below"), _LEAST_SLOPE))
    return {f"calibration_{name}": weight for name, weight in weights.items()}


def _level_of_the_unlearned(whole: Sample, totals: Array, numbers: Numbers) -> float:
    """Under --offer new, no weight was learned for having had an item. A command may offer those all the same."""
    competing = np.where(whole["competes"] > 0, totals, -1e3)
    terms = {
        "intercept": 1,
        "cutoff": np.maximum(whole.cutoff(competing), totals.min()),
        "mass": whole.mass(competing),
    }
    terms |= {name: whole[name] for name in signals.OF_USERS}
    knee = sum(numbers[f"calibration_{name}"] * term for name, term in terms.items())
    is_unlearned = (whole["competes"] == 0) & (terms["mass"] > -500)
    rows, gaps = whole.where(is_unlearned), (totals - terms["cutoff"])[is_unlearned]

    def excess(shift: float) -> float:
        slopes = np.where(gaps + shift > 0, numbers["calibration_above"], numbers["calibration_below"])
        chances = expit(np.asarray(knee)[is_unlearned] + slopes * (gaps + shift))
        return float(rows["stands_for"] * rows["users"] @ (chances - rows["is_hit"])) + shift / 10

    return round(float(brentq(excess, -1e8, 1e8)), 4)


def _for_visitors(whole: Sample, fit: Fit) -> Numbers:
    """Every sampled user stands in for one of whom nothing is known, on the items that such a one is shown."""
    usual = signals.of_visitors(fit)
    favoured = sum(whole[name] for name in usual if name.startswith("segment"))
    rows = whole.where(whole["is_head"] + favoured)
    terms = {"intercept": np.ones(len(rows))} | {name: rows[name] for name in usual}
    lowest = dict.fromkeys(usual, 0.0) | {"rising_share": _LEAST_SLOPE}
    weights = _logistic(rows, terms, {"intercept": 0} | usual, lowest)
    return {"visitor_intercept": weights["intercept"]} | {
        f"visitor_{name}_weight": weights[name] for name in usual
    }


def _logistic(rows: Sample, terms: Mapping[str, Array], usual: Numbers, lowest: Numbers) -> Numbers:
    design = _matrix(terms.values(), len(rows), len(terms), float)
    likelihood = Logistic(design, rows["is_hit"], rows["stands_for"] * rows["users"])
    weights, _ = maximise(
        likelihood,
        np.array([usual[name] for name in terms]),
        np.array([lowest.get(name, -np.inf) for name in terms]),
    )
    return dict(zip(terms, weights, strict=True))


def _matrix(columns: Iterable[Array], rows: int, width: int, kind: type) -> Any:
    matrix: Any = np.empty((rows, width), kind)
    for place, column in enumerate(columns):
        matrix[:, place] = column
    return matrix


def _typical(sizes: Array) -> float:
    """The geometric mean, where the signal reaches a candidate at all."""
    return float(f"{np.exp(np.log(sizes[sizes > 0]).mean()):.6g}") if sizes.any() else 1.0

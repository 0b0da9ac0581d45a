"""The weights of `next`: the softmax likelihood of held-out events, by Newton's method within bounds."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import lsq_linear

from sqlrec.estimators import Fitted

Array = NDArray[np.float64]

_RIDGE = 1.0
_MAX_ITERATIONS = 40
_TOLERANCE = 1e-7
# Engines sum in different orders. At this many digits they agree on the weights, and so on the lists.
_DIGITS = 6


def fit_signals(
    sample: Mapping[str, Any],
    links: Sequence[str],
    ways: Sequence[str],
    own: Mapping[str, str],
    start: Mapping[str, float],
) -> Fitted:
    """`sample` holds the rows of `weight_sample.sql`, and `own` the items' own signals' columns."""
    pair = sample["target"].astype(np.int64) << 32 | sample["item_key"].astype(np.int64)
    has_hit = np.isin(sample["target"], sample["target"][sample["is_hit"] > 0])
    _, firsts, row_of = np.unique(pair[has_hit], return_index=True, return_inverse=True)
    sample = {name: np.asarray(column)[has_hit] for name, column in sample.items()}

    signals = [f"{link}_{way}" for link in links for way in ways]
    design, scales = np.zeros((len(firsts), len(signals) + len(own)), order="F"), {}
    for number, link in enumerate(links, 1):
        rows = np.flatnonzero(sample["signal_key"] == number)
        for way in ways if len(rows) else ():
            x, name = sample[f"of_{way}"][rows], f"{link}_{way}"
            scales[f"{name}_scale"] = scale = float(f"{np.exp(np.log(x).mean()):.{_DIGITS}g}")
            design[row_of[rows], signals.index(name)] = np.log1p(x / scale)
    design[:, len(signals) :] = np.log1p(np.column_stack([sample[column][firsts] for column in own.values()]))

    names = [f"{signal}_weight" for signal in (*signals, *own)]
    lowest = np.array([0.0] * len(signals) + [-np.inf] * len(own))
    likelihood = _Likelihood(design, *(sample[name][firsts] for name in ("target", "is_hit", "stands_for")))
    weights, history = _maximise(likelihood, np.array([start[name] for name in names]), lowest)
    found = {name: round(float(weight), _DIGITS) for name, weight in zip(names, weights, strict=True)}
    return Fitted("next", scales | found, history, len(history) < _MAX_ITERATIONS)


class _Likelihood:
    """Each user counts once, however many hits they have. Rows are sorted by user."""

    def __init__(self, design: Array, users: Array, is_hit: Array, stands_for: Array) -> None:
        self.design, self._log_counts = design, np.log(stands_for.astype(float))
        _, self._starts, self._user_of = np.unique(users, return_index=True, return_inverse=True)
        self._hits = (is_hit / np.add.reduceat(is_hit.astype(float), self._starts)[self._user_of]) @ design
        self.users = len(self._starts)

    def at(self, weights: Array) -> tuple[float, Array]:
        """The log-likelihood, and each candidate's chance."""
        scores = self.design @ weights + self._log_counts
        tops = np.maximum.reduceat(scores, self._starts)
        masses = np.exp(scores - tops[self._user_of])
        totals = np.add.reduceat(masses, self._starts)
        return float(self._hits @ weights - (tops + np.log(totals)).sum()), masses / totals[self._user_of]

    def slope_and_bend(self, chances: Array) -> tuple[Array, Array]:
        weighted = self.design * chances[:, None]
        expected = np.column_stack([np.add.reduceat(column, self._starts) for column in weighted.T])
        return self._hits - expected.sum(0), weighted.T @ self.design - expected.T @ expected


def _maximise(likelihood: _Likelihood, start: Array, lowest: Array) -> tuple[Array, list[dict[str, float]]]:
    """The ridge pulls towards `start`, so that a small log still gets a sensible list."""

    def penalised(weights: Array) -> tuple[float, Array]:
        value, chances = likelihood.at(weights)
        return value - _RIDGE / 2 * float(((weights - start) ** 2).sum()), chances

    weights, history = start, list[dict[str, float]]()
    value, chances = penalised(weights)
    while len(history) < _MAX_ITERATIONS:
        history.append({"log_likelihood": value / likelihood.users})
        slope, bend = likelihood.slope_and_bend(chances)
        root = np.linalg.cholesky(bend + _RIDGE * np.eye(len(start)))
        pull = np.linalg.solve(root, slope - _RIDGE * (weights - start))
        step = lsq_linear(root.T, pull, (lowest - weights, np.inf), method="bvls").x
        while (tried := penalised(weights + step))[0] < value - 1e-9 * abs(value):
            step /= 2
        weights, (value, chances) = np.maximum(weights + step, lowest), tried
        if np.abs(step).max() < _TOLERANCE**0.5:
            break
    return weights, history

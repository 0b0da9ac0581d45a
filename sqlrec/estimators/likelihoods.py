"""The likelihoods of hits among sampled candidates, each of which stands for some that were left out."""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from sqlrec.estimators.newton import Array

_ROWS_AT_ONCE = 4096  # So many stay in the processor's cache.


class Softmax:
    """Each hit is drawn from among its user's candidates. A user counts once, however many hits they have.

    Rows are sorted by user, and each user has a hit.
    """

    def __init__(self, design: Array, users: Array, is_hit: Array, stands_for: Array) -> None:
        self._design, self._log_counts = design, np.log(stands_for)
        _, self._starts, self._user_of = np.unique(users, return_index=True, return_inverse=True)
        hits = is_hit * stands_for
        self._hits = (hits / np.add.reduceat(hits, self._starts)[self._user_of]) @ design

    def at(self, weights: Array) -> tuple[float, Array]:
        scores = self._design @ weights + self._log_counts
        tops = np.maximum.reduceat(scores, self._starts)
        masses = np.exp(scores - tops[self._user_of])
        totals = np.add.reduceat(masses, self._starts)
        return float(self._hits @ weights - (tops + np.log(totals)).sum()), masses / totals[self._user_of]

    def slope_and_bend(self, chances: Array) -> tuple[Array, Array]:
        by_user = csr_array((chances, np.arange(len(chances)), np.append(self._starts, len(chances))))
        expected = by_user @ self._design
        return self._hits - expected.sum(0), _gram(self._design, chances) - expected.T @ expected


class Logistic:
    """Each candidate is a hit or not, whatever the others are."""

    def __init__(self, design: Array, is_hit: Array, stands_for: Array, offset: Array | float = 0) -> None:
        self._design, self._is_hit, self._counts, self._offset = design, is_hit, stands_for, offset

    def at(self, weights: Array) -> tuple[float, Array]:
        log_odds = self._design @ weights + self._offset
        return float(self._counts @ (self._is_hit * log_odds - np.logaddexp(0, log_odds))), expit(log_odds)

    def slope_and_bend(self, chances: Array) -> tuple[Array, Array]:
        slope = (self._counts * (self._is_hit - chances)) @ self._design
        return slope, _gram(self._design, self._counts * chances * (1 - chances))


def _gram(design: Array, weights: Array) -> Array:
    gram, roots = np.zeros((design.shape[1],) * 2), np.sqrt(weights)[:, None]
    for first in range(0, len(design), _ROWS_AT_ONCE):
        rows = design[first : first + _ROWS_AT_ONCE] * roots[first : first + _ROWS_AT_ONCE]
        gram += rows.T @ rows
    return gram

"""The likelihoods of hits among sampled candidates, each of which stands for some that were left out."""

from collections.abc import Iterable
from typing import Any

import numpy as np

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
        expected = np.column_stack(
            [np.add.reduceat(column * chances, self._starts) for column in self._design.T]
        )
        return self._hits - expected.sum(0), _gram(self._design, chances) - expected.T @ expected


class Logistic:
    """Each candidate is a hit or not, whatever the others are."""

    def __init__(self, design: Array, is_hit: Array, stands_for: Array) -> None:
        self._design, self._is_hit, self._counts = design, is_hit, stands_for

    def at(self, weights: Array) -> tuple[float, Array]:
        log_odds = self._design @ weights
        return float(self._counts @ (self._is_hit * log_odds - np.logaddexp(0, log_odds))), logistic(log_odds)

    def slope_and_bend(self, chances: Array) -> tuple[Array, Array]:
        slope = (self._counts * (self._is_hit - chances)) @ self._design
        return slope, _gram(self._design, self._counts * chances * (1 - chances))


def logistic(log_odds: Array) -> Array:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def design_of(columns: Iterable[Array], rows: int, width: int, kind: type = float) -> Any:
    """A column at a time, so that no second copy is held."""
    design: Any = np.empty((rows, width), kind, order="F")
    for place, column in enumerate(columns):
        design[:, place] = column
    return design


def _gram(design: Array, weights: Array) -> Array:
    gram, roots = np.zeros((design.shape[1],) * 2), np.sqrt(weights)[:, None]
    for first in range(0, len(design), _ROWS_AT_ONCE):
        rows = design[first : first + _ROWS_AT_ONCE] * roots[first : first + _ROWS_AT_ONCE]
        gram += rows.T @ rows
    return gram

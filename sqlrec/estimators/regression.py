"""Least squares from sums of products, and the baseline's regularisers from sums of squares."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import nnls

# Sums of products by the names of two variables; the one to be predicted is `target`.
Moments = Mapping[tuple[str, str], float]

# How far a mixing weight is expected to lie from its starting value.
_PRIOR_DEVIATION = 0.3
_REGULARISER_RANGE = (1.0, 25.0)


def _normal_equations(moments: Moments, names: Iterable[str]) -> tuple[NDArray[np.float64], ...]:
    gram = np.array([[moments[one, another] for another in names] for one in names])
    return gram, np.array([moments[name, "target"] for name in names])


def ridge_towards(start: Mapping[str, float], moments: Moments, rows: int) -> dict[str, float]:
    """Least squares with a prior at `start`, which few rows hardly move and many outweigh."""
    gram, target = _normal_equations(moments, start)
    pull = max(moments["target", "target"] / rows, 1e-12) / _PRIOR_DEVIATION**2
    weights = np.linalg.solve(gram + pull * np.eye(len(start)), target + pull * np.array([*start.values()]))
    return dict(zip(start, weights, strict=True))


def non_negative(names: Sequence[str], moments: Moments) -> dict[str, float]:
    gram, target = _normal_equations(moments, names)
    # The slight ridge makes the answer unique where two variables move together.
    root = np.linalg.cholesky(gram + 1e-5 * np.trace(gram) * np.eye(len(names)))
    return dict(zip(names, nnls(root.T, np.linalg.solve(root, target))[0], strict=True))


def regulariser(
    rows: int, groups: int, variance: float, between_squares: float, squared_sizes: float
) -> float:
    """The variance within groups over that between them: what empirical Bayes adds to a group's size."""
    least, most = _REGULARISER_RANGE
    if not 1 < groups < rows:
        return most
    within = (rows * variance - between_squares) / (rows - groups)
    between = (between_squares - (groups - 1) * within) / (rows - squared_sizes / rows)
    return float(np.clip(within / between, least, most)) if between > 0 else most

"""Least squares on a bounded sample, and the baseline's regularisers from sums of squares."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import nnls

Sample = Sequence[Sequence[float]]  # Its last column is the one to be predicted.

# How far a mixing weight is expected to lie from its starting value.
_PRIOR_DEVIATION = 0.3
_REGULARISER_RANGE = (1.0, 25.0)


def ridge_towards(start: Sequence[float], sample: Sample) -> list[float]:
    """Least squares with a prior at `start`, which few rows hardly move and many outweigh."""
    table = np.array(sample, dtype=float)
    design, target = table[:, :-1], table[:, -1]
    pull = max(np.mean(target**2), 1e-12) / _PRIOR_DEVIATION**2
    return list(
        np.linalg.solve(
            design.T @ design + pull * np.eye(len(start)), design.T @ target + pull * np.array(start)
        )
    )


def margins(sample: Sample, coverage: float) -> list[float]:
    """A non-negative regression of the error's size, stretched until that share of the errors is inside."""
    table = np.array(sample, dtype=float)
    design, errors = table[:, :-1], table[:, -1]
    gram = design.T @ design
    # The slight ridge makes the answer unique where two variables move together.
    root = np.linalg.cholesky(gram + 1e-5 * np.trace(gram) * np.eye(len(gram)))
    shape = nnls(root.T, np.linalg.solve(root, design.T @ errors))[0]
    shape[0] += 1e-6  # No margin may be 0: errors are measured in margins.
    return list(shape * np.quantile(errors / (design @ shape), coverage))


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

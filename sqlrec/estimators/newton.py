"""Maximises a concave log-likelihood within bounds, by Newton's method."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import lsq_linear

Array = NDArray[np.float64]

MAX_ITERATIONS = 40
_RIDGE = 1.0
_LEAST_STEP = 1e-3
# Engines sum in different orders. At this many digits they agree on the weights, and so on the lists.
_DIGITS = 6


class Likelihood(Protocol):
    def at(self, weights: Array) -> tuple[float, Array]:
        """Its logarithm, and each row's chance."""

    def slope_and_bend(self, chances: Array) -> tuple[Array, Array]: ...


def maximise(
    likelihood: Likelihood, usual: Array, lowest: Array, start: Array | None = None
) -> tuple[Array, list[float]]:
    """The weights, and the values on the way. A ridge pulls towards the `usual` ones, for a small log's sake."""

    def penalised(weights: Array) -> tuple[float, Array]:
        value, chances = likelihood.at(weights)
        return value - _RIDGE / 2 * float(((weights - usual) ** 2).sum()), chances

    weights, history = np.maximum(usual if start is None else start, lowest), list[float]()
    value, chances = penalised(weights)
    while len(history) < MAX_ITERATIONS:
        history.append(value)
        slope, bend = likelihood.slope_and_bend(chances)
        root = np.linalg.cholesky(bend + _RIDGE * np.eye(len(usual)))
        pull = np.linalg.solve(root, slope - _RIDGE * (weights - usual))
        step = lsq_linear(root.T, pull, (lowest - weights, np.inf), method="bvls").x
        while (tried := penalised(weights + step))[0] < value - 1e-9 * abs(value):
            step /= 2
        weights, (value, chances) = np.maximum(weights + step, lowest), tried
        if np.abs(step).max() < _LEAST_STEP:
            break
    return weights.round(_DIGITS), history

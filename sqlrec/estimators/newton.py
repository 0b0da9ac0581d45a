"""Maximises a concave log-likelihood within bounds, by Newton's method."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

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
    """The weights, and the values on the way. For a small log's sake, a ridge pulls towards `usual`."""

    def penalised(weights: Array) -> tuple[float, Array]:
        value, chances = likelihood.at(weights)
        return value - _RIDGE / 2 * float(((weights - usual) ** 2).sum()), chances

    weights, history = np.maximum(usual if start is None else start, lowest), list[float]()
    value, chances = penalised(weights)
    while len(history) < MAX_ITERATIONS:
        history.append(value)
        slope, bend = likelihood.slope_and_bend(chances)
        slope, bend = slope - _RIDGE * (weights - usual), bend + _RIDGE * np.eye(len(usual))
        step = _bounded_step(slope, bend, lowest - weights)
        while (tried := penalised(weights + step))[0] < value - 1e-9 * abs(value):
            step /= 2
        weights, (value, chances) = np.maximum(weights + step, lowest), tried
        if np.abs(step).max() < _LEAST_STEP:
            break
    return weights.round(_DIGITS), history


def _bounded_step(slope: Array, bend: Array, least: Array) -> Array:
    """The best step of at `least` so much. A weight is held at its bound for as long as it pushes on it."""
    is_held = least == 0
    for _ in range(3 * len(slope)):
        step, free = np.where(is_held, least, 0), ~is_held
        step[free] = np.linalg.solve(bend[np.ix_(free, free)], (slope - bend @ step)[free])
        is_wrong = np.where(is_held, slope - bend @ step > 1e-9, step < least)
        if not is_wrong.any():
            break
        is_held[np.argmax(is_wrong)] ^= True
    return np.maximum(step, least)

"""Fits the weights of the sum, by the softmax likelihood of the hits among the candidates alone."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sqlrec.estimators.likelihoods import Softmax, design_of
from sqlrec.estimators.newton import Array, maximise
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import signals
from sqlrec.models.rankers.next.sample import Sample


class WeightedSum:
    def __init__(self, sample: Sample, fit: Fit) -> None:
        self._signals, self._sample = signals.of_the_sum(fit), sample
        self._scales = {each.name: _typical(sample[each.name]) for each in self._signals if each.has_scale}

    def fitted(self, among: Any = True, start: Array | None = None) -> tuple[Array, list[float]]:
        """The weights, and the mean log-likelihood on the way to them."""
        rows = self._sample.where(self._sample.has_a_hit() * among)
        usual = np.array([each.usual for each in self._signals])
        if not len(rows):
            return usual, []
        design = design_of(self._terms(rows), len(rows), len(usual))
        likelihood = Softmax(design, rows.user_of, rows["is_hit"], rows["stands_for"])
        lowest = np.array([0 if each.only_raises else -np.inf for each in self._signals])
        weights, history = maximise(likelihood, usual, lowest, start)
        return weights, [value / len(rows.starts) for value in history]

    def totals(self, sample: Sample, weights: Array) -> Array:
        return sum(map(np.multiply, self._terms(sample), weights), np.zeros(len(sample)))

    def heeded(self, weights: Array) -> list[str]:
        """Links are the costly signals. If the trees too pass over one, SQL need not sum it."""
        weighed = zip(self._signals, weights, strict=True)
        return [each.name for each, weight in weighed if weight or not each.has_scale]

    def in_order(self, weights: Mapping[str, float]) -> Array:
        return np.array([weights.get(each.name, 0) for each in self._signals])

    def numbers(self, weights: Array) -> dict[str, float]:
        named = {f"{each.name}_weight": weight for each, weight in zip(self._signals, weights, strict=True)}
        return named | {f"{name}_scale": scale for name, scale in self._scales.items()}

    def _terms(self, sample: Sample) -> Iterator[Array]:
        for each in self._signals:
            yield (
                np.log1p(sample[each.name] / self._scales[each.name]) if each.has_scale else sample[each.name]
            )


def _typical(sizes: Array) -> float:
    """The geometric mean, where the signal reaches a candidate at all."""
    return float(f"{np.exp(np.log(sizes[sizes > 0]).mean()):.6g}") if sizes.any() else 0.01

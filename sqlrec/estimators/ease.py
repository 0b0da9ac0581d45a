"""EASE's closed form (Steck, 2019), in the memory of one matrix."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack

_ROWS_AT_A_TIME = 256


def ease_weights(
    gram: NDArray[np.float64], regulariser: float, keep: int
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """Each row's `keep` largest weights by size, as rows, columns and weights.

    Only the upper triangle of `gram` is read, and the matrix is overwritten.
    """
    size = len(gram)
    gram[np.diag_indices(size)] += regulariser
    factor, _ = lapack.dpotrf(gram.T, lower=True, overwrite_a=True)
    upper = lapack.dpotri(factor, lower=True, overwrite_c=True)[0].T
    diagonal = upper.diagonal().copy()

    found = []
    for first in range(0, size, _ROWS_AT_A_TIME):
        rows = slice(first, first + _ROWS_AT_A_TIME)
        weights = -(upper[rows] + upper[:, rows].T) / diagonal
        np.fill_diagonal(weights[:, rows], 0)
        sizes = np.abs(weights).round(12)
        last_kept = max(size - keep, 0)
        least = np.partition(sizes, last_kept, axis=1)[:, last_kept, None]
        row, column = np.nonzero((sizes >= least) & (sizes > 0))
        # Of weights that tie with the last one kept, the earlier columns stay.
        order = np.lexsort((-sizes[row, column], row))
        kept = np.sort(order[np.arange(len(row)) - np.searchsorted(row, row) < keep])
        row, column = row[kept], column[kept]
        found.append((row + first, column, weights[row, column]))
    row, column, weight = map(np.concatenate, zip(*found, strict=True))
    return row, column, weight


class EaseSolver:
    """Gathers the most-rated items' counts of shared raters: the one matrix that the driver holds."""

    def __init__(self, items: Mapping[str, Any], regulariser: float, keep: int) -> None:
        self._keys = items["item_key"].astype("int32")
        self._gram = np.diag(items["n"].astype(float))
        self._regulariser, self._keep = regulariser, keep

    def add(self, rows: Mapping[str, Any]) -> None:
        self._gram[rows["row_index"].astype(int), rows["column_index"].astype(int)] = rows["overlap"]

    def solve(self) -> dict[str, Any]:
        rows, columns, weights = ease_weights(self._gram, self._regulariser, self._keep)
        del self._gram
        return {"via_item_key": self._keys[rows], "item_key": self._keys[columns], "weight": weights}

"""EASE's closed form (Steck, 2019), in the memory of one matrix."""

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
        # Weights that tie with the last one kept are all kept, up to `keep`, the earlier column first.
        least = np.partition(sizes, last_kept, axis=1)[:, last_kept, None]
        tied = sizes == least
        room = keep - (sizes > least).sum(axis=1, keepdims=True)
        row, column = np.nonzero(((sizes > least) | (tied & (tied.cumsum(axis=1) <= room))) & (sizes > 0))
        found.append((row + first, column, weights[row, column]))
    row, column, weight = map(np.concatenate, zip(*found, strict=True))
    return row, column, weight

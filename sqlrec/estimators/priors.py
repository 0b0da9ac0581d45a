"""Maximum-likelihood priors for concordance, by Newton's method on a histogram of (overlap, concordant)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, digamma, polygamma

from sqlrec.estimators import Fitted

Array = NDArray[np.float64]
# At (alpha, beta): the mean log-likelihood, its gradient and its Hessian.
Likelihood = Callable[[Array], tuple[float, Array, Array]]

_MAX_ITERATIONS = 100
_TOLERANCE = 1e-10
# An estimate that leaves this range is on its way to zero or infinity: there is no finite optimum.
_SMALLEST, _LARGEST = 1e-5, 1e6


def fit_beta(overlap: Array, concordant: Array, pairs: Array) -> Fitted:
    """Fit a Beta to the ratios. As in the authors' code, 0 is read as 0.001 and 1 as 0.999."""
    ratio = np.select([concordant == 0, concordant == overlap], [0.001, 0.999], concordant / overlap)
    mean_logs = np.average(np.log([ratio, 1 - ratio]), weights=pairs, axis=1)

    def likelihood(shape: Array) -> tuple[float, Array, Array]:
        return (
            (shape - 1) @ mean_logs - betaln(*shape),
            mean_logs - digamma(shape) + digamma(shape.sum()),
            polygamma(1, shape.sum()) - np.diag(polygamma(1, shape)),
        )

    return _maximise("beta", likelihood, np.average(ratio, weights=pairs))


def fit_beta_binomial(overlap: Array, concordant: Array, pairs: Array) -> Fitted:
    """Fit the counts themselves, so that a small overlap weighs as little as it should."""
    share = pairs / pairs.sum()
    counts = np.array([concordant, overlap - concordant])

    def likelihood(shape: Array) -> tuple[float, Array, Array]:
        posterior, total = counts + shape[:, None], shape.sum()
        common_slope = digamma(total) - digamma(overlap + total) @ share
        common_curve = polygamma(1, total) - polygamma(1, overlap + total) @ share
        return (
            betaln(*posterior) @ share - betaln(*shape),
            digamma(posterior) @ share - digamma(shape) + common_slope,
            np.diag(polygamma(1, posterior) @ share - polygamma(1, shape)) + common_curve,
        )

    if overlap.max() < 2:  # Single trials tell the prior's mean, but nothing of its width.
        return Fitted("beta-binomial", {"alpha": 1.0, "beta": 1.0}, converged=False)
    return _maximise("beta-binomial", likelihood, (concordant @ share) / (overlap @ share))


def _maximise(name: str, likelihood: Likelihood, mean_ratio: float) -> Fitted:
    """Newton's method in the logarithms, which keeps the shape positive; a step that loses is halved."""
    shape = np.array([mean_ratio, 1 - mean_ratio]).clip(0.01) * 10
    history = []
    for _ in range(_MAX_ITERATIONS):
        value, slope, curve = likelihood(shape)
        history.append({"alpha": shape[0], "beta": shape[1], "log_likelihood": value})
        if shape.min() < _SMALLEST or shape.max() > _LARGEST:
            break
        slope, curve = shape * slope, np.outer(shape, shape) * curve + np.diag(shape * slope)
        bends, axes = np.linalg.eigh(curve)
        # Dividing by |bend| climbs even where the likelihood is not concave.
        step = axes @ (axes.T @ slope / np.abs(bends).clip(1e-14))
        if np.abs(step).max() < _TOLERANCE**0.5 and bends.max() < -_TOLERANCE:
            alpha, beta = shape * np.exp(step)
            history.append(
                {"alpha": alpha, "beta": beta, "log_likelihood": likelihood(shape * np.exp(step))[0]}
            )
            return Fitted(name, {"alpha": alpha, "beta": beta}, history)
        step /= max(1.0, np.abs(step).max())
        while likelihood(shape * np.exp(step))[0] < value - 1e-13:
            step /= 2
        shape = shape * np.exp(step)
    return Fitted(name, {"alpha": 1.0, "beta": 1.0}, history, converged=False)

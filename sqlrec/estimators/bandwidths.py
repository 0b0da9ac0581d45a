"""Cross-validated EM for the relevance models' two bandwidths. The E step is the caller's."""

import math
from collections.abc import Callable, Mapping

from sqlrec.estimators import Estimate

# At the squared bandwidths by side: the mean expected squared distance by side (`user_d2`, `item_d2`)
# and the mean log of the average kernel (`log_kernel`), or None for each where no rating has a pool.
EStep = Callable[[Mapping[str, float]], Mapping[str, float | None]]

MAX_PASSES = 50
_TOLERANCE = 1e-6
# Users with identical ratings would drive a bandwidth to 0.
_NARROWEST = 1e-9


def fit_bandwidths(e_step: EStep, dimensions: Mapping[str, int], given: Mapping[str, float]) -> Estimate:
    h2 = dict.fromkeys(dimensions, 1.0) | dict(given)
    history: list[dict[str, float]] = []
    while len(history) < MAX_PASSES:
        expected = {name: value for name, value in e_step(h2).items() if value is not None}
        if not expected:
            break
        log_volume = sum(size / 2 * math.log(2 * math.pi * h2[side]) for side, size in dimensions.items())
        history.append(_named(h2) | {"log_likelihood": expected["log_kernel"] - log_volume})
        previous = h2
        h2 = {side: max(expected[f"{side}_d2"] / size, _NARROWEST) for side, size in dimensions.items()}
        h2 |= given
        if all(abs(h2[side] - previous[side]) < _TOLERANCE for side in h2):
            return Estimate(_named(h2), history)
    return Estimate(_named(h2), history, converged=False)


def _named(h2: Mapping[str, float]) -> dict[str, float]:
    return {f"{side}_bandwidth2": value for side, value in h2.items()}

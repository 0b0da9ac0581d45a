"""The M step of cross-validated EM for the relevance models' two bandwidths. The E step is `em_pass.sql`."""

import math
from collections.abc import Collection, Mapping

from sqlrec.estimators import Fitted

MAX_PASSES = 50
_TOLERANCE = 1e-6
# Users with identical ratings would drive a bandwidth to 0.
_NARROWEST = 1e-9


def m_step(
    expected: Mapping[str, float],
    h2: Mapping[str, float],
    dimensions: Mapping[str, int],
    fixed: Collection[str],
) -> Fitted:
    """`expected` has each side's mean squared distance, and the mean log of the average kernel."""
    log_volume = sum(size / 2 * math.log(2 * math.pi * h2[side]) for side, size in dimensions.items())
    new = {
        side: h2[side] if side in fixed else max(expected[f"{side}_d2"] / size, _NARROWEST)
        for side, size in dimensions.items()
    }
    converged = all(abs(new[side] - h2[side]) < _TOLERANCE for side in h2)
    reached = _named(h2) | {"log_likelihood": expected["log_kernel"] - log_volume}
    return Fitted("em", _named(new) | {"converged": converged}, [reached], converged)


def _named(h2: Mapping[str, float]) -> dict[str, float]:
    return {f"{side}_bandwidth2": value for side, value in h2.items()}

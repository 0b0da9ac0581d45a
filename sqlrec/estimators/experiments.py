"""Two arms' difference in means, adjusted for a covariate (Deng, Xu, Kohavi and Walker, WSDM 2013)."""

import math
from dataclasses import dataclass

# With fewer users who did anything, an arm's own variance is mostly luck, and may be 0.
_FEWEST_ACTIVE = 10
_FEWEST_EFFECTIVE = 50
# In standard errors: found four times in five, by a test at 5%.
_DETECTABLE = 2.8


@dataclass(frozen=True)
class Arm:
    """The moments of its users' outcome y, and of their covariate x."""

    users: int
    active_users: int = 0
    mean_y: float = 0
    mean_x: float = 0
    variance_y: float = 0
    variance_x: float = 0
    covariance: float = 0

    def squares(self, theta: float) -> float:
        """The sum of the squared deviations of y - theta * x."""
        variance = self.variance_y - 2 * theta * self.covariance + theta**2 * self.variance_x
        return self.users * variance if variance > 1e-12 * (self.variance_y + self.mean_y**2) else 0


@dataclass(frozen=True)
class Difference:
    estimate: float
    # An arm of one user gives no interval.
    low: float | None = None
    high: float | None = None
    p_value: float | None = None


def difference(treated: Arm, control: Arm, is_adjusted: bool = True) -> Difference:
    """With Welch's 95% interval, which is widened where few users decide it."""
    from scipy.special import stdtr, stdtrit

    arms = treated, control
    if min(arm.users for arm in arms) < 2:
        return Difference(treated.mean_y - control.mean_y)
    theta = _theta(*arms) if is_adjusted else 0
    estimate = treated.mean_y - control.mean_y - theta * (treated.mean_x - control.mean_x)
    parts = [arm.squares(theta) / (arm.users - 1) / arm.users for arm in arms]
    variance, users = sum(parts), treated.users + control.users
    if _rests_on_few(*arms):
        variance = max(variance, _pooled_variance(theta, *arms))
    if min(arm.active_users for arm in arms) < _FEWEST_ACTIVE or not variance:
        # What it would be if the arms were drawn again from all these users.
        variance = max(variance, _pooled_variance(theta, *arms) + estimate**2 / (users - 1))
    if variance < 1e-24:
        return Difference(0.0, 0.0, 0.0, 1.0)
    spread = sum(part**2 / (arm.users - 1) for part, arm in zip(parts, arms, strict=True))
    freedom, error = sum(parts) ** 2 / spread if spread else users - 2, math.sqrt(variance)
    margin = float(stdtrit(freedom, 0.975)) * error
    p_value = float(2 * stdtr(freedom, -abs(estimate) / error))
    return Difference(estimate, estimate - margin, estimate + margin, p_value)


def least_detectable(one: Arm, other: Arm) -> float:
    return _DETECTABLE * math.sqrt(_pooled_variance(_theta(one, other), one, other))


def chance_of_split(control: int, users: int, share: float) -> float:
    """Of a control at least so far from its share, on either side."""
    from scipy.special import bdtr

    return min(2 * float(min(bdtr(control, users, share), bdtr(users - control, users, 1 - share))), 1)


def _rests_on_few(*arms: Arm) -> bool:
    """Whether the smaller arm's sum comes from a few big spenders, by Kish's effective number.

    An arm that happens to lack them has both a low mean and a low variance, which would flatter the other.
    """
    small, large = sorted(arms, key=lambda arm: arm.users)
    return small.users * large.mean_y**2 < _FEWEST_EFFECTIVE * (large.mean_y**2 + large.variance_y)


def _theta(*arms: Arm) -> float:
    """The slope of y on x within the arms. A slope through a few users would only fit their noise."""
    spread = sum(arm.users * arm.variance_x for arm in arms)
    is_sound = spread > 1e-12 and sum(arm.users for arm in arms) >= 2 * _FEWEST_ACTIVE
    return sum(arm.users * arm.covariance for arm in arms) / spread if is_sound else 0


def _pooled_variance(theta: float, one: Arm, other: Arm) -> float:
    """Of the difference, if both arms vary alike."""
    within = (one.squares(theta) + other.squares(theta)) / (one.users + other.users - 1)
    return within * (1 / one.users + 1 / other.users)

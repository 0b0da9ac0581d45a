"""The signals of `next`, by their columns in `next_signals.sql`, and the weights that suit a small log."""

from dataclasses import dataclass

from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import attributes, linking

_WEIGHTINGS = ("last", "recent", "all")
_USUAL_SCALE = 0.01


@dataclass(frozen=True)
class Signal:
    name: str
    usual: float = 0
    # Whether it is a sum of links, which has a scale. Neither that nor an attribute may lower a score.
    has_scale: bool = False
    only_raises: bool = False


LINKS = {"together": 0.1, "follows": 0.3, "near": 0.1, "walk": 0.1, "alike": 0.1, "again": 0.1}
OF_ITEMS = {"popular": 0.1, "trending": 0.1, "rising": 0.1, "adopted": 0.0, "newcomers": 0.0}
OF_HABITS = dict.fromkeys(
    "seen had times occasions_since days_since own_occasions share item_repeats user_repeats early late "
    "own_popular own_trending own_rising".split(),
    0.0,
)
# The calibration reads these too.
OF_USERS = ("user_events", "user_occasions", "idle_days")
ONLY_FOR_TREES = ("item_days", *OF_USERS)

# By the names under which `reasons` adds them up.
LABELS = {
    "together": "Taken by the same people",
    "follows": "Taken soon after",
    "near": "Taken around the same time",
    "walk": "Two links away",
    "alike": "Alike in words",
    "again": "Taken before",
    "sort": "Of a sort that the user takes",
    "segment": "Favoured by the user's segment",
    "trees": "The trees' correction",
    "popular": "Many users",
    "trending": "Many events lately",
    "rising": "Many events just now",
    "newcomers": "Many first-time users",
}

# With these, a chance is about the softmax of the sum, and a visitor's is the item's share of the trend.
USUAL_CALIBRATION = {"intercept": 0.0, "above": 1.0, "below": 1.0, "cutoff": 1.0, "mass": -1.0}
USUAL_CALIBRATION |= dict.fromkeys(OF_USERS, 0.0)


def of_the_sum(fit: Fit) -> list[Signal]:
    return [
        *(Signal(f"{link}_{way}", usual, True, True) for link, usual in LINKS.items() for way in _WEIGHTINGS),
        *(Signal(name, usual) for name, usual in (OF_ITEMS | OF_HABITS).items()),
        *(
            Signal(name, 0.3, only_raises=True)
            for side in attributes.SIDES
            for name in attributes.signals(fit, side)
        ),
    ]


def of_visitors(fit: Fit) -> dict[str, float]:
    return {"trending_share": 0.5, "rising_share": 0.5, "in_a_segment": 0.0} | dict.fromkeys(
        attributes.signals(fit, "users"), 1.0
    )


def beside_the_sum(fit: Fit) -> dict[str, float]:
    """The usual numbers of the stages that follow the sum."""
    return {
        "learned_repeats": float(fit.offered.had),
        **{f"calibration_{name}": usual for name, usual in USUAL_CALIBRATION.items()},
        **{f"visitor_{name}_weight": usual for name, usual in of_visitors(fit).items()},
    }


def usual_numbers(fit: Fit) -> dict[str, float]:
    signals = of_the_sum(fit)
    scales = {f"{each.name}_scale": _USUAL_SCALE for each in signals if each.has_scale}
    pruning = {"least_pull": linking.least_pull(fit)}
    return {f"{each.name}_weight": each.usual for each in signals} | scales | pruning | beside_the_sum(fit)

"""What every predictor is: its settings, the constants that its files read, and its steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.execution.steps import Step, Values
from sqlrec.settings import Settings, option

SIDES = ("user", "item")


def user_reg_option(default: float | None) -> Any:
    return option(default, float, "Shrinks users' biases, as this many average ratings would.", at_least=0)


def item_reg_option(default: float | None) -> Any:
    return option(default, float, "Shrinks items' biases, as this many average ratings would.", at_least=0)


def max_raters_option(default: int | None) -> Any:
    return option(default, int, "Compare users through this many raters of each item; 0 for all.", at_least=0)


def passes_option(default: int) -> Any:
    return option(
        default, int, "How many sweeps, passes of EM or rounds of k-means.", at_least=1, at_most=1000
    )


@dataclass(frozen=True)
class Predictor(Settings):
    name: ClassVar[str]
    # $predictor, by which its files supply the shared stages; by default, its name.
    family: ClassVar[str | None] = None
    default_ranker: ClassVar[str] = "prediction"
    # Whether its own steps leave the items' links that the rankers need.
    links_items: ClassVar[bool] = False
    # What `tune` tries when it is given no grid.
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"user_reg": (2, 5, 15), "item_reg": (2, 5, 10)}

    user_reg: float | None = user_reg_option(15.0)
    item_reg: float | None = item_reg_option(10.0)

    def steps(self, values: Values) -> list[Step]:
        """What it computes beyond the profiles."""
        return []

    def constants(self, values: Values) -> dict[str, Any]:
        """Its own $names, beyond its settings and its fitted numbers."""
        return {}

    def sides(self) -> tuple[str, ...]:
        """Whose pairs it compares: users, items, both or neither."""
        return ()

    def rows_per_user(self, values: Values, pairs: float) -> float:
        """About how many rows one user's answers hold in memory."""
        return pairs

    def idle_options(self) -> dict[str, str]:
        """The options that do nothing beside the others, each with what it would need."""
        return {}

    def free_options(self, other: "Predictor") -> set[str]:
        """The options in which another may differ, and still be answered from this one's fit."""
        return set()


@dataclass(frozen=True)
class LightlyShrunk(Predictor):
    """A predictor whose baseline has both regularisers at 5."""

    user_reg: float | None = user_reg_option(5.0)
    item_reg: float | None = item_reg_option(5.0)

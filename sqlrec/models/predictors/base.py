"""What every predictor is: its settings, the constants that its files read, and its steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.execution.steps import Constants, Held, Step, Table
from sqlrec.facts import Numbers
from sqlrec.models.fit import Fit
from sqlrec.models.profiles import profile_steps
from sqlrec.settings import Settings, option

Grid = Mapping[str, Sequence[Any]]
_SHRINKS = "Shrinks {}' biases, as this many average ratings would."


def max_raters_option(default: int | None) -> Any:
    return option(default, int, "Compare users through this many raters of each item; 0 for all.", at_least=0)


def passes_option(default: int) -> Any:
    return option(
        default, int, "How many sweeps, passes of EM or rounds of k-means.", at_least=1, at_most=1000
    )


@dataclass(frozen=True)
class Traits:
    """How a predictor uses the files that all share. Each is a constant there."""

    centre: str = "baseline"
    standardise: str = "none"
    orientation: str = "user"
    neutral: float = 0.5
    compared: str = "x"
    projection: str = "cosine"
    damping: float = 5
    least_similarity: float = 5e-13  # Anything less rounds to 0 at 12 decimals.
    max_raters: int = 0
    user_nearness: str = "cosine"
    item_nearness: str = "cosine"
    compared_when_asked: str | None = None
    pools_from: str = "nobody"
    latent: str = "none"
    factors: int = 0
    unknown_ids: str = "baseline"
    blind_margin: float = 0
    blind_scatter_margin: float = 0
    user_alpha: float | None = None
    user_beta: float | None = None


@dataclass(frozen=True)
class Regularisers(Numbers):
    user_reg: float = 1
    item_reg: float = 1


@dataclass(frozen=True)
class Predictor(Settings):
    name: ClassVar[str]
    # $predictor, by which its files supply the shared stages; by default, its name.
    family: ClassVar[str | None] = None
    default_ranker: ClassVar[str] = "prediction"
    # Whether its own steps leave the items' links that the rankers need.
    links_items: ClassVar[bool] = False
    # Whether a function can predict the top of a ranking by affinity for less than the whole.
    has_a_first_part: ClassVar[bool] = False
    # Whether dbt can build it, where each pass of an iteration is a model.
    suits_dbt: ClassVar[bool] = True
    # The terms that its predictions add up, by their weights' names, each with its label in the report.
    terms: ClassVar[Mapping[str, str]] = {}
    numbers: ClassVar[type[Regularisers]] = Regularisers
    # What `tune` tries when it is given no grid.
    grid: ClassVar[Grid] = {"user_reg": (2, 5, 15), "item_reg": (2, 5, 10)}

    user_reg: float | None = option(15.0, float, _SHRINKS.format("users"), at_least=0)
    item_reg: float | None = option(10.0, float, _SHRINKS.format("items"), at_least=0)

    def profiling(self) -> list[Step]:
        return [Table("catalogue"), *profile_steps(None in (self.user_reg, self.item_reg))]

    def holding(self) -> list[Step]:
        """What a batch computes once for its targets."""
        return [Held("current_ratings", by_target=False), Held("target_profiles"), Held("target_ratings")]

    def relations(self, fit: Fit) -> list[str]:
        """The public relations that only a predictor fills."""
        return [
            "predictions",
            "explanations",
            *(["user_factors", "item_factors"] if fit.traits.factors else []),
        ]

    def traits(self, fit: Fit) -> Traits:
        return Traits()

    def steps(self, fit: Fit) -> list[Step]:
        """What it computes beyond the profiles."""
        return []

    def constants(self, fit: Fit) -> Constants:
        """Its own $names, beyond its settings, its traits and its numbers."""
        return {}

    def sides(self) -> tuple[str, ...]:
        """Whose pairs it compares: users, items, both or neither."""
        return ()

    def rows_per_user(self, fit: Fit, pairs: float) -> float:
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

    user_reg: float | None = 5.0
    item_reg: float | None = 5.0

"""What every method is: its settings, its steps in order, and the files that its answers read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from sqlrec.methods import pairs, rankers
from sqlrec.pipeline.batch import Batch
from sqlrec.pipeline.build import Build, Parameters
from sqlrec.pipeline.scope import Scope
from sqlrec.settings import Settings, flag, option

# Parameters are stored as doubles; SQL wants these as integers.
_COUNTS = ("ratings", "users", "items", "levels", "max_raters", "min_overlap")
# Typical ratings' worth of length that a whole-vector cosine adds to each vector.
_DAMPING = 5
# The standard normal's 90th percentile.
NORMAL_MARGIN = 1.2816


def user_reg_option(default: float | None) -> Any:
    return option(default, float, "Shrinks users' biases, as this many average ratings would.", at_least=0)


def item_reg_option(default: float | None) -> Any:
    return option(default, float, "Shrinks items' biases, as this many average ratings would.", at_least=0)


@dataclass(frozen=True)
class Method(Settings):
    name: ClassVar[str]
    folder: ClassVar[str]
    default_ranker: ClassVar[str] = "prediction"
    # What `tune` tries when it is given no grid.
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"user_reg": (2, 5, 15), "item_reg": (2, 5, 10)}

    user_reg: float | None = user_reg_option(15.0)
    item_reg: float | None = item_reg_option(10.0)
    ranker: str = option("auto", ("auto", "ease", "cooccurrence", "prediction"), "What lists are sorted by.")
    liked: float | None = option(None, float, "The lowest rating that means a user liked an item.")
    ease_items: int = option(
        4000, int, "How many of the most-rated items EASE's matrix holds.", at_least=1, at_most=30_000
    )
    min_overlap: int | None = option(
        None, int, "Raters that two items must share to be linked by blend or a ranker.", at_least=1
    )
    store_top: int = option(
        0, int, "Store this many places of every list in top_recommendations.", at_least=0
    )
    max_pair_work: float | None = option(
        None, float, "Refuse a fit whose pair pass would join more rows than this.", above=0
    )

    def fit(self, build: Build) -> None:
        """Estimate and build what the method needs beyond the profiles."""

    def link_users(self, build: Build, scope: Scope) -> None:
        """Build `user_links`, if the method stores it, for the `chosen` users. `refresh` calls this too."""

    def sides(self) -> tuple[str, ...]:
        """Whose pairs the method compares: users, items, both or neither."""
        return ()

    def constants(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The method's own `:names` in SQL, given the settings and the parameters so far."""
        return {}

    def evidence_scope(self, scope: Scope) -> Scope:
        """The scope in which `evidence` is this method's."""
        return scope.using(self.folder)

    def comparing(self, scope: Scope, side: str) -> Scope:
        """The scope in which `similarities` is between users, or between items."""
        return pairs.facing(scope, side)

    def rows_per_user(self, values: Mapping[str, Any], pairs_wanted: float) -> float:
        """About how many rows one user's answers hold in memory."""
        return pairs_wanted

    def predicting(self, batch: Batch, scopes: Sequence[Scope]) -> Iterator[list[Scope]]:
        """The scopes, cut to one block of the `wanted` pairs after another."""
        return batch.blocks_of_askers(scopes)

    def answer_time_options(self) -> set[str]:
        """Options that can change without fitting again."""
        return {"liked"}

    def can_answer_for(self, other: "Method") -> bool:
        """Whether a fit with these settings holds all that the other's answers need."""
        free = self.answer_time_options() & other.answer_time_options()
        mine, theirs = self.settings(), other.settings()
        return self.folder == other.folder and all(mine[name] == theirs[name] for name in mine.keys() - free)

    def settings(self) -> dict[str, Any]:
        return asdict(self)

    def written(self) -> str:
        """The name, and the options that differ from its defaults, as a command line has them."""
        defaults = type(self)().settings()
        changed = {name: value for name, value in self.settings().items() if value != defaults[name]}
        return " ".join(
            [self.name, *(f"{flag(name)} {str(value).removesuffix('.0')}" for name, value in changed.items())]
        )

    def values(self, parameters: Parameters) -> dict[str, Any]:
        values: dict[str, Any] = {
            "centre": "baseline",
            "standardise": "none",
            "orientation": "user",
            "neutral": 0.5,
            "user_alpha": None,
            "user_beta": None,
            "compared": "x",
            "projection": "cosine",
            "least_similarity": 5e-13,  # Anything less rounds to 0 at 12 decimals.
            "max_raters": 0,
            "include_rated": False,
            "unknown_ids": "baseline",
            "has_intervals": False,
        }
        values |= {name: int(value) if name in _COUNTS else value for name, value in parameters.items()}
        values |= {name: value for name, value in self.settings().items() if value is not None}
        if "deviation" not in values:
            return values
        unit = values["deviation"] or 1.0
        values |= {"unit": unit, "damping": _DAMPING * unit**2, "blind_margin": NORMAL_MARGIN * unit}
        return values | rankers.constants(values, self.default_ranker) | self.constants(values)

    def neighbours_scope(self, scope: Scope, side: str) -> Scope:
        """The scope for a side's `neighbours`: the stored links, or else similarities on demand."""
        scope = self.comparing(scope, side)
        if f"{side}_links" in scope.bound:
            return scope.alias(near="links_by_id")
        return scope.alias(near="similarities", targets="targets_by_id")

    def answering(self, scope: Scope) -> Scope:
        """The scope for predictions and recommendations, once every table is bound."""
        return self.evidence_scope(scope).using(f"6_ranking/{scope.values['ranker']}")

    def in_views(self, scope: Scope) -> Scope:
        """As `answering`, for the public views, which are asked about one user at a time."""
        return self.answering(scope).using(f"{self.folder}/in_views")

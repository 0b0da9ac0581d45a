"""What is known of the data, and of the schema that holds it."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self, get_args

from sqlrec.settings import Scale

SIDES = ("user", "item")
REPEATS_WORTH_OFFERING = 1 / 20
# Writes, for a dialect, a query for the pairs in a table that --exclude names.
Pairs = Callable[[Any], str]


@dataclass(frozen=True)
class Numbers:
    """Some rows of `parameters`, with their types. One that is absent has its default."""

    @classmethod
    def among(cls, parameters: Mapping[str, float]) -> Self:
        kinds: dict[str, Any] = {each.name: (get_args(each.type) or [each.type])[0] for each in fields(cls)}
        return cls(**{name: kinds[name](value) for name, value in parameters.items() if name in kinds})


@dataclass(frozen=True)
class Facts(Numbers):
    # From `totals` and `pair_totals`. With no predictor, a taken pair counts as a rating.
    ratings: int = 0
    users: int = 0
    items: int = 0
    catalogue_items: int = 0
    user_work: float = 0
    item_work: float = 0
    mean: float = 0
    deviation: float = 0
    low: float = 0
    high: float = 0
    levels: int = 0
    gap: float = 0
    # From `event_totals`.
    events: int = 0
    event_users: int = 0
    event_items: int = 0
    returning_users: int = 0
    lesser_events: int = 0
    repeat_share: float = 0
    earliest: float = 0
    latest: float = 0
    # How the log is read.
    liked_rating: float = 0
    purchases_are_goal: bool = False
    all_purchases: bool = False
    repeats_are_usual: bool | None = None

    @property
    def rows(self) -> int:
        return max(self.ratings, self.events)

    @property
    def rows_per_user(self) -> float:
        return self.rows / max(self.users, self.event_users, 1)

    @property
    def usual_liked(self) -> float:
        return 8.0 if (self.low, self.high) == (1, 10) else self.low + 0.75 * (self.high - self.low)

    @property
    def look_like_counts(self) -> bool:
        """Whether a few far-off values stretch the scale, so that its top quarter does not mean liking."""
        if not self.deviation or (self.levels <= 2 and self.high - self.low <= 4):
            return False
        return not -5 < (self.usual_liked - self.mean) / self.deviation < 3

    @property
    def has_usual_repeats(self) -> bool:
        """What an earlier fit decided holds."""
        decided = self.repeats_are_usual
        return self.repeat_share >= REPEATS_WORTH_OFFERING if decided is None else decided

    def keys(self, side: str) -> int:
        """That side's keys run from 1 to this."""
        return self.users if side == "user" else self.catalogue_items

    def work(self, side: str) -> float:
        """The joined rows that comparing every two of that side takes."""
        return self.user_work if side == "user" else self.item_work


@dataclass(frozen=True)
class Range:
    """A table that --only names."""

    table: Callable[[Any], str]  # Its name in a dialect.
    item: str
    # By its own columns, those of `users` that they must match.
    keys: Mapping[str, str]
    # Its columns that hold 196 as 196.0.
    floats: Sequence[str] = ()

    def text(self, sql: Any, column: str) -> str:
        return str(sql.id_as_text(column, column in self.floats))


@dataclass(frozen=True)
class SchemaFacts:
    scale: Scale | None = None
    max_pair_work: float = math.inf
    item_columns: Sequence[str] = ()
    text_columns: Sequence[str] = ()
    has_items: bool = False
    # The type of the ids in `items`, where it is not that of the log's.
    other_id_type: str | None = None
    exclusions: Sequence[Pairs] = ()
    ranges: Sequence[Range] = ()

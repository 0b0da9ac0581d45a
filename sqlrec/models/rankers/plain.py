"""The plain lists that any ranker of events should beat."""

from typing import ClassVar

from sqlrec.execution.steps import Answer, Let, Step
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.base import Ranker


class EventRanker(Ranker):
    of_events = True
    options: ClassVar[tuple[str, ...]] = ("offer", "kinds", "goal", "liked")


class Popular(EventRanker):
    """It has one order of the items, its `standings`, so that only the first few can reach a list."""

    name = "popular"

    def placing(self, fit: Fit, n: int) -> list[Step]:
        rows = 2 * fit.facts.rows_per_user + n
        return [
            Let({"spare": 0}),
            Answer("list_heads", serves_as=["target_pairs"]),
            Answer("list_places", rows),
        ]


class Trending(Popular):
    name = "trending"


class Again(EventRanker):
    name = "again"
    offers_only_repeats = True

    def rows_per_target(self, fit: Fit, pairs: float) -> float:
        return 2 * fit.facts.rows_per_user

"""The plain lists that any ranker of events should beat."""

from sqlrec.execution.steps import Step, Table, Values
from sqlrec.models.rankers.base import Ranker


class Popular(Ranker):
    name = "popular"
    by_events = True
    reads: tuple[str, ...] = ("offer", "kinds", "goal", "liked")

    def steps(self, values: Values, items_are_linked: bool) -> list[Step]:
        return [Table("catalogue")]


class Trending(Popular):
    name = "trending"


class Again(Popular):
    name = "again"

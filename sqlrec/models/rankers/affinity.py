"""Rankers that add up links from the items that a user rated to the items worth showing them."""

from sqlrec.execution.steps import Arrays, PairPass, Solve, Solver, Step, Table, Values
from sqlrec.models.rankers.base import Ranker

EASE_REG = 300.0
_EASE_LINKS = 200


def _ease_solver(items: Arrays) -> Solver:
    from sqlrec.estimators.ease import EaseSolver

    return EaseSolver(items, EASE_REG, _EASE_LINKS)


def item_pass(values: Values, *also: str, with_ease: bool = True) -> PairPass:
    solving = Solve("ease_weights", "ease_items", "ease_gram", _ease_solver) if with_ease else None
    return PairPass(
        "item", ["cooccurring_items", *also], solving=solving, least_overlap=values["min_overlap"]
    )


class Cooccurrence(Ranker):
    name = "cooccurrence"
    has_links = True
    reads: tuple[str, ...] = ("liked", "min_overlap", "max_pair_work")

    def steps(self, values: Values, items_are_linked: bool) -> list[Step]:
        linking = [] if items_are_linked else [item_pass(values, with_ease=self.name == "ease")]
        return [*linking, Table("rank_links")]


class Ease(Cooccurrence):
    name = "ease"
    reads = (*Cooccurrence.reads, "ease_items")

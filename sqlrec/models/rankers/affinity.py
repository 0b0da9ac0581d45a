"""Rankers that add up links from a user's items to the items worth showing them."""

from collections.abc import Sequence
from typing import ClassVar

from sqlrec.execution.steps import (
    Answer,
    Arrays,
    Constants,
    Estimate,
    Let,
    PairPass,
    Redo,
    Solve,
    Solver,
    Step,
    Table,
)
from sqlrec.messages import note
from sqlrec.models import events
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.base import Ranker
from sqlrec.result import Result

EASE_REG = 300.0
_LINKS = 200  # EASE keeps so many for each item.
_SHORTLISTED_PER_PLACE = 8
_POPULAR_ITEMS = 2000


def _ease_solver(items: Arrays) -> Solver:
    from sqlrec.estimators.ease import EaseSolver

    return EaseSolver(items, EASE_REG, _LINKS)


def item_pass(fit: Fit, *also: str, with_ease: bool = True) -> PairPass:
    solving = Solve("ease_weights", "ease_items", "ease_gram", _ease_solver) if with_ease else None
    return PairPass("item", ["cooccurring_items", *also], solving=solving, least_overlap=fit.min_overlap)


class Cooccurrence(Ranker):
    name = "cooccurrence"
    options: ClassVar[tuple[str, ...]] = ("liked", "min_overlap", "max_pair_work")
    sides = ("item",)
    solves_ease = False

    def constants(self, fit: Fit) -> Constants:
        own = {"implicit": fit.is_implicit, "even_odds": fit.liked - fit.facts.gap / 2, "ease_reg": EASE_REG}
        return {**super().constants(fit), **own}

    def steps(self, fit: Fit) -> list[Step]:
        linking = [] if fit.method.predictor.links_items else [item_pass(fit, with_ease=self.solves_ease)]
        return [*linking, Table(f"{self.name}_links")]

    def serving(self, fit: Fit) -> list[Step]:
        return [
            Estimate("link_count", _note_ties),
            *(events.witnessing(fit) if fit.method.reads_events else []),
        ]

    def has_a_first_part(self, fit: Fit) -> bool:
        return fit.method.predictor.has_a_first_part

    def placing(self, fit: Fit, n: int) -> list[Step]:
        size, is_large = _SHORTLISTED_PER_PLACE * n + 20, fit.facts.items > 4 * _POPULAR_ITEMS
        rounds = [(size, 0), *[(5 * size, _POPULAR_ITEMS)] * is_large]
        return self._shortlisting(fit, n, [] if fit.method.ranking.boost else rounds)

    def _shortlisting(self, fit: Fit, n: int, rounds: Sequence[tuple[int, int]]) -> list[Step]:
        """Predictions are the costly part of a score. So a shortlist is scored first, and then a longer
        one, or at last all items, for the users whose list that leaves in doubt.
        """
        if not rounds:
            return super().placing(fit, n)
        (size, popular), *longer = rounds
        again = [fit.targets("unsettled_users"), *fit.holding(), *self._shortlisting(fit, n, longer)]
        return [
            Let({"shortlist": size, "popular": popular}),
            Answer("shortlist", min(fit.facts.items, _LINKS * fit.facts.rows_per_user) + popular),
            Answer("places_from_shortlist", self.rows_per_target(fit, size + popular), ["list_places"]),
            Table("unsettled_users"),
            Redo(
                "unsettled_users", again, "list_places", Answer("settled_places", serves_as=["list_places"])
            ),
        ]


class Ease(Cooccurrence):
    name = "ease"
    options = (*Cooccurrence.options, "ease_items")
    solves_ease = True


def _note_ties(counted: Result, fit: Fit) -> None:
    if not counted[0].links:
        note("No two items share a user, so the lists are only ties, settled by popularity and then by id.")

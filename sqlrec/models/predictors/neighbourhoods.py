"""What the relevance models and fusion share: both sides' nearest neighbours by raw ratings."""

from dataclasses import dataclass
from typing import Any

from sqlrec.execution.steps import PairPass, Step
from sqlrec.facts import SIDES
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import LightlyShrunk, Traits, max_raters_option
from sqlrec.settings import option


@dataclass(frozen=True)
class Neighbourhoods(LightlyShrunk):
    neighbours: int = option(50, int, "How many nearest others each user and each item keeps.", at_least=1)
    max_raters: int = max_raters_option(0)

    def sides(self) -> tuple[str, ...]:
        return SIDES

    def steps(self, fit: Fit) -> list[Step]:
        return [PairPass("user", ["user_links"], refreshed=True), PairPass("item", ["item_links"])]

    def traits(self, fit: Fit) -> Traits:
        return Traits(
            compared="rating",
            damping=0,
            user_nearness="links",
            item_nearness="links",
            pools_from="linked users",
        )

    def constants(self, fit: Fit) -> dict[str, Any]:
        return {"user_neighbours": self.neighbours, "item_neighbours": self.neighbours, "item_overlap": 1}

"""What the relevance models and fusion share: both sides' nearest neighbours by raw ratings."""

from dataclasses import dataclass
from typing import Any

from sqlrec.execution.steps import PairPass, Step, Values
from sqlrec.models.predictors.base import (
    LightlyShrunk,
    max_raters_option,
)
from sqlrec.settings import option


@dataclass(frozen=True)
class Neighbourhoods(LightlyShrunk):
    neighbours: int = option(50, int, "How many nearest others each user and each item keeps.", at_least=1)
    max_raters: int = max_raters_option(0)

    def sides(self) -> tuple[str, ...]:
        return ("user", "item")

    def steps(self, values: Values) -> list[Step]:
        return [PairPass("user", ["user_links"], refreshed=True), PairPass("item", ["item_links"])]

    def constants(self, values: Values) -> dict[str, Any]:
        kept = dict.fromkeys(("user_neighbours", "item_neighbours"), self.neighbours)
        nearness = dict.fromkeys(("user_nearness", "item_nearness"), "links")
        return {"compared": "rating", "damping": 0.0, "item_overlap": 1, **kept, **nearness}

"""The mean, plus the user's bias, plus the item's; and no predictor at all."""

from sqlrec.execution.steps import Constants, Step, Table
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Predictor, Traits
from sqlrec.models.profiles import USER_KEYS


class Baseline(Predictor):
    name = "baseline"


class NoPredictor(Predictor):
    """Stands in beside a ranker that is fitted alone. It keeps only who took what, for the neighbours."""

    name = "none"

    def profiling(self) -> list[Step]:
        pairs = Table("taken_pairs", refreshed=True)
        return [Table("takings"), Table("catalogue"), *USER_KEYS, pairs, Table("item_tallies")]

    def traits(self, fit: Fit) -> Traits:
        return Traits(compared="taken", user_nearness="takers", item_nearness="links")

    def constants(self, fit: Fit) -> Constants:
        return {"item_neighbours": 100, "item_overlap": 1}

    def holding(self) -> list[Step]:
        return []

    def relations(self, fit: Fit) -> list[str]:
        return []

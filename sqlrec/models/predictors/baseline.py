"""The mean, plus the user's bias, plus the item's; and no predictor at all."""

from sqlrec.execution.steps import Step, Table
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Predictor
from sqlrec.models.profiles import USER_KEYS


class Baseline(Predictor):
    name = "baseline"


class NoPredictor(Predictor):
    """Stands in beside a ranker that is fitted alone. It keeps only who took what, for the neighbours."""

    name = "none"

    def profiling(self) -> list[Step]:
        pairs = Table("taken_pairs", refreshed=True)
        return [Table("takings"), Table("catalogue"), *USER_KEYS, pairs, Table("item_tallies")]

    def holding(self) -> list[Step]:
        return []

    def relations(self, fit: Fit) -> list[str]:
        return []

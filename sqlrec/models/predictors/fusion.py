"""Similarity fusion (Wang, de Vries and Reinders, 2006): three weighted means in fixed shares."""

from dataclasses import dataclass, replace
from typing import ClassVar

from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Grid, Predictor, Traits
from sqlrec.models.predictors.neighbourhoods import Neighbourhoods
from sqlrec.settings import option


@dataclass(frozen=True)
class Fusion(Neighbourhoods):
    name = "fusion"
    grid: ClassVar[Grid] = {"user_share": (0.3, 0.7), "smoothing": (0.3, 0.7)}

    user_share: float = option(
        0.7, float, "Lambda: similar users against similar items.", at_least=0, at_most=1
    )
    smoothing: float = option(0.7, float, "Delta: the share of both-similar ratings.", at_least=0, at_most=1)

    def traits(self, fit: Fit) -> Traits:
        return replace(super().traits(fit), centre="both_means")

    def rows_per_user(self, fit: Fit, pairs: float) -> float:
        return pairs * self.neighbours**2 / 4

    def idle_options(self) -> dict[str, str]:
        return {"user_share": "--smoothing under 1"} if self.smoothing == 1 else {}

    def free_options(self, other: Predictor) -> set[str]:
        return {"user_share", "smoothing"}

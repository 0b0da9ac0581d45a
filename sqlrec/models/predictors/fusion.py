"""Similarity fusion (Wang, de Vries and Reinders, 2006): three weighted means in fixed shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.execution.steps import Values
from sqlrec.models.predictors.base import Predictor
from sqlrec.models.predictors.neighbourhoods import Neighbourhoods
from sqlrec.settings import option


@dataclass(frozen=True)
class Fusion(Neighbourhoods):
    name = "fusion"
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"user_share": (0.3, 0.7), "smoothing": (0.3, 0.7)}

    user_share: float = option(
        0.7, float, "Lambda: similar users against similar items.", at_least=0, at_most=1
    )
    smoothing: float = option(0.7, float, "Delta: the share of both-similar ratings.", at_least=0, at_most=1)

    def constants(self, values: Values) -> dict[str, Any]:
        return super().constants(values) | {"centre": "both_means"}

    def rows_per_user(self, values: Values, pairs: float) -> float:
        return pairs * self.neighbours**2 / 4

    def idle_options(self) -> dict[str, str]:
        return {"user_share": "--smoothing under 1"} if self.smoothing == 1 else {}

    def free_options(self, other: Predictor) -> set[str]:
        return {"user_share", "smoothing"}

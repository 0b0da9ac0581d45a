"""Similarity fusion (Wang, de Vries and Reinders, 2006): three weighted means in fixed shares."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.methods.neighbourhoods import Neighbourhoods
from sqlrec.settings import option


@dataclass(frozen=True)
class Fusion(Neighbourhoods):
    name = "fusion"
    folder = "4_methods/fusion"
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"user_share": (0.3, 0.7), "smoothing": (0.3, 0.7)}

    user_share: float = option(
        0.7, float, "Lambda: similar users against similar items.", at_least=0, at_most=1
    )
    smoothing: float = option(0.7, float, "Delta: the share of both-similar ratings.", at_least=0, at_most=1)

    def constants(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {"centre": "both_means"}

    def rows_per_user(self, values: Mapping[str, Any], pairs_wanted: float) -> float:
        return pairs_wanted * self.neighbours**2 / 4

    def answer_time_options(self) -> set[str]:
        return super().answer_time_options() | {"user_share", "smoothing"}

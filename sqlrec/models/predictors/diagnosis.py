"""Personality Diagnosis (Pennock and others, 2000): a user is one of the others, seen through noise."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.execution.steps import Step, Table, Values
from sqlrec.models.predictors.base import (
    LightlyShrunk,
    max_raters_option,
)
from sqlrec.settings import option

# The authors' deviation of 2.5, as a share of a scale from 1 to 5.
_NOISE_SHARE = 2.5 / 4


@dataclass(frozen=True)
class Diagnosis(LightlyShrunk):
    name = "diagnosis"
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"noise": (1, 2.5, 5)}

    noise: float | None = option(
        None, float, "The deviation of a reported rating from the true one.", at_least=1e-6
    )
    max_raters: int = max_raters_option(0)

    def sides(self) -> tuple[str, ...]:
        return ("user",)

    def steps(self, values: Values) -> list[Step]:
        return [Table("rating_levels")]

    def constants(self, values: Values) -> dict[str, Any]:
        noise = self.noise or _NOISE_SHARE * (values["high"] - values["low"]) or 1.0
        return {"centre": "none", "noise": noise, "pools_anybody": True}

    def rows_per_user(self, values: Values, pairs: float) -> float:
        pooled = min(pairs * values["user_work"] / values["ratings"], values["ratings"])
        return float(values["users"] + pooled / 2)

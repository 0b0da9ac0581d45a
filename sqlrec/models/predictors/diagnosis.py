"""Personality Diagnosis (Pennock and others, 2000): a user is one of the others, seen through noise."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.execution.steps import Step, Table
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Grid, LightlyShrunk, Traits, max_raters_option
from sqlrec.settings import option

# The authors' deviation of 2.5, as a share of a scale from 1 to 5.
_NOISE_SHARE = 2.5 / 4


@dataclass(frozen=True)
class Diagnosis(LightlyShrunk):
    name = "diagnosis"
    grid: ClassVar[Grid] = {"noise": (1, 2.5, 5)}

    noise: float | None = option(
        None, float, "The deviation of a reported rating from the true one.", at_least=1e-6
    )
    max_raters: int = max_raters_option(0)

    def sides(self) -> tuple[str, ...]:
        return ("user",)

    def steps(self, fit: Fit) -> list[Step]:
        return [Table("rating_levels")]

    def traits(self, fit: Fit) -> Traits:
        return Traits(centre="none", pools_from="anybody")

    def constants(self, fit: Fit) -> dict[str, Any]:
        return {"noise": self.noise or _NOISE_SHARE * (fit.facts.high - fit.facts.low) or 1.0}

    def rows_per_user(self, fit: Fit, pairs: float) -> float:
        pooled = min(pairs * fit.facts.user_work / fit.facts.ratings, fit.facts.ratings)
        return float(fit.facts.users + pooled / 2)

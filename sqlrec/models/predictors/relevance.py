"""The relevance models of Wang, de Vries and Reinders: kernel-weighted means, with bandwidths from EM."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from sqlrec.estimators import Fitted, bandwidths
from sqlrec.execution.steps import Estimate, InBlocks, Iterate, Step, Table, Trial
from sqlrec.facts import SIDES
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Grid, Predictor, Regularisers, Traits
from sqlrec.models.predictors.neighbourhoods import Neighbourhoods
from sqlrec.result import Result
from sqlrec.settings import option

_EM_SAMPLE = 100_000
# What gives each window the variance of the Gaussian that EM fits.
_WINDOW_FACTORS = {"gaussian": 1, "epanechnikov": 1, "biweight": 7, "triangular": 6, "rectangular": 3}


@dataclass(frozen=True)
class Bandwidths(Regularisers):
    user_bandwidth2: float = 1
    item_bandwidth2: float = 1


@dataclass(frozen=True)
class Unified(Neighbourhoods):
    name = "unified"
    numbers = Bandwidths
    family = "relevance"
    grid: ClassVar[Grid] = {"neighbours": (25, 50, 100)}
    pools: ClassVar[tuple[str, ...]] = SIDES

    normalise: str = option("baseline", ("none", "mean", "baseline"), "What is taken out of ratings.")
    projection: str = option("cosine", ("cosine", "none"), "Distance on the unit sphere, or Euclidean.")
    window: str = option("gaussian", tuple(_WINDOW_FACTORS), "The kernel that turns distance into weight.")
    user_bandwidth2: float | None = option(None, float, "h squared for users, in place of EM's.", above=0)
    item_bandwidth2: float | None = option(None, float, "h squared for items, in place of EM's.", above=0)

    def steps(self, fit: Fit) -> list[Step]:
        given = {f"{side}_bandwidth2": h2 for side, h2 in self._given().items()}
        start = {"user_bandwidth2": 1.0, "item_bandwidth2": 1.0, "converged": False}
        em: list[Step] = [
            Estimate(None, lambda *_: start),
            Table("levelled_ratings"),
            Table("em_sample"),
            # Each rating's pool is gathered once; every pass then only reweighs it.
            Table("em_pools", blocks=InBlocks("em_sample", "sample_key", self.neighbours)),
            Iterate(
                [Estimate("em_pass", self._m_step)],
                bandwidths.MAX_PASSES,
                "EM, pass",
                if_unconverged=_note_cap,
            ),
            Estimate(None, self._widened),
        ]
        fitting = [] if self._bandwidths_given() else [Trial(em, list(start))]
        return [*super().steps(fit), *fitting, Estimate(None, lambda *_: given)]

    def _m_step(self, expected: Result, fit: Fit) -> Fitted:
        if expected[0].log_kernel is None:
            note("No rating has a like one by a similar user on a similar item, so EM could not start.")
            return Fitted("em", {})
        sizes = {"user": fit.facts.items, "item": fit.facts.users}
        dimensions = dict.fromkeys(SIDES, 1) if self.projection == "cosine" else sizes
        return bandwidths.m_step(expected.to_dicts()[0], self._reached(fit), dimensions, self._given())

    def _reached(self, fit: Fit) -> dict[str, float]:
        fitted = Bandwidths.among(fit.parameters)
        return {"user": fitted.user_bandwidth2, "item": fitted.item_bandwidth2} | self._given()

    def _widened(self, _: None, fit: Fit) -> dict[str, float]:
        return {
            f"{side}_bandwidth2": h2 * _WINDOW_FACTORS[self.window] for side, h2 in self._reached(fit).items()
        }

    def traits(self, fit: Fit) -> Traits:
        centre = "both_means" if self.normalise == "mean" else self.normalise
        # A neighbour need only overlap.
        return replace(super().traits(fit), centre=centre, least_similarity=-2.0)

    def constants(self, fit: Fit) -> dict[str, Any]:
        pooled = {f"pools_similar_{side}s": side in self.pools for side in SIDES}
        return super().constants(fit) | pooled | {"window_shape": self.window, "em_sample_size": _EM_SAMPLE}

    def rows_per_user(self, fit: Fit, pairs: float) -> float:
        return float(self.neighbours * (pairs + fit.facts.item_work / fit.facts.ratings / 2))

    def idle_options(self) -> dict[str, str]:
        unused = [side for side in SIDES if side not in self.pools and self._bandwidths_given()]
        return {f"{side}_bandwidth2": "--method unified" for side in unused}

    def free_options(self, other: Predictor) -> set[str]:
        without_em = self._bandwidths_given() and isinstance(other, Unified) and other._bandwidths_given()
        return {"window", "user_bandwidth2", "item_bandwidth2"} if without_em else set()

    def _given(self) -> dict[str, float]:
        both = {"user": self.user_bandwidth2, "item": self.item_bandwidth2}
        return {side: h2 for side, h2 in both.items() if h2 is not None}

    def _bandwidths_given(self) -> bool:
        return set(self.pools) <= self._given().keys()


def _note_cap() -> None:
    note(f"EM had not converged after {bandwidths.MAX_PASSES} passes. Its last bandwidths are used.")


@dataclass(frozen=True)
class UserRelevance(Unified):
    name = "user-relevance"
    pools = ("user",)


@dataclass(frozen=True)
class ItemRelevance(Unified):
    name = "item-relevance"
    pools = ("item",)

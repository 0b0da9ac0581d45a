"""The relevance models of Wang, de Vries and Reinders: kernel-weighted means, with bandwidths from EM."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.estimators.bandwidths import MAX_PASSES, fit_bandwidths
from sqlrec.messages import note, tracked
from sqlrec.methods.base import Method
from sqlrec.methods.neighbourhoods import Neighbourhoods
from sqlrec.methods.pairs import SIDES, facing
from sqlrec.pipeline.build import Build, blocks_from
from sqlrec.pipeline.scope import Scope
from sqlrec.settings import option

_EM_SAMPLE = 100_000
# What gives each window the variance of the Gaussian that EM fits.
_WINDOW_FACTORS = {"gaussian": 1, "epanechnikov": 1, "biweight": 7, "triangular": 6, "rectangular": 3}


@dataclass(frozen=True)
class Unified(Neighbourhoods):
    name = "unified"
    folder = "4_methods/relevance"
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"neighbours": (25, 50, 100)}
    pools: ClassVar[tuple[str, ...]] = SIDES

    normalise: str = option("baseline", ("none", "mean", "baseline"), "What is taken out of ratings.")
    projection: str = option("cosine", ("cosine", "none"), "Distance on the unit sphere, or Euclidean.")
    window: str = option("gaussian", tuple(_WINDOW_FACTORS), "The kernel that turns distance into weight.")
    user_bandwidth2: float | None = option(None, float, "h squared for users, in place of EM's.", above=0)
    item_bandwidth2: float | None = option(None, float, "h squared for items, in place of EM's.", above=0)

    def constants(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {
            "centre": "both_means" if self.normalise == "mean" else self.normalise,
            "least_similarity": -2.0,  # A neighbour need only overlap.
            **{f"pools_similar_{side}s": side in self.pools for side in SIDES},
        }

    def evidence_scope(self, scope: Scope) -> Scope:
        scope = scope.using(self.folder)
        for side in SIDES:
            sided = facing(scope, side).with_values(bandwidth2=scope.values.get(f"{side}_bandwidth2", 1.0))
            scope = scope.bind(**{f"{side}_kernel": sided.subquery("kernel")})
        return scope

    def rows_per_user(self, values: Mapping[str, Any], pairs_wanted: float) -> float:
        return float(self.neighbours * (pairs_wanted + values["item_work"] / values["ratings"] / 2))

    def answer_time_options(self) -> set[str]:
        without_em = {"window", "user_bandwidth2", "item_bandwidth2"} if self._bandwidths_given() else set()
        return super().answer_time_options() | without_em

    def can_answer_for(self, other: Method) -> bool:
        needs_em_alike = isinstance(other, Unified) and self._bandwidths_given() == other._bandwidths_given()
        return needs_em_alike and super().can_answer_for(other)

    def fit(self, build: Build) -> None:
        super().fit(build)
        if not self._bandwidths_given():
            build.estimate(self._fit_bandwidths)
        build.parameters |= {f"{side}_bandwidth2": h2 for side, h2 in self._given().items()}

    def _given(self) -> dict[str, float]:
        bandwidths = {"user": self.user_bandwidth2, "item": self.item_bandwidth2}
        return {side: h2 for side, h2 in bandwidths.items() if h2 is not None}

    def _bandwidths_given(self) -> bool:
        return set(self.pools) <= self._given().keys()

    def _fit_bandwidths(self, build: Build) -> dict[str, float]:
        scope = self._with_em_pools(build)
        passes = tracked(range(MAX_PASSES), "EM, pass")

        def e_step(h2: Mapping[str, float]) -> dict[str, Any]:
            next(passes)
            return build.row("em_pass", scope.with_values(user_h2=h2["user"], item_h2=h2["item"]))

        dimensions = {"user": scope.values["items"], "item": scope.values["users"]}
        if self.projection == "cosine":
            dimensions = dict.fromkeys(SIDES, 1)
        estimate = fit_bandwidths(e_step, dimensions, self._given())
        if not estimate.history:
            note("No rating has a like one by a similar user on a similar item, so EM could not start.")
        elif not estimate.converged:
            note(f"EM had not converged after {MAX_PASSES} passes. Its last bandwidths are used.")
        build.record("em", estimate.history)
        bandwidths = {name: h2 * _WINDOW_FACTORS[self.window] for name, h2 in estimate.values.items()}
        return bandwidths | {"converged": estimate.converged}

    def _with_em_pools(self, build: Build) -> Scope:
        """Gather each sampled rating's pool once; every pass then only reweighs it."""
        scope = build.scope.using(self.folder, f"{self.folder}/em").with_values(sample_size=_EM_SAMPLE)
        scope = scope.bind(
            **{f"{side}_distances": facing(scope, side).subquery("distances") for side in SIDES}
        )
        for name in ("levelled", "em_sample"):
            scope = scope.bind(**{name: build.scratch(name, scope)})
        size = max(build.engine.block_rows(scope.values["ratings"]) // self.neighbours, 1)
        firsts = range(1, min(_EM_SAMPLE, scope.values["ratings"]) + 1, size)
        blocks = blocks_from(scope, firsts, "Gathering EM's pools, block")
        pools = build.scratch("em_pools", next(blocks))
        for block in blocks:
            build.engine.extend_scratch(pools, block.select("em_pools"))
        return scope.bind(em_pools=pools)


@dataclass(frozen=True)
class UserRelevance(Unified):
    name = "user-relevance"
    pools = ("user",)


@dataclass(frozen=True)
class ItemRelevance(Unified):
    name = "item-relevance"
    pools = ("item",)

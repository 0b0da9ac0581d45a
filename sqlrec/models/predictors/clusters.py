"""Cluster-based filtering, and kNN smoothed by those clusters (Xue and others, 2005)."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from sqlrec.execution.steps import FoldIn, Iterate, PairPass, Step, Table
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Grid, LightlyShrunk, Traits, max_raters_option, passes_option
from sqlrec.settings import option


@dataclass(frozen=True)
class Cbcf(LightlyShrunk):
    name = "cbcf"
    grid: ClassVar[Grid] = {"clusters": (5, 10, 20)}

    clusters: int = option(
        20, int, "How many clusters k-means divides the users into.", at_least=1, at_most=1000
    )
    passes: int = passes_option(10)

    def steps(self, fit: Fit) -> list[Step]:
        assigning = Table("nearest_clusters", serves_as=["members"])
        return [
            Table("starting_clusters", serves_as=["members"]),
            Iterate([Table("centroids", serves_as=["centres"]), assigning], self.passes, "k-means, round"),
            Table("user_clusters"),
            Table("centroids"),
            Table("cluster_means"),
            FoldIn([assigning, Table("user_clusters")]),
        ]

    def traits(self, fit: Fit) -> Traits:
        return Traits(centre="user_mean", pools_from="anybody")

    def rows_per_user(self, fit: Fit, pairs: float) -> float:
        return float(pairs + fit.facts.ratings / self.clusters)


@dataclass(frozen=True)
class Scbpcc(Cbcf):
    name = "scbpcc"

    neighbours: int = option(20, int, "How many nearest others each user keeps.", at_least=1)
    max_raters: int = max_raters_option(0)

    def sides(self) -> tuple[str, ...]:
        return ("user",)

    def steps(self, fit: Fit) -> list[Step]:
        return [*super().steps(fit), PairPass("user", ["user_links"], "smoothed_products", refreshed=True)]

    def traits(self, fit: Fit) -> Traits:
        return replace(super().traits(fit), user_nearness="links")

    def constants(self, fit: Fit) -> dict[str, Any]:
        return {"user_neighbours": self.neighbours}

    def rows_per_user(self, fit: Fit, pairs: float) -> float:
        return pairs * self.neighbours

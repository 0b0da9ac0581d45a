"""Cluster-based filtering, and kNN smoothed by those clusters (Xue and others, 2005)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.execution.steps import FoldIn, Iterate, PairPass, Step, Table, Values
from sqlrec.models.predictors.base import (
    LightlyShrunk,
    max_raters_option,
    passes_option,
)
from sqlrec.settings import option


@dataclass(frozen=True)
class Cbcf(LightlyShrunk):
    name = "cbcf"
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {"clusters": (5, 10, 20)}

    clusters: int = option(
        20, int, "How many clusters k-means divides the users into.", at_least=1, at_most=1000
    )
    passes: int = passes_option(10)

    def steps(self, values: Values) -> list[Step]:
        assigning = Table("nearest_clusters", serves_as=["members"])
        return [
            Table("starting_clusters", serves_as=["members"]),
            Iterate([Table("centroids", serves_as=["centres"]), assigning], self.passes, "k-means, round"),
            Table("user_clusters"),
            Table("centroids"),
            Table("cluster_means"),
            FoldIn([assigning, Table("user_clusters")]),
        ]

    def constants(self, values: Values) -> dict[str, Any]:
        return {"centre": "user_mean", "pools_anybody": True}

    def rows_per_user(self, values: Values, pairs: float) -> float:
        return float(pairs + values["ratings"] / self.clusters)


@dataclass(frozen=True)
class Scbpcc(Cbcf):
    name = "scbpcc"

    neighbours: int = option(20, int, "How many nearest others each user keeps.", at_least=1)
    max_raters: int = max_raters_option(0)

    def sides(self) -> tuple[str, ...]:
        return ("user",)

    def steps(self, values: Values) -> list[Step]:
        return [*super().steps(values), PairPass("user", ["user_links"], "smoothed_products", refreshed=True)]

    def constants(self, values: Values) -> dict[str, Any]:
        return super().constants(values) | {"user_neighbours": self.neighbours, "user_nearness": "links"}

    def rows_per_user(self, values: Values, pairs: float) -> float:
        return pairs * self.neighbours

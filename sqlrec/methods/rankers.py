"""Rankers: links from the items that a user rated to the items worth showing them."""

from collections.abc import Mapping
from typing import Any

from sqlrec.methods import pairs
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.scope import Scope
from sqlrec.pipeline.uploads import upload_arrays

_COOCCURRING_LINKS = 100
_EASE_LINKS = 200
_EASE_REG = 300.0
# Past this many items, most pairs share one rater by chance, and storing them would swamp the model.
_LARGE_CATALOGUE = 20_000


def liked_rating(values: Mapping[str, Any]) -> float:
    low, high = values["low"], values["high"]
    return float(values.get("liked", 8 if (low, high) == (1, 10) else low + 0.75 * (high - low)))


def constants(values: Mapping[str, Any], default_ranker: str) -> dict[str, Any]:
    automatic = default_ranker if values["deviation"] else "ease"
    return {
        "ranker": automatic if values["ranker"] == "auto" else values["ranker"],
        "even_odds": liked_rating(values) - values["step"] / 2,
        "min_overlap": values.get("min_overlap", 2 if values["items"] > _LARGE_CATALOGUE else 1),
        "ease_reg": _EASE_REG,
    }


def build_rank_links(build: Build) -> None:
    ranker = build.scope.values["ranker"]
    if ranker == "prediction":
        return
    if "cooccurring_items" not in build.tables:
        link_items(build, with_ease=ranker == "ease")
    build.table("rank_links", build.scope.using(f"6_ranking/{ranker}"), indexes=["via_item_key"])


def link_items(build: Build, with_ease: bool, keep_nearest: int = 0) -> None:
    """One pass over pairs of items that yields `cooccurring_items`, `ease_weights` and `item_links`."""
    scope = pairs.facing(build.scope.using("6_ranking/ease"), "item").with_values(keep=keep_nearest)
    scope = pairs.ready_for_pass(build, scope, "item", scope.values["min_overlap"])
    if keep_nearest:
        scope = scope.bind(norms=build.scratch("norms", scope))
    gram = _Gram(build, scope) if with_ease and build.estimating else None

    for block in build.blocks(scope, "item", "products"):
        products = build.scratch("products", block)
        block = block.bind(products=products)
        audiences = block.alias(similarities="audience_similarities").with_values(keep=_COOCCURRING_LINKS)
        build.append("cooccurring_items", audiences.select("nearest"))
        if keep_nearest:
            build.append("item_links", block.select("nearest"))
        if gram:
            gram.add(block)
        build.writer.discard(products)
    build.writer.discard(str(scope.bound["vectors"]))
    build.finish("cooccurring_items")
    if keep_nearest:
        build.finish("item_links", indexes=["subject"])
    if with_ease:
        build.solved("ease_weights", lambda: gram.solve() if gram else "")


class _Gram:
    """The counts of shared raters among the most-rated items: the one matrix that the driver holds."""

    def __init__(self, build: Build, scope: Scope) -> None:
        import numpy

        self._engine = build.engine
        items = self._engine.arrays(scope.select("ease_items"))
        self._keys = items["item_key"].astype("int32")
        self._matrix = numpy.diag(items["n"].astype(float))

    def add(self, block: Scope) -> None:
        entries = self._engine.arrays(block.select("gram"))
        self._matrix[entries["row_index"].astype(int), entries["column_index"].astype(int)] = entries[
            "overlap"
        ]

    def solve(self) -> str:
        from sqlrec.estimators.ease import ease_weights

        rows, columns, weights = ease_weights(self._matrix, _EASE_REG, _EASE_LINKS)
        del self._matrix
        links = {"via_item_key": self._keys[rows], "item_key": self._keys[columns], "weight": weights}
        return upload_arrays(self._engine, links)

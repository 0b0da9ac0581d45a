"""Nearest neighbours over co-ratings, and EBCR (Du, Ranwez, Sutton-Charani and Ranwez, 2021)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.errors import SettingsError
from sqlrec.messages import note
from sqlrec.methods import knn_blocks, pairs
from sqlrec.methods.base import Method
from sqlrec.pipeline.batch import Batch
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.scope import Scope
from sqlrec.settings import option

_FEWEST_PAIRS_FOR_BETA = 30


def _adjust_option(default: str) -> Any:
    choices = ("none", "significance", "shrink", "ratio", "laplace", "ebcr")
    return option(default, choices, "The factor that tempers a similarity.")


def _k_option(default: int) -> Any:
    return option(default, int, "How many neighbours a prediction pools.", at_least=1)


@dataclass(frozen=True)
class Knn(Method):
    name = "knn"
    folder = "4_methods/knn"
    grid: ClassVar[Mapping[str, tuple[Any, ...]]] = {
        "k": (20, 40, 80),
        "adjust": ("ebcr", "significance", "shrink"),
    }

    orientation: str = option("user", ("user", "item"), "Whether neighbours are users or items.")
    normalise: str = option("zscore", ("none", "mean", "zscore", "baseline"), "What is taken out of ratings.")
    similarity: str = option(
        "cosine", ("cosine", "msd", "pearson", "norm-pearson"), "How co-ratings compare."
    )
    adjust: str = _adjust_option("none")
    k: int = _k_option(40)
    neutral: float = option(0.5, float, "A z-score within this of 0 is a neutral taste.", at_least=0)
    threshold: float = option(50.0, float, "The overlap at which significance is full.", above=0)
    shrinkage: float = option(100.0, float, "The overlap at which shrink halves a similarity.", at_least=0)
    pseudocount: float = option(1.0, float, "What laplace adds to each count.", at_least=0)
    prior: str = option("beta", ("beta", "beta-binomial"), "How EBCR's prior is fitted.")
    prior_overlap: int = option(
        20, int, "The beta prior uses pairs with more co-ratings than this.", at_least=0
    )
    max_raters: int = pairs.max_raters_option(0)
    unknown_ids: str = option(
        "baseline", ("baseline", "mean"), "What answers for an unknown id. EBCR's authors use the mean."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_raters and self.orientation == "item":
            raise SettingsError("--max-raters bounds the work on users; --orientation item does none.")

    def sides(self) -> tuple[str, ...]:
        return (self.orientation,)

    def constants(self, values: Mapping[str, Any]) -> dict[str, Any]:
        side_mean = f"{self.orientation}_mean"
        constants = {
            "centre": side_mean if self.normalise in ("mean", "zscore") else self.normalise,
            "standardise": self.orientation if self.normalise == "zscore" else "none",
        }
        for shape in ("alpha", "beta"):
            constants[shape] = values.get(shape, 1.0)  # Read only under --adjust ebcr.
            if self.orientation == "user" and shape in values:
                constants[f"user_{shape}"] = values[shape]
        return constants

    def comparing(self, scope: Scope, side: str) -> Scope:
        scope = pairs.facing(scope, side)
        return scope.using(self.folder) if side == self.orientation else scope

    def evidence_scope(self, scope: Scope) -> Scope:
        scope = self.comparing(scope, self.orientation).using(f"{self.folder}/by_{self.orientation}")
        return scope.alias(targets="asker_targets") if self.orientation == "user" else scope

    def rows_per_user(self, values: Mapping[str, Any], pairs_wanted: float) -> float:
        compared = min(values["users"], values["user_work"] / values["users"])
        pooled = min(pairs_wanted * self.k, values["ratings"])
        return float(pooled + (compared if self.orientation == "user" else 0))

    def answer_time_options(self) -> set[str]:
        of_similarity = {"similarity", "adjust", "threshold", "shrinkage", "pseudocount"}
        return (
            super().answer_time_options()
            | {"k", "unknown_ids"}
            | (of_similarity if self.orientation == "user" else set())
        )

    def can_answer_for(self, other: Method) -> bool:
        has_prior_if_needed = self.adjust == "ebcr" or other.settings().get("adjust") != "ebcr"
        return has_prior_if_needed and super().can_answer_for(other)

    def predicting(self, batch: Batch, scopes: Sequence[Scope]) -> Iterator[list[Scope]]:
        return (knn_blocks.by_user if self.orientation == "user" else knn_blocks.by_item)(batch, scopes)

    def fit(self, build: Build) -> None:
        if self.adjust == "ebcr":
            build.estimate(self._fit_prior)
        if self.orientation == "item":
            scope = self._ready_for_pass(build).using(f"{self.folder}/by_item")
            for block in build.blocks(scope, "item", "pair_sums", unordered=True):
                build.append("item_links", block.select("item_links"))
            build.finish("item_links", indexes=["subject"])

    def _ready_for_pass(self, build: Build) -> Scope:
        scope = pairs.ready_for_pass(build, self.comparing(build.scope, self.orientation), self.orientation)
        # Under --max-raters, the prior is that of the pairs within the panel.
        return scope.alias(vectors="pool") if self.max_raters else scope

    def _fit_prior(self, build: Build) -> dict[str, float]:
        from sqlrec.estimators.priors import fit_beta, fit_beta_binomial

        scope = self._ready_for_pass(build)
        blocks = build.blocks(scope, self.orientation, "pair_sums", unordered=True, counts_only=True)
        table = build.scratch("concordance_histogram", next(blocks))
        for block in blocks:
            build.engine.extend_scratch(table, block.select("concordance_histogram"))
        histogram = build.engine.arrays(scope.bind(concordance_histogram=table).select("summed_histogram"))
        overlap, concordant, count = (histogram[name].astype(float) for name in ("n", "concordant", "pairs"))
        if not len(count):
            note(f"No two {self.orientation}s have a rating in common, so the prior is alpha = beta = 1.")
            return {"alpha": 1, "beta": 1, "converged": False}

        large = overlap > self.prior_overlap
        if self.prior == "beta" and count[large].sum() >= _FEWEST_PAIRS_FOR_BETA:
            used, estimate = "beta", fit_beta(overlap[large], concordant[large], count[large])
        else:
            if self.prior == "beta":
                note(
                    f"Fewer than {_FEWEST_PAIRS_FOR_BETA} pairs have over {self.prior_overlap} co-ratings, "
                    "so the prior is fitted as a beta-binomial."
                )
            used, estimate = "beta-binomial", fit_beta_binomial(overlap, concordant, count)
        if not estimate.converged:
            note("The prior's likelihood has no finite optimum on these ratings, so alpha = beta = 1.")
        build.record(used, estimate.history)
        return estimate.values | {"converged": estimate.converged}


@dataclass(frozen=True)
class Ebcr(Knn):
    name = "ebcr"

    adjust: str = _adjust_option("ebcr")
    k: int = _k_option(60)

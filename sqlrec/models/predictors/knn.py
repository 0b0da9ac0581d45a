"""Nearest neighbours over co-ratings, and EBCR (Du, Ranwez, Sutton-Charani and Ranwez, 2021)."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from sqlrec.errors import SettingsError
from sqlrec.estimators import Fitted
from sqlrec.execution.steps import Estimate, PairPass, Step, Trial
from sqlrec.facts import SIDES
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Grid, Predictor, Regularisers, Traits, max_raters_option
from sqlrec.result import Result
from sqlrec.settings import option

_FEWEST_PAIRS_FOR_BETA = 30
_ADJUSTMENTS = ("none", "significance", "shrink", "ratio", "laplace", "ebcr")


@dataclass(frozen=True)
class Prior(Regularisers):
    alpha: float | None = None
    beta: float | None = None


@dataclass(frozen=True)
class Knn(Predictor):
    name = "knn"
    family = "knn"
    numbers = Prior
    grid: ClassVar[Grid] = {
        "k": (20, 40, 80),
        "adjust": ("ebcr", "significance", "shrink"),
    }

    orientation: str = option("user", SIDES, "Whether neighbours are users or items.")
    normalise: str = option("zscore", ("none", "mean", "zscore", "baseline"), "What is taken out of ratings.")
    similarity: str = option(
        "cosine", ("cosine", "msd", "pearson", "norm-pearson"), "How co-ratings compare."
    )
    adjust: str = option("none", _ADJUSTMENTS, "The factor that tempers a similarity.")
    k: int = option(40, int, "How many neighbours a prediction pools.", at_least=1)
    neutral: float = option(0.5, float, "A z-score within this of 0 is a neutral taste.", at_least=0)
    threshold: float = option(50.0, float, "The overlap at which significance is full.", above=0)
    shrinkage: float = option(100.0, float, "The overlap at which shrink halves a similarity.", at_least=0)
    pseudocount: float = option(1.0, float, "What laplace adds to each count.", at_least=0)
    prior: str = option("beta", ("beta", "beta-binomial"), "How EBCR's prior is fitted.")
    prior_overlap: int = option(
        20, int, "The beta prior uses pairs with more co-ratings than this.", at_least=0
    )
    max_raters: int = max_raters_option(0)
    unknown_ids: str = option(
        "baseline", ("baseline", "mean"), "What answers for an unknown id. EBCR's authors use the mean."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.max_raters and self.orientation == "item":
            raise SettingsError("--max-raters bounds the work on users; --orientation item does none.")

    def sides(self) -> tuple[str, ...]:
        return (self.orientation,)

    def steps(self, fit: Fit) -> list[Step]:
        counting = PairPass(
            self.orientation, ["concordance_histogram"], "pair_sums", unordered=True, counts_only=True
        )
        prior = Trial([counting, Estimate("prior_sample", self._prior)], ("alpha", "beta", "converged"))
        linking = PairPass("item", ["knn_item_links"], "pair_sums", unordered=True)
        return [
            *([prior] if self.adjust == "ebcr" else []),
            *([linking] if self.orientation == "item" else []),
        ]

    def traits(self, fit: Fit) -> Traits:
        side, prior = self.orientation, Prior.among(fit.parameters)
        traits = Traits(
            centre=f"{side}_mean" if self.normalise in ("mean", "zscore") else self.normalise,
            standardise=side if self.normalise == "zscore" else "none",
            compared_when_asked=side,
        )
        if side == "item":
            return replace(traits, item_nearness="links")
        return replace(
            traits, user_nearness="knn", pools_from="anybody", user_alpha=prior.alpha, user_beta=prior.beta
        )

    def idle_options(self) -> dict[str, str]:
        read_by = {
            "threshold": ("significance",),
            "shrinkage": ("shrink",),
            "pseudocount": ("laplace",),
            "prior": ("ebcr",),
            "prior_overlap": ("ebcr",),
            "neutral": ("ebcr", "laplace", "ratio"),
        }
        idle = {
            name: f"--adjust {' or '.join(each)}" for name, each in read_by.items() if self.adjust not in each
        }
        return ({} if self.prior == "beta" else {"prior_overlap": "--prior beta"}) | idle

    def rows_per_user(self, fit: Fit, pairs: float) -> float:
        compared = min(fit.facts.users, fit.facts.user_work / fit.facts.users)
        return float(min(pairs * self.k, fit.facts.ratings) + (compared if self.orientation == "user" else 0))

    def free_options(self, other: Predictor) -> set[str]:
        has_prior_if_needed = self.adjust == "ebcr" or (isinstance(other, Knn) and other.adjust != "ebcr")
        of_similarity = {
            "similarity",
            "threshold",
            "shrinkage",
            "pseudocount",
            *(["adjust"] * has_prior_if_needed),
        }
        return {"k", "unknown_ids"} | (of_similarity if self.orientation == "user" else set())

    def _prior(self, histogram: Result, fit: Fit) -> Fitted | Mapping[str, float]:
        import numpy

        from sqlrec.estimators.priors import fit_beta, fit_beta_binomial

        overlap, concordant, count = numpy.array(list(histogram), dtype=float).reshape(-1, 3).T
        if not len(count):
            note(f"No two {self.orientation}s have a rating in common, so the prior is alpha = beta = 1.")
            return {"alpha": 1, "beta": 1, "converged": False}

        large = overlap > self.prior_overlap
        if self.prior == "beta" and count[large].sum() >= _FEWEST_PAIRS_FOR_BETA:
            estimate = fit_beta(overlap[large], concordant[large], count[large])
        else:
            if self.prior == "beta":
                note(
                    f"Fewer than {_FEWEST_PAIRS_FOR_BETA} pairs have over {self.prior_overlap} co-ratings, "
                    "so the prior is fitted as a beta-binomial."
                )
            estimate = fit_beta_binomial(overlap, concordant, count)
        if not estimate.converged:
            note("The prior's likelihood has no finite optimum on these ratings, so alpha = beta = 1.")
        return replace(estimate, values=estimate.values | {"converged": estimate.converged})


@dataclass(frozen=True)
class Ebcr(Knn):
    name = "ebcr"

    adjust: str = "ebcr"
    k: int = 60

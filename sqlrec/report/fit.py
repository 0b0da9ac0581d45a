"""The report on what was estimated. A chart appears if the model has its numbers, whatever the method."""

from collections.abc import Iterator

import numpy as np
from scipy.stats import beta as beta_distribution

from sqlrec.models.model import Model
from sqlrec.models.predictors.knn import Knn, Prior
from sqlrec.report.charts import BLUE, GREY, ORANGE, drawn, new_chart
from sqlrec.report.markup import Markup, side_by_side, tiles, titled
from sqlrec.schema.summary import worth_showing

_ABOUT_THE_DATA = ("ratings", "users", "items", "mean", "low", "high")
_CONCORDANCE_SAMPLE = 300


def section(model: Model) -> Markup:
    figures = {
        name: f"{value:.4g}" if isinstance(value, float) else str(value)
        for name, value in worth_showing(model.fit).items()
        if name not in _ABOUT_THE_DATA
    }
    charts = [*_prior(model), *_convergence(model), *_mix(model)]
    return titled("The fit", tiles(figures), side_by_side(*charts))


def _prior(model: Model) -> Iterator[Markup]:
    predictor, prior = model.method.predictor, Prior.among(model.fit.parameters)
    if not (isinstance(predictor, Knn) and prior.alpha and prior.beta):
        return
    alpha, beta, side, least = prior.alpha, prior.beta, predictor.orientation, predictor.prior_overlap
    scope = model.scope().with_values(side=side, owner="key in the pool")
    scope = scope.narrowed("own_vectors", f"subject <= {_CONCORDANCE_SAMPLE}")
    histogram = model.engine.arrays(scope.select("concordance_histogram"))
    overlap, concordant, pairs = (histogram[name].astype(float) for name in ("n", "concordant", "pairs"))
    if not len(pairs):
        return
    bins, across = np.linspace(0, 1, 26).tolist(), np.linspace(0.005, 0.995, 200)
    large = overlap > (least := least if overlap.max() > least else 0)

    axes = new_chart("Concordance under the prior", "Share of co-ratings with the same taste", "Density")
    axes.hist(
        (concordant / overlap)[large], bins, weights=pairs[large], density=True, color=GREY, label="pairs"
    )
    axes.plot(across, beta_distribution.pdf(across, alpha, beta), color=BLUE, label="fitted Beta")
    sample = f"among those of the first {min(_CONCORDANCE_SAMPLE, model.fit.facts.keys(side))} {side}s"
    yield drawn(axes, f"Pairs with over {least} co-ratings, {sample}.")

    axes = new_chart("How shrinkage moves the ratios", "Share of co-ratings with the same taste", "Pairs")
    axes.hist(concordant / overlap, bins, weights=pairs, color=GREY, label="raw")
    shrunk = (concordant + alpha) / (overlap + alpha + beta)
    axes.hist(shrunk, bins, weights=pairs, histtype="step", linewidth=2, color=BLUE, label="shrunk")
    yield drawn(axes, f"All pairs, {sample}. Ratios from few co-ratings move most.")


def _convergence(model: Model) -> Iterator[Markup]:
    history = sorted(
        row for row in model.engine.fetch(f"select * from {model.tables['fit_iterations']}") if row[0] == "em"
    )
    if not history:
        return

    def course(name: str) -> list[float]:
        return [row.value for row in history if row.name == name]

    axes = new_chart("EM's bandwidths", "Pass", "Squared bandwidth")
    for side, colour in (("item", BLUE), ("user", ORANGE)):
        axes.plot(course(f"{side}_bandwidth2"), ".-", color=colour, label=f"{side}s")
    yield drawn(
        axes, "EM converged." if model.fit.parameters["converged"] else "EM stopped before converging."
    )

    axes = new_chart("EM's likelihood", "Pass", "Mean log-likelihood")
    axes.plot(course("log_likelihood"), ".-", color=BLUE)
    yield drawn(axes, "Each rating is explained by other ratings alone, so narrower is not always better.")


def _mix(model: Model) -> Iterator[Markup]:
    fitted, terms = model.fit.parameters, model.method.predictor.terms
    if weights := {label: fitted[name] for name, label in terms.items() if name in fitted}:
        axes = new_chart("What the blend listens to", "", "Weight")
        axes.bar(list(weights), list(weights.values()), color=BLUE)
        yield drawn(axes, "A prediction is the baseline plus these corrections.")

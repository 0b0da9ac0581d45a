"""The SQL agrees with the dense statement of each method, for every option."""

import itertools

import numpy as np
import pytest

from tests import reference
from tests.helpers import (
    assert_close,
    frame_of,
    loaded,
    matrix_of,
    parameters,
    predicted,
    random_matrix,
    rows,
)

ADJUSTMENTS = ("none", "significance", "shrink", "ratio", "laplace", "ebcr")
WINDOWS = ("gaussian", "epanechnikov", "biweight", "triangular", "rectangular")


def test_baseline(rec):
    matrix = loaded(rec, 1)
    rec.fit("baseline", user_reg=3, item_reg=0)
    assert_close(predicted(rec), reference.clipped(reference.baseline(matrix, 3, 0), matrix))


@pytest.mark.parametrize("orientation", ["user", "item"])
@pytest.mark.parametrize("normalise", ["none", "mean", "zscore", "baseline"])
@pytest.mark.parametrize("similarity", ["cosine", "msd", "pearson", "norm-pearson"])
def test_knn(rec, orientation, normalise, similarity):
    matrix = loaded(rec, 2)
    for adjust in ADJUSTMENTS:
        options = {
            "orientation": orientation,
            "normalise": normalise,
            "similarity": similarity,
            "adjust": adjust,
        }
        options |= {"k": 3, "neutral": 0.4, "threshold": 4, "shrinkage": 7, "pseudocount": 2}
        rec.fit("knn", prior_overlap=2, **options)
        prior = {name: value for name, value in parameters(rec).items() if name in ("alpha", "beta")}
        assert_close(predicted(rec), reference.knn(matrix, **options, **prior))


def test_concordance(rec):
    matrix = loaded(rec, 3, density=0.9)
    rec.fit("ebcr", neutral=0.3, prior_overlap=2)
    overlap, concordant = np.where(np.eye(len(matrix)), np.nan, reference.concordance(matrix, 0.3))
    fitted, found = parameters(rec), rows(rec, "select *, other_id as item_id from rec.concordance")
    assert_close(matrix_of(found, "ratio"), concordant / overlap)
    assert_close(
        matrix_of(found, "ebcr"),
        (concordant + fitted["alpha"]) / (overlap + fitted["alpha"] + fitted["beta"]),
    )


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize("projection", ["cosine", "none"])
def test_relevance_models(rec, window, projection):
    matrix = loaded(rec, 4)
    h2 = 0.83 if projection == "cosine" else 61.3
    for method, normalise in itertools.product(
        ["user-relevance", "item-relevance", "unified"], ["none", "mean", "baseline"]
    ):
        options = {"window": window, "projection": projection, "normalise": normalise, "neighbours": 4}
        options |= {"user_bandwidth2": h2, "item_bandwidth2": 1.2 * h2}
        rec.fit(method, **options)
        assert_close(predicted(rec), reference.relevance(matrix, method, **options))


def test_euclidean_weights_do_not_underflow(rec):
    matrix = loaded(rec, 5)
    options = {"projection": "none", "user_bandwidth2": 0.01, "item_bandwidth2": 0.01, "neighbours": 5}
    rec.fit("unified", **options)
    assert_close(predicted(rec), reference.relevance(matrix, "unified", **options))


@pytest.mark.parametrize("options", [{}, {"projection": "none"}, {"user_bandwidth2": 0.3}])
@pytest.mark.parametrize("fine_scale", [False, True])
def test_em(rec, options, fine_scale):
    matrix = random_matrix(6) + fine_scale * np.random.default_rng(0).random((14, 11)).round(2)
    rec.load(frame_of(matrix))
    rec.fit("unified", neighbours=5, **options)
    fitted = parameters(rec)
    assert_close([fitted["user_bandwidth2"], fitted["item_bandwidth2"]], reference.em(matrix, 5, **options))
    history = rows(rec, "select value from rec.fit_history where name = 'log_likelihood' order by iteration")
    assert len(history) > 2 and np.diff([row.value for row in history]).min() > -1e-12


@pytest.mark.parametrize(("window", "factor"), list(zip(WINDOWS, (1, 1, 7, 6, 3), strict=True)))
def test_em_gives_each_window_the_gaussians_variance(rec, window, factor):
    matrix = loaded(rec, 6)
    assert_close(
        rec.fit("unified", neighbours=5, window=window)[0].item_bandwidth2,
        factor * reference.em(matrix, 5)[1],
    )


def test_em_at_its_cap_has_not_converged(rec, monkeypatch, capsys):
    loaded(rec, 6)
    monkeypatch.setattr("sqlrec.estimators.bandwidths.MAX_PASSES", 2)
    assert rec.fit("unified")[0].converged is False
    assert "had not converged" in capsys.readouterr().err


def test_epanechnikov_at_two_fifths_weighs_by_the_cosine(rec):
    matrix = loaded(rec, 7, density=0.8)
    rec.fit("user-relevance", window="epanechnikov", user_bandwidth2=0.4, normalise="none")
    weights = reference.cosines(np.nan_to_num(matrix)) - np.eye(len(matrix))
    assert_close(predicted(rec), weights @ np.nan_to_num(matrix) / (weights @ ~np.isnan(matrix)))


def test_a_narrow_item_window_turns_unified_into_user_relevance(rec):
    loaded(rec, 8, density=0.7)
    rec.fit("unified", user_bandwidth2=1, item_bandwidth2=1e-6)
    narrow = predicted(rec)
    rec.fit("user-relevance", user_bandwidth2=1)
    assert_close(narrow, predicted(rec))


@pytest.mark.parametrize(("user_share", "smoothing"), [(0.7, 0.7), (0.2, 0), (1, 0.4)])
def test_fusion(rec, user_share, smoothing):
    matrix = loaded(rec, 9)
    rec.fit("fusion", neighbours=3, user_share=user_share, smoothing=smoothing)
    assert_close(predicted(rec), reference.fusion(matrix, 3, user_share, smoothing))


def test_blend(rec):
    matrix = loaded(rec, 10, users=50, items=30)
    rec.fit("blend", user_neighbours=6, item_neighbours=5)
    assert_close(predicted(rec), reference.blend(matrix, parameters(rec), 6, 5))


@pytest.mark.parametrize("ranker", ["ease", "cooccurrence"])
def test_rankers(rec, ranker):
    matrix = loaded(rec, 11)
    rec.fit("baseline", ranker=ranker)
    scores = matrix_of(rec.recommend(all=True, n=99, include_rated=True), "score")
    assert_close(scores, reference.ranking_scores(matrix, predicted(rec), ranker))

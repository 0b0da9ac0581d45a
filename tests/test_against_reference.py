"""The SQL agrees with the dense statement of each method, for every option."""

import itertools

import numpy as np
import pandas as pd
import pytest

from sqlrec.engines.duck import DuckEngine
from sqlrec.resources import sql_files
from tests import reference
from tests.helpers import assert_close, frame, frame_of, matrix_of, parameters, predicted, random_matrix, rows

ADJUSTMENTS = ("none", "significance", "shrink", "ratio", "laplace", "ebcr")
WINDOWS = ("gaussian", "epanechnikov", "biweight", "triangular", "rectangular")


def loaded(rec, seed, **shape):
    matrix = random_matrix(seed, **shape)
    rec.load(frame_of(matrix))
    return matrix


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


@pytest.mark.parametrize(
    ("method", "options"), [("ebcr", {}), ("ebcr", {"orientation": "item"}), ("unified", {}), ("blend", {})]
)
def test_blocks_and_duckdbs_faster_files_change_nothing(rec, monkeypatch, method, options):
    loaded(rec, 12, users=30, items=20)
    options = (
        options | {"ebcr": {"k": 3}, "unified": {"neighbours": 3}, "blend": {"user_neighbours": 3}}[method]
    )
    rec.fit(method, **options)
    whole, lists = predicted(rec), rec.recommend(all=True, n=3)
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 150)
    portable = lambda folder, _: sql_files(folder, "any")  # noqa: E731
    monkeypatch.setattr("sqlrec.pipeline.scope.sql_files", portable)
    rec.fit(method, **options)
    assert_close(predicted(rec), whole)
    assert_close(matrix_of(rec.predict(pairs="rec.predictions")), whole)
    assert [row[:3] for row in rec.recommend(all=True, n=3)] == [row[:3] for row in lists]


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("ebcr", {"k": 3, "prior_overlap": 2}),
        ("ebcr", {"k": 3, "prior_overlap": 2, "orientation": "item", "similarity": "pearson"}),
        ("unified", {"neighbours": 3}),
        ("blend", {"user_neighbours": 3, "item_neighbours": 3}),
    ],
)
@pytest.mark.parametrize(("block_rows", "bits"), [(150, 5), (400, 7)])
def test_tiles_and_bulk_lookups_change_nothing(rec, monkeypatch, method, options, block_rows, bits):
    loaded(rec, 13, users=45, items=31, density=0.6)
    rec.fit(method, **options)
    whole, fitted = predicted(rec), parameters(rec)
    rec.sql("create table main.asked as from rec.predictions where hash(user_id, item_id) % 9 = 0")
    some = matrix_of(rec.predict(pairs="main.asked"))

    statements, run = [], DuckEngine._run
    monkeypatch.setattr(DuckEngine, "_run", lambda engine, sql: statements.append(sql) or run(engine, sql))
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: block_rows)
    monkeypatch.setattr(rec._engine, "array_bits", bits)
    rec.fit(method, **options)
    assert max(sql.count("from untiled") for sql in statements) > 1
    assert parameters(rec) == pytest.approx(fitted, rel=1e-9)
    assert_close(predicted(rec), whole)

    statements.clear()
    assert_close(matrix_of(rec.predict(pairs="main.asked")), some)
    assert any(" as lenders" in sql for sql in statements) == (method == "ebcr")
    if method == "ebcr" and "orientation" not in options:
        assert max(sql.count("from untiled") for sql in statements) > 1


@pytest.mark.parametrize("orientation", ["user", "item"])
def test_settings_that_share_a_fit_score_the_same_in_tiles(rec, monkeypatch, orientation):
    loaded(rec, 14, users=45, items=31, density=0.7)

    def errors():
        grid = {"k": [2, 9], "similarity": ["cosine", "pearson"]}
        return [row.validation_rmse for row in rec.tune("ebcr", orientation=orientation, folds=2, **grid)]

    whole = errors()
    monkeypatch.setattr(DuckEngine, "block_rows", lambda *_: 300)
    monkeypatch.setattr(rec._engine, "array_bits", 6)
    assert errors() == pytest.approx(whole, rel=1e-9)
    assert len(set(whole)) >= 4


@pytest.mark.parametrize("ranker", ["ease", "cooccurrence"])
def test_duckdbs_faster_view_of_blend_is_the_portable_one(rec, ranker):
    loaded(rec, 15, users=40, items=30, density=0.3)
    rec.load(frame(("alone", "only theirs", 5)))
    rec.fit("blend", ranker=ranker, user_neighbours=2, item_neighbours=2, ease_items=20)
    rec.load(frame(("u001", "unseen", 1), ("u002", "i003", 1), ("new", "i004", 5), ("newer", "unseen", 2)))
    rec.sql(
        "insert into rec.ratings (user_id, item_id, rating) values ('u003', 'i003', 2), ('u003', 'i003', 5)"
    )
    assert "lift_per_bias" in rec._engine.view_text("recommendations")

    viewed = rows(rec, "select * from rec.recommendations order by user_id, rank").to_pandas()
    batched = rec.recommend(all=True, n=99).to_pandas()[viewed.columns]
    assert set(viewed.basis) == {"neighbours", "baseline"} and {"new", "newer"} < set(viewed.user_id)
    pd.testing.assert_frame_equal(viewed, batched, rtol=1e-11, atol=0)

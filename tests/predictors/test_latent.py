"""Factors, classes and clusters: what is planted is found, and the SQL does what the formulas say."""

from pathlib import Path

import numpy as np
import pytest

import sqlrec
from tests import reference_latent as reference
from tests.helpers import (
    assert_close,
    assert_same,
    frame,
    frame_of,
    loaded,
    matrix_of,
    parameters,
    predicted,
    random_matrix,
    rows,
    tuples,
)


def planted(rec, truth, noise, seed=0):
    """Load half the cells of a noisy matrix, and say which are left to predict."""
    draw = np.random.default_rng(seed)
    hidden = draw.random(truth.shape) < 0.5
    rec.load(frame_of(np.where(hidden, np.nan, truth + draw.normal(0, noise, truth.shape))))
    return hidden


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


def vectors(rec, side):
    found = rows(rec, f"select * from rec.{side}_factors").to_pandas()
    values = found.pivot(index=f"{side}_id", columns="factor", values="value").to_numpy()
    return values, found.groupby(f"{side}_id").bias.max().to_numpy()


def rank_two():
    draw = np.random.default_rng(1)
    return 3 + draw.normal(0, 0.7, (120, 2)) @ draw.normal(0, 0.7, (2, 60)) + draw.normal(0, 0.3, 60)


def three_tribes():
    """Each tribe has its own stars for each of four kinds of item."""
    return np.array([[1.0, 5, 3, 5], [5, 1, 3, 1], [3, 3, 5, 1]])[np.arange(90) % 3][:, np.arange(40) % 4]


@pytest.mark.parametrize("method", ["svd", "svd++"])
def test_planted_factors_are_recovered_and_spare_ones_vanish(rec, method):
    hidden = planted(rec, truth := rank_two(), noise=0.2)
    rec.fit(method, factors=5)
    assert rmse((predicted(rec) - truth)[hidden]) < 0.12 < 0.6 < truth.std()
    (users, user_biases), (items, item_biases) = vectors(rec, "user"), vectors(rec, "item")
    strengths = np.linalg.svd((users - users.mean(0)) @ (items - items.mean(0)).T)[1]
    assert users.shape == (120, 5) and strengths[2] < 0.03 * strengths[1]
    by_hand = parameters(rec)["mean"] + user_biases[:, None] + item_biases + users @ items.T
    assert_close(by_hand.clip(parameters(rec)["low"], parameters(rec)["high"]), predicted(rec))


@pytest.mark.parametrize(("method", "implicit_sides"), [("svd", ()), ("svd++", (0,))])
def test_the_sweeps_are_those_of_the_formulas(rec, method, implicit_sides):
    matrix = loaded(rec, 1, users=30, items=20)
    rec.fit(method, factors=3, passes=6)
    assert_close(predicted(rec), reference.factors(matrix, 3, 6, implicit_sides).clip(1, 5))


def test_similar_items_come_from_the_factors(rec):
    truth = 3 + np.outer(np.random.default_rng(3).normal(size=100), np.arange(30) % 2 - 0.5) * 2
    planted(rec, truth, noise=0.3)
    rec.fit("svd", factors=2, passes=8)
    near = rec.similar("i004", n=30)
    assert {int(row.other_id[1:]) % 2 for row in near} == {0} and len(near) == 14
    assert all(0.9 < row.similarity < 1 and row.overlap > 5 for row in near)


@pytest.mark.parametrize(
    "method",
    [
        "svd --passes 10 --factors 4",
        "aspect",
        "fmm --classes 4 --item-classes 6",
        "cbcf --clusters 3",
        "scbpcc --clusters 3",
    ],
)
def test_planted_classes_are_recovered_and_refresh_places_a_newcomer(rec, method):
    hidden = planted(rec, truth := three_tribes(), noise=0)
    rec.fit(method, store_top=2)
    assert rmse((predicted(rec) - truth)[hidden]) < 0.45 < 1.5 < truth.std()
    rec.load(frame(*(("zed", f"i{item:03}", truth[1, item]) for item in range(20))))
    assert rec.predict("zed", "i030")[0].basis == "baseline"
    rec.refresh()
    assert rmse(predicted(rec)[-1, 20:] - truth[1, 20:]) < 0.5
    assert_same(
        rows(rec, "select item_id, score from rec.top_recommendations where user_id = 'zed' order by rank"),
        [(row.item_id, row.score) for row in rec.recommend("zed", n=2)],
    )
    rec.forget("zed")
    assert not tuples(rec, "select * from rec.user_factors where user_id = 'zed'")


@pytest.mark.parametrize("method", ["aspect", "fmm --classes 3 --item-classes 4"])
@pytest.mark.parametrize("seed", range(2))
def test_the_likelihood_with_its_prior_never_falls(rec, method, seed):
    loaded(rec, seed, users=30, items=40, density=0.2 + 0.3 * seed)
    rec.fit(method, passes=20)
    history = tuples(rec, "select value from rec.fit_history where name = 'log_posterior' order by iteration")
    gains = np.diff(np.ravel(history))
    assert len(gains) == 19 and gains.min() > -1e-12 and gains.sum() > 0.05


def test_clusters_and_smoothing_are_those_of_the_formulas(rec):
    matrix = loaded(rec, 4, users=30, items=20)
    rec.fit("cbcf", clusters=3)
    members = np.ravel(tuples(rec, "select cluster from rec.sqlrec_1_user_clusters order by user_key"))
    assert list(members) == list(reference.nearest_clusters(matrix, members)) and len(set(members)) == 3
    assert_close(predicted(rec), reference.cbcf(matrix, members))
    rec.fit("scbpcc", clusters=3, neighbours=5)
    assert_close(predicted(rec), reference.scbpcc(matrix, members, 5))


@pytest.mark.parametrize("noise", [None, 0.02])
def test_diagnosis(rec, noise):
    matrix = loaded(rec, 5)
    rec.fit("diagnosis", noise=noise)
    assert_close(predicted(rec), reference.diagnosis(matrix, noise or 2.5))


def test_the_blends_factor_term_helps_adds_up_and_can_be_turned_off(rec):
    hidden = planted(rec, truth := rank_two(), noise=0.3)
    assert "factors" not in rec.fit(factors=0).columns
    without = rmse((predicted(rec) - truth)[hidden])
    assert not tuples(rec, "select * from rec.item_factors")
    assert rec.fit("blend")[0].factors == 16
    answers, fitted = predicted(rec), parameters(rec)
    assert rmse((answers - truth)[hidden]) < 0.9 * without
    parts = "select user_id, item_id, sum(contribution) as total, count_if(source = 'factors') as factor_rows"
    parts = rows(rec, f"{parts} from rec.explanations group by all")
    assert_close(matrix_of(parts, "total").clip(fitted["low"], fitted["high"]), answers)
    assert (matrix_of(parts, "factor_rows") == 1).all()
    listed = "select item_id, prediction from rec.{} where user_id = 'u003' and {} order by item_id"
    assert_same(
        *(
            rows(rec, listed.format(*each))
            for each in [("recommendations", "true"), ("predictions", "rating is null")]
        )
    )

    item = np.flatnonzero(hidden[3])[0]
    rec.sql(f"insert into rec.ratings values ('u003', 'i{item:03}', 0, null)")
    assert np.ptp(predicted(rec)[3] - answers[3]) > 0.01  # More than the bias has moved.


@pytest.mark.parametrize(("worthwhile", "sweeps"), [(0.12, range(3, 10)), (1, [3]), (-1, [10])])
def test_the_blends_sweeps_stop_when_the_held_out_error_stalls(rec, monkeypatch, worthwhile, sweeps):
    for name, value in (
        ("_WORTHWHILE_GAIN", worthwhile),
        ("_MANY_VECTORS", 1),
        ("_FEWEST_HELD_OUT_TO_STOP", 100),
    ):
        monkeypatch.setattr(f"sqlrec.models.predictors.blend.{name}", value)
    planted(rec, rank_two(), noise=0.3)
    rec.fit(factors=2)
    history = "select value from rec.fit_history where name = 'factors_rmse' order by iteration"
    errors = np.ravel(tuples(rec, history))
    gains = 1 - errors[1:] / errors[:-1]
    assert parameters(rec)["trial_sweeps"] == len(errors) and len(errors) in sweeps
    assert (gains[1:-1] >= worthwhile).all() and (len(errors) == 10 or gains[-1] < worthwhile)

    fitted = predicted(rec)
    rec.export("model.sql")
    rec.sql(Path("model.sql").read_text("utf-8"))
    assert_close(predicted(rec), fitted)


def test_a_few_held_out_ratings_cannot_stop_the_sweeps(rec, monkeypatch):
    monkeypatch.setattr("sqlrec.models.predictors.blend._WORTHWHILE_GAIN", 1e6)
    loaded(rec, 1, users=40, items=24)
    rec.fit(factors=2)
    assert parameters(rec)["trial_sweeps"] == 10


def test_factors_are_the_same_on_every_engine_and_thread_count(anywhere, monkeypatch):
    # Spark takes a second for each pass.
    for fewer in ("blend._MOST_TRIAL_SWEEPS", "factors._FOLD_IN_UPDATES"):
        monkeypatch.setattr(f"sqlrec.models.predictors.{fewer}", 2)
    found = []
    with sqlrec.connect(":memory:", threads=1) as single:
        for each in (anywhere, single):
            each.load(frame_of(random_matrix(1, users=40, items=24)))
            each.fit("blend", factors=2)
            each.load(frame(("new", "i001", 5), ("new", "i002", 1)))
            each.refresh()
            found.append(
                tuples(each, "select * from rec.user_factors order by 1, 2")
                + tuples(each, "select * from rec.recommendations where user_id = 'new' order by rank")
            )
    assert_same(*found)

"""Splits, figures, comparisons and tuning."""

import numpy as np
import pytest
from scipy import stats

import sqlrec
from sqlrec.evaluation.splitter import Splitter
from sqlrec.models import method_written
from tests import reference
from tests.helpers import cli, every_method, frame, frame_of, random_matrix, tuples

MATRIX = random_matrix(1, users=40, items=25)
HIDDEN = (np.random.default_rng(0).random(MATRIX.shape) < 0.2) & ~np.isnan(MATRIX)
TRAINING, TEST = np.where(HIDDEN, np.nan, MATRIX), np.where(HIDDEN, MATRIX, np.nan)


@pytest.fixture
def rec(rec):
    rec.load(frame_of(MATRIX))
    return rec


@pytest.fixture
def seen(rec, monkeypatch):
    """The training pairs of every fit that an evaluation makes."""
    fits, fit_trial = [], Splitter.fitted

    def watched(splitter, fit, training):
        fits.append(set(tuples(rec, f"select user_id, item_id from {training}")))
        return fit_trial(splitter, fit, training)

    monkeypatch.setattr(Splitter, "fitted", watched)
    return fits


def list_figures(scores, n):
    found = []
    for row, training, test in zip(scores, TRAINING, TEST, strict=True):
        if liked := (test >= 4).sum():
            hits = test[reference.nearest(row, np.flatnonzero(np.isnan(training)), n)] >= 4
            gains = 1 / np.log2(2 + np.arange(n))
            found.append((hits @ gains / gains[:liked].sum(), hits.sum() / liked, hits.mean()))
    return np.mean(found, 0)


def test_figures_are_those_of_a_model_of_the_training_part(rec):
    [found] = rec.evaluate("knn", k=5, test=frame_of(TEST), n=3)
    predicted = reference.knn(TRAINING, k=5)
    errors = (predicted - TEST)[HIDDEN]
    assert (found.mae, found.rmse) == pytest.approx((np.abs(errors).mean(), np.sqrt((errors**2).mean())))
    assert (found.ndcg, found.recall, found.precision) == pytest.approx(list_figures(predicted, 3))
    popularity = np.broadcast_to((~np.isnan(TRAINING)).sum(0), MATRIX.shape)
    assert (found.popular_ndcg, found.popular_recall, found.popular_precision) == pytest.approx(
        list_figures(popularity, 3)
    )


@every_method
def test_nothing_fitted_sees_the_test_ratings(rec, method):
    with_them = rec.evaluate(method, test=frame_of(TEST))[0]
    rec.load(frame_of(np.where(HIDDEN, 9 - MATRIX, MATRIX)))
    assert rec.evaluate(method, test=frame_of(TEST))[0][:-1] == pytest.approx(with_them[:-1])


@every_method
def test_a_test_user_with_no_list_scores_zero(rec, method):
    test = frame_of(TEST).query("rating >= 4")
    known = rec.evaluate(method, test=test)[0].ndcg
    test.loc[-1] = ("stranger", "i001", 5)
    users = test.user.nunique()
    assert rec.evaluate(method, test=test)[0].ndcg == pytest.approx(known * (users - 1) / users)


def test_folds_test_each_rating_once_and_follow_the_seed(rec, seen):
    everything = {(row.user, row.item) for row in frame_of(MATRIX).itertuples()}
    found = rec.evaluate("baseline", folds=3, repeats=2)[0]
    assert (found.splits, found.test_ratings) == (6, 2 * len(everything)) and found.mae_se > 0
    assert sorted(pair for fit in seen[:3] for pair in everything - fit) == sorted(everything)
    rec.evaluate("baseline", folds=3, seed=1)
    assert seen[6:] == seen[3:6] != seen[:3]


def test_given_n_trains_on_some_users_and_thins_items(rec, seen):
    found = rec.evaluate("unified", given=[2, 5], train_users=25, item_ratings_below=11)
    [training] = seen
    trained = {user for user, _ in training}
    others = frame_of(MATRIX).query("user not in @trained")
    assert len(trained) == 25
    assert max(np.unique([item for _, item in training], return_counts=True)[1]) == 10
    assert [(row.given, row.test_ratings) for row in found] == [(n, len(others) - 15 * n) for n in (2, 5)]


def test_after_splits_by_time(rec):
    rec.sql(
        "insert into rec.ratings values ('u001', 'late', 5, '2024-03-01'), ('u002', 'late', 5, '2024-01-01')"
    )
    assert rec.evaluate("baseline", after="2024-02-01")[0].test_ratings == 1
    with pytest.raises(sqlrec.SettingsError, match="both sides"):
        rec.evaluate("baseline", after="2025-01-01")


def test_compare_agrees_with_scipys_wilcoxon(rec):
    worse, best = rec.compare("baseline", "knn --k 5", test=frame_of(TEST))
    tested = TEST[HIDDEN.any(1)]
    by_user = [
        np.nanmean(np.abs(each[HIDDEN.any(1)] - tested), 1)
        for each in (reference.baseline(TRAINING), reference.knn(TRAINING, k=5))
    ]
    assert (best.method, best.mae_gap) == ("knn --k 5", None)
    assert worse.mae_gap == pytest.approx(worse.mae - best.mae)
    assert worse.mae_p == pytest.approx(stats.wilcoxon(*by_user, method="approx").pvalue)
    assert worse.mae_gap_se == pytest.approx(stats.sem(by_user[0] - by_user[1]), rel=0.3)


def test_tune_shares_fits_and_keeps_the_test_ratings_from_the_search(rec, seen):
    found = rec.tune("ebcr", k=[1, 8], adjust=["none", "ebcr"], test=frame_of(TEST))
    search, final = seen
    assert search < final == {(row.user, row.item) for row in frame_of(TRAINING).itertuples()}
    assert len(found) == 5 and found[0].validation_rmse == min(row.validation_rmse for row in found)
    winner = method_written(found[0].command.removeprefix("sqlrec fit --method "))
    assert found[0].test_rmse == pytest.approx(
        rec.evaluate("ebcr", **winner.settings(), test=frame_of(TEST))[0].rmse
    )


def test_evaluating_leaves_the_schema_as_it_was(rec):
    rec.fit("baseline")
    before = rec._engine.relations(), tuples(rec, "select * from rec.model")
    rec.evaluate("blend", folds=2)
    assert (rec._engine.relations(), tuples(rec, "select * from rec.model")) == before


def test_too_few_ratings_for_the_folds_are_refused(rec):
    rec.load(frame(("a", "x", 1), ("b", "x", 2)), replace=True)
    with pytest.raises(sqlrec.SettingsError, match="fewer --folds"):
        rec.evaluate()


def test_a_test_file_follows_each_stored_id_type(rec):
    def renamed(matrix):
        ratings = frame_of(matrix)
        return ratings.assign(user=ratings.user.str[1:], item=ratings.item.str[1:])

    renamed(MATRIX).to_parquet("all.parquet")
    rec.sql("create table reviews as select * replace (user::bigint as user) from 'all.parquet'")
    expected = rec.evaluate("baseline", test=frame_of(TEST))[0]
    rec.link("reviews", replace=True)
    found = rec.evaluate("baseline", test=renamed(TEST))[0]
    assert (found.rmse, found.ndcg) == pytest.approx((expected.rmse, expected.ndcg))
    with pytest.raises(sqlrec.InputError, match="headed user,item,rating"):
        rec.evaluate(test=frame_of(TEST).set_axis(["a", "b", "c"], axis=1))


def test_fit_takes_the_command_that_tune_gives(rec):
    command = rec.tune("ebcr --neutral 1", k=[2, 3], n=0)[0].command
    rec.fit(command)
    assert command == f"sqlrec fit --method ebcr {rec.info()[0].settings}"
    assert "--neutral 1" in command


def test_a_bare_compare_takes_a_first_look_at_many_ratings_and_shows_what_decides(monkeypatch):
    frame_of(random_matrix(1, users=30, items=20)).to_csv("ratings.csv", index=False)
    cli("load", "ratings.csv")
    monkeypatch.setattr("sqlrec.commands.judging._FEW_RATINGS", 100)
    shown = cli("compare")
    assert shown.stdout.split()[:7] == ["method", "rmse", "rmse_p", "ndcg", "ndcg_p", "seconds", "--------"]
    assert "first look" in shown.stderr and "Split 1 of 1" in shown.stderr
    named = cli("compare", "baseline", "--format", "csv")
    assert len(named.stdout.splitlines()[0].split(",")) == 17 and "Split 5 of 5" in named.stderr

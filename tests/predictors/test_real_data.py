"""The published and reference figures, on the public data sets."""

from itertools import islice
from statistics import fmean

import pytest

import sqlrec
from benchmarks.data import ebcr_folds, ratings_of
from tests.helpers import EXHAUSTIVE, ON_SPARK, assert_same, grid, parameters, real, rows, tuples

AUTHORS = {"k": 40, "unknown_ids": "mean"}


@pytest.fixture
def rec():
    with sqlrec.connect("sqlrec.duckdb") as recommender:
        yield recommender


@pytest.fixture
def movielens(rec):
    rec.load(real("ml-100k/u.data"))
    return rec


def on_the_ebcr_folds(rec, method, count=5, **options):
    folds = islice(ebcr_folds(ratings_of("ml-100k")), count)
    return [rec.evaluate(method, test=test, **options)[0] for _, test in folds]


@pytest.mark.parametrize(
    ("file", "options", "counts"),
    [
        ("ml-100k/u.data", {}, (100_000, 943, 1682, 1, 5)),
        ("ml-1m/ratings.csv.gz", {}, (1_000_209, 6040, 3706, 1, 5)),
        ("ml-latest-small/ratings.csv", {}, (100_836, 610, 9724, 0.5, 5)),
        ("jester-1/jester-data-1.csv.gz", {"wide": True, "missing": 99}, (1_810_455, 24_983, 100, -9.95, 10)),
        ("movietweetings/ratings.dat", {}, (100_000, 16_554, 10_506, 0, 10)),
        ("epinions/ratings.csv.gz", {}, (922_267 - 9826, 22_164, 296_277, 1, 5)),
        ("book-crossing/ratings.csv", {"encoding": "latin-1"}, (39_268, 4287, 29_248, 0, 10)),
    ],
)
def test_every_ratings_file_loads(rec, file, options, counts):
    assert rec.load(real(file), **options)[0][-5:] == counts


@pytest.mark.parametrize(
    ("file", "encoding", "count", "item", "title"),
    [
        ("ml-100k/u.item", "latin-1", 1682, "543", "Misérables, Les (1995)"),
        ("ml-1m/movies.dat", "latin-1", 3883, "73", "Misérables, Les (1995)"),
        ("ml-latest-small/movies.csv", "utf-8", 9742, "73", "Misérables, Les (1995)"),
        ("movietweetings/movies.dat", "utf-8", 10_506, "0133093", "The Matrix (1999)"),
    ],
)
def test_every_items_file_loads(rec, file, encoding, count, item, title):
    assert rec.load_items(real(file), encoding=encoding)[0].items == count
    assert tuples(rec, f"select title from rec.items where item_id = '{item}'") == [(title,)]


@pytest.mark.parametrize(
    ("method", "options", "mae", "rmse", "within"),
    [
        ("baseline", {}, 0.7484, 0.944, 0.0005),
        ("ebcr", AUTHORS, 0.7353, 0.9420, 0.0005),
        pytest.param("ebcr", AUTHORS | {"similarity": "msd"}, 0.7360, 0.9409, 0.0005, marks=EXHAUSTIVE),
        pytest.param(
            "ebcr", AUTHORS | {"similarity": "norm-pearson"}, 0.7373, 0.9440, 0.0005, marks=EXHAUSTIVE
        ),
        pytest.param("ebcr", AUTHORS | {"adjust": "laplace"}, 0.7370, 0.9438, 0.0005, marks=EXHAUSTIVE),
        pytest.param("unified", {}, 0.7294, 0.9306, 0.001, marks=EXHAUSTIVE),
    ],
)
def test_the_papers_errors(movielens, method, options, mae, rmse, within):
    folds = on_the_ebcr_folds(movielens, method, n=0, **options)
    assert fmean(fold.mae for fold in folds) == pytest.approx(mae, abs=within)
    assert fmean(fold.rmse for fold in folds) == pytest.approx(rmse, abs=within)


@EXHAUSTIVE
def test_the_baseline_serves_unknown_items_better_than_the_authors_mean(movielens):
    folds = on_the_ebcr_folds(movielens, "ebcr", k=40, n=0)
    assert fmean(fold.mae for fold in folds) == pytest.approx(0.7342, abs=0.0001)


@EXHAUSTIVE
def test_ems_bandwidths(movielens):
    fitted = movielens.fit("unified")[0]
    assert (fitted.user_bandwidth2, fitted.item_bandwidth2) == pytest.approx((1.091, 1.115), abs=0.005)


@grid("count", [1, 5], quick=[1])
def test_the_default_is_accurate_ranks_well_and_is_calibrated(movielens, count):
    folds = on_the_ebcr_folds(movielens, "blend", count)
    assert fmean(fold.rmse for fold in folds) <= 0.888
    assert folds[0].ndcg >= 0.36
    assert folds[0].popular_ndcg == pytest.approx(0.185, abs=0.001)
    assert all(0.77 <= fold.interval_coverage <= 0.83 for fold in folds)


@pytest.mark.parametrize(("method", "rmse"), [("svd", 0.910), ("svd++", 0.905)])
@EXHAUSTIVE
def test_factorisations_on_the_first_fold(movielens, method, rmse):
    _, test = next(ebcr_folds(ratings_of("ml-100k")))
    assert movielens.evaluate(method, test=test, n=0)[0].rmse <= rmse


def test_two_star_wars_films_lead_to_the_third_at_once(movielens):
    movielens.fit()
    movielens.sql(
        "insert into rec.ratings (user_id, item_id, rating) values ('new', '50', 5), ('new', '172', 5)"
    )
    top = tuples(movielens, "select item_id from rec.recommendations where user_id = 'new' and rank <= 3")
    assert ("181",) in top


def test_user_neighbours_on_jester_are_refused_with_a_remedy(rec):
    rec.load(real("jester-1/jester-data-1.csv.gz"), wide=True, missing=99)
    with pytest.raises(sqlrec.SettingsError, match="--orientation item"):
        rec.fit("ebcr")


@EXHAUSTIVE
@pytest.mark.parametrize("engine", ["postgres", pytest.param("spark", marks=ON_SPARK)], indirect=True)
def test_ebcr_agrees_with_duckdb(anywhere, movielens, as_shipped):
    anywhere.load(real("ml-100k/u.data"))
    for each in (anywhere, movielens):
        each.fit("ebcr")
    assert parameters(anywhere) == pytest.approx(parameters(movielens), rel=1e-9)
    users = [str(user) for user in range(1, 944, 50)]
    assert_same(anywhere.recommend(users), movielens.recommend(users))
    query = "select * from rec.predictions where user_id = '903' order by cast(item_id as int)"
    assert_same(rows(anywhere, query), rows(movielens, query))

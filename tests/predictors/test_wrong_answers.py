"""Answers that were wrong, with no warning, on counts, purchases and shared connections."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

import sqlrec
from tests.helpers import assert_same, every_method, frame, frame_of, random_matrix, rows, tuples

RATINGS = frame_of(random_matrix(1, users=40, items=24, density=0.4))


def with_values(kind):
    values = (
        np.random.default_rng(0).geometric(0.2, len(RATINGS)) if kind == "counts" else RATINGS.rating.copy()
    )
    values[7] = 5000
    return RATINGS.assign(rating=values)


@pytest.mark.parametrize("method", ["blend", "ebcr"])
@pytest.mark.parametrize("kind", ["counts", "one wild star"])
def test_counts_rank_as_the_same_pairs_do(rec, capsys, method, kind):
    lists = []
    for options in ({"implicit": True}, {}):
        rec.load(with_values(kind), replace=True, **options)
        rec.fit(method)
        lists.append([row[:3] for row in rec.recommend(all=True)])
    assert lists[0] == lists[1]
    assert "look like counts" in capsys.readouterr().err


@pytest.mark.parametrize("ranker", ["ease", "prediction"])
def test_no_order_depends_on_the_scores_magnitude(rec, ranker):
    rec.load(RATINGS.assign(rating=RATINGS.rating * (1e-14 if ranker == "prediction" else 1)))
    rec.fit("baseline", ranker=ranker, liked=40)
    for listed in (rec.recommend("u003", n=99), rec.recommend("u003", "u004", n=99, group="average")):
        scores = [row.score for row in listed]
        assert max(scores) < 1e-12 and scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    ("ratings", "ranker", "ties"),
    [
        (RATINGS.assign(rating=1), "prediction", True),
        (frame(("a", "x", 1), ("b", "y", 2)), "ease", True),
        (RATINGS, "prediction", False),
    ],
)
def test_fit_says_when_lists_are_only_ties(rec, capsys, ratings, ranker, ties):
    rec.load(ratings)
    rec.fit("baseline", ranker=ranker)
    assert ("only ties" in capsys.readouterr().err) == ties


@pytest.mark.parametrize("way", ["one file", "two files", "two files, the later first", "linked", "sums"])
def test_a_repeat_after_the_cut_is_no_new_hit(rec, way):
    before = [("a", "x"), ("a", "y"), ("b", "x"), ("b", "y"), ("c", "x")]
    early, late = (
        pd.DataFrame(pairs, columns=["user", "item"]).assign(time=time, rating=1)
        for pairs, time in ((before, "2024-01-01"), ([("a", "y"), ("c", "y")], "2024-03-01"))
    )
    whole = pd.concat([early, late], ignore_index=True)
    if way == "linked":
        whole.to_parquet("log.parquet")
        rec.sql("create table log as from 'log.parquet'")
        rec.link("log", implicit=True)
    for part in {"linked": [], "two files": [early, late], "two files, the later first": [late, early]}.get(
        way, [whole]
    ):
        rec.load(part, **({"duplicates": "sum"} if way == "sums" else {"implicit": True}))
    found = rec.evaluate(after="2024-02-01")[0]
    assert (found.test_ratings, found.ndcg, found.rmse) == (1, 1, 0)
    rec.forget("a")
    assert tuples(rec, "select count(*) from rec.sqlrec_superseded") == [(0,)]


@every_method
def test_neighbours_come_from_who_took_what(rec, method):
    baskets = {"a": "xy", "b": "xy", "c": "zw", "d": "zwx"}
    rec.load(
        pd.DataFrame([(user, item) for user in baskets for item in baskets[user]], columns=["user", "item"]),
        implicit=True,
    )
    rec.fit(method)
    assert [row.other_id for row in rec.similar("x")] == ["y", "w", "z"]
    assert [row.other_id for row in rec.neighbours("a")] == ["b", "d"]
    assert tuples(rec, "select other_id from rec.item_neighbours where item_id = 'z' order by rank") == [
        ("w",),
        ("x",),
    ]


def test_implicit_data_is_tuned_by_ndcg(rec):
    rec.load(RATINGS, implicit=True)
    found = [row.validation_ndcg for row in rec.tune("baseline")]
    assert found == sorted(found, reverse=True) and found[0] > found[-1]


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_threads_get_their_own_rows(anywhere, target, schema):
    anywhere.load(RATINGS)
    anywhere.fit("baseline")

    def ask(number):
        user, rec = f"u{number:03}", (anywhere, second)[number % 3 == 0]
        return {row.user_id for row in (*rec.recommend(user), *rec.sql(f"select '{user}' as user_id"))}

    with sqlrec.connect(target, schema) as second, ThreadPoolExecutor(6) as threads:
        assert list(threads.map(ask, range(18))) == [{f"u{number:03}"} for number in range(18)]


@every_method
def test_stored_lists_stay_current(rec, method):
    def assert_current():
        query = "select * from rec.{} where rank <= 3 order by 1, 2"
        assert_same(*(rows(rec, query.format(name)) for name in ("top_recommendations", "recommendations")))

    rec.load(RATINGS)
    rec.fit(method, store_top=3)
    rec.sql(
        "update rec.ratings set rating = 6 - rating where user_id = 'u001'; delete from rec.ratings "
        "where user_id = 'u002'"
    )
    rec.refresh()
    assert_current()
    rec.forget("u003")
    assert_current()


def test_a_script_on_no_ratings_fails_and_leaves_the_model():
    with duckdb.connect() as client, sqlrec.connect(client) as rec:
        rec.load(RATINGS)
        rec.fit("baseline", store_top=2)
        rec.export("model.sql")
        for _ in range(2):  # Over sqlrec's own fit, and then over the script's.
            before = tuples(rec, "select * from rec.top_recommendations order by 1, 2")
            client.execute("delete from rec.ratings")
            with pytest.raises(duckdb.Error, match="no ratings"):
                client.execute(Path("model.sql").read_text())
            client.execute("rollback")
            assert tuples(rec, "select * from rec.top_recommendations order by 1, 2") == before
            rec.load(RATINGS)
            client.execute(Path("model.sql").read_text())


@pytest.mark.parametrize(
    ("method", "idle"),
    [
        ("ebcr --threshold 5 --shrinkage 3 --k 5", ["--threshold", "--shrinkage"]),
        ("knn --adjust significance --threshold 5 --prior beta-binomial", ["--prior"]),
        ("baseline --ease-items 5 --liked 3", ["--liked", "--ease-items"]),
        ("baseline --ease-items 5 --liked 3 --ranker ease", []),
        ("fusion --smoothing 1 --user-share 0.2", ["--user-share"]),
    ],
)
def test_an_option_that_does_nothing_is_named(rec, capsys, method, idle):
    rec.load(RATINGS)
    rec.fit(method)
    assert [
        line.split()[1] for line in capsys.readouterr().err.splitlines() if "does nothing" in line
    ] == idle

"""Cases that broke other recommenders, and properties that hold on any ratings."""

import math

import numpy as np
import pandas as pd
import pytest

import sqlrec
from tests.helpers import (
    assert_close,
    every_method,
    frame,
    frame_of,
    grid,
    matrix_of,
    predicted,
    random_matrix,
    rows,
    tuples,
)


def assert_sound(rec, low, high):
    """Predictions are finite and inside the scale, and their explanations add up."""
    answers = predicted(rec)
    assert np.isfinite(answers).all() and low <= answers.min() and answers.max() <= high
    sums = rows(rec, "select user_id, item_id, sum(contribution) as total from rec.explanations group by all")
    assert_close(matrix_of(sums, "total").clip(low, high), answers)


@every_method
def test_ids_stay_as_written_and_unknown_ones_are_flagged(rec, method, capsys):
    ids = ["007", "7", "1.1", "1.10", "12345678901234567890", "NA", "196"]
    rec.load(
        frame(
            *(
                (user, item, 1 + (a * b) % 5)
                for a, user in enumerate(ids)
                for b, item in enumerate(ids)
                if a != b
            )
        )
    )
    rec.fit(method)
    assert sorted(row.user_id for row in rec.recommend(all=True)) == sorted(ids)
    assert list(rec.recommend(196)) == list(rec.recommend("196")) == list(rec.recommend(196.0))
    assert rec.recommend(196)[0].item_id == "196"
    answers = rec.predict(pairs=[("new", "7"), (7, "new"), ("new", "7"), (7, 196)])
    assert [row.basis for row in answers[:3]] == ["unknown_user", "unknown_item", "unknown_user"]
    assert all(1 <= row.prediction <= 5 for row in answers) and answers[3].rating == 2
    assert "unknown user, such as 'new'" in capsys.readouterr().err


@every_method
@pytest.mark.parametrize(("low", "high"), [(-10, 10), (0, 1)])
def test_other_scales_and_a_user_of_zeros(rec, method, low, high):
    matrix = low + (random_matrix(1) - 1) / 4 * (high - low)
    matrix[0] *= 0
    rec.load(frame_of(matrix), scale=(low, high))
    rec.fit(method)
    assert_sound(rec, low, high)


@pytest.mark.parametrize("method", ["baseline", "ebcr", "blend"])
def test_no_offset_or_unit_leaks(rec, method):
    answers = []
    for matrix in (random_matrix(2, 40, 25), 5 * random_matrix(2, 40, 25) - 15):
        rec.load(frame_of(matrix), replace=True)
        rec.fit(method)
        answers.append(predicted(rec))
    assert_close(5 * answers[0] - 15, answers[1])


@every_method
def test_equal_ratings_are_noted_and_still_ranked(rec, method, capsys):
    baskets = {"a": "xy", "b": "xy", "c": "zw", "d": "zw", "e": "zw", "f": "x"}
    rec.load(
        pd.DataFrame([(user, item) for user in baskets for item in baskets[user]], columns=["user", "item"]),
        implicit=True,
    )
    rec.fit(method)
    assert "no signal" in capsys.readouterr().err
    assert rec.recommend("f")[0].item_id == "y"
    assert_sound(rec, 1, 1)


@every_method
@pytest.mark.parametrize(
    "ratings", [[("a", "x", 3)], [("a", "x", 3), ("a", "y", 5)], [("a", "x", 3), ("b", "y", 5)]]
)
def test_next_to_no_ratings(rec, method, ratings):
    rec.load(frame(*ratings))
    rec.fit(method, store_top=2)
    assert_sound(rec, 3, ratings[-1][2])
    assert rec.predict("a", "x")[0].support <= len(ratings) - 1


def test_one_shared_item_shows_its_overlap_and_is_shrunk_by_default(rec):
    rec.load(frame(("a", "x", 5), ("a", "y", 1), ("b", "x", 5), ("b", "z", 1)))
    rec.fit("knn")
    assert rec.neighbours("a")[0][3:] == (1, 1)
    for method in ("ebcr", "blend"):
        rec.fit(method)
        [neighbour] = rec.neighbours("a")
        assert neighbour.overlap == 1 and neighbour.similarity < 0.7


@pytest.mark.parametrize("method", ["knn", "ebcr", "user-relevance"])
def test_a_neighbour_who_did_not_rate_the_item_does_not_count(rec, method):
    rec.load(frame(("a", "x", 4), ("twin", "x", 4), ("b", "x", 2), ("b", "y", 3)))
    rec.fit(method, normalise="none")
    [answer] = rec.predict("a", "y")
    assert (answer.prediction, answer.support) == (pytest.approx(3), 1)


@every_method
def test_lists_are_counted_after_the_filter_and_hold_nothing_rated(rec, method):
    matrix = random_matrix(3, items=40, density=0.3)
    rec.load(frame_of(matrix))
    rec.load_items(
        pd.DataFrame({"item": [f"i{n:03}" for n in range(40)], "title": "t", "parity": np.arange(40) % 2})
    )
    rec.fit(method)
    everything = rows(rec, "select item_id from rec.recommendations where user_id = 'u001' order by rank")
    odd = [row.item_id for row in everything if int(row.item_id[1:]) % 2]
    assert [row.item_id for row in rec.recommend("u001", n=4, where="parity = 1")] == odd[:4]
    assert sorted(int(row.item_id[1:]) for row in everything) == list(np.flatnonzero(np.isnan(matrix[1])))
    assert len(rec.recommend("u001", n=99, include_rated=True)) == 40


@every_method
def test_a_pair_inserted_again_counts_once_with_its_latest_rating(rec, method):
    rec.load(frame_of(random_matrix(4)))
    rec.sql("insert into rec.ratings (user_id, item_id, rating) values ('u000', 'i000', 1)")
    rec.fit(method)
    assert rec.info()[0].repeated_rows == 1
    assert [row.rating for row in rec.predict("u000", "i000")] == [1]


def test_pair_work_past_the_limit_is_refused_with_a_remedy(rec):
    rec.load(frame_of(random_matrix(5, users=300, items=5)))
    with pytest.raises(sqlrec.SettingsError, match=r"--orientation item.*--max-raters"):
        rec.fit("ebcr", max_pair_work=20_000)
    for remedy in ({"orientation": "item"}, {"max_raters": 10}):
        assert rec.fit("ebcr", max_pair_work=20_000, **remedy)[0].users == 300


@every_method
@grid("seed", range(3), quick=[0])
def test_properties_on_random_ratings(rec, method, seed):
    draw = np.random.default_rng(seed)
    ratings = frame_of(
        random_matrix(seed, draw.integers(3, 25), draw.integers(3, 25), draw.uniform(0.1, 0.9))
    )
    answers = []
    for order in (ratings, ratings.sample(frac=1, random_state=seed)):
        rec.sql("drop table if exists reviews")
        rec._engine._connection.register("shuffled", order)
        rec.sql("create table reviews as select * from shuffled")
        rec.link("reviews")
        rec.fit(method)
        answers.append(predicted(rec))
    assert_close(*answers)
    assert_sound(rec, ratings.rating.min(), ratings.rating.max())
    own_rating_pooled = """
        select count(*) from rec.explanations
        where source like 'similar%' and coalesce(via_user_id, user_id) = user_id
            and coalesce(via_item_id, item_id) = item_id"""
    assert tuples(rec, own_rating_pooled) == [(0,)]
    assert all(math.isfinite(row.score) for row in rec.recommend(all=True))

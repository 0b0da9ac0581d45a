"""docs/worked-example.md, stage by stage. Every figure here was worked out from the formulas."""

import pytest

from tests.helpers import frame, tuples

RATINGS = {
    "ann": {"A": 5, "B": 5, "C": 1, "D": 1},
    "bob": {"A": 4, "B": 4, "C": 2, "E": 2},
    "cat": {"A": 5, "B": 3, "C": 3, "E": 5},
    "dan": {"A": 1, "C": 5, "D": 5, "E": 1},
}


@pytest.fixture(autouse=True)
def fitted(rec):
    rec.load(frame(*((user, item, rating) for user, row in RATINGS.items() for item, rating in row.items())))
    rec.fit("knn", adjust="laplace")


def test_tastes(rec):
    assert tuples(rec, "select item_id, z, taste from rec.tastes where user_id = 'cat' order by 1") == [
        ("A", 1, 1), ("B", -1, -1), ("C", -1, -1), ("E", 1, 1),
    ]  # fmt: skip


def test_co_ratings(rec):
    query = (
        "select item_id, rating, other_rating from rec.co_ratings where user_id = 'ann' and other_id = 'bob'"
    )
    assert sorted(tuples(rec, query)) == [("A", 5, 4), ("B", 5, 4), ("C", 1, 2)]


def test_concordance(rec):
    query = (
        "select other_id, overlap, concordant, ratio from rec.concordance where user_id = 'ann' order by 1"
    )
    assert tuples(rec, query) == [("bob", 3, 3, 1), ("cat", 3, 2, 2 / 3), ("dan", 3, 0, 0)]


def test_neighbours(rec):
    found = {row.other_id: row.similarity for row in rec.neighbours("ann")}
    assert found == pytest.approx({"bob": 1 * 4 / 5, "cat": 1 / 3 * 3 / 5})


def test_prediction(rec):
    [answer] = rec.predict("ann", "E")
    assert (answer.prediction, answer.support, answer.basis) == (pytest.approx(1.8), 2, "neighbours")


def test_explanation(rec):
    parts = rec.explain("ann", "E")
    assert [part.via_user_id for part in parts] == [None, "bob", "cat"]
    assert [part.contribution for part in parts] == pytest.approx([3, -1.6, 0.4])


def test_recommendation(rec):
    assert [(row.rank, row.item_id) for row in rec.recommend("ann")] == [(1, "E")]

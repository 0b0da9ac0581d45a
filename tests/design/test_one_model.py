"""Ratings and events make one model, whose fitted weights are rows."""

import pandas as pd
import pytest

from tests.helpers import assert_same, frame_of, loaded, parameters, random_matrix, tuples
from tests.shop import ITEMS, orders, stocked


@pytest.mark.parametrize("method", ["popular", "ease"])
def test_a_ranker_alone_fits_no_baseline_and_still_has_neighbours(rec, method):
    stocked(rec, method=method)
    assert "mean" not in parameters(rec)
    assert not [name for name in rec._engine.relations() if name.endswith("_profiles")]
    assert rec.similar("i01") and rec.neighbours("u01") and tuples(rec, "select * from rec.tastes")
    assert not tuples(rec, "select * from rec.predictions")


def test_a_predictor_beside_a_ranker_of_events_has_its_keys_and_predicts_as_alone(rec):
    ratings = frame_of(random_matrix(1, users=40, items=24)).replace(r"^([ui])0", r"\1", regex=True)
    rec.load(ratings[ratings.item != "i04"])
    rec.fit("blend", factors=2)
    predictions = "select * from rec.predictions where user_id = 'u03' order by item_id"
    alone = tuples(rec, predictions)
    rec.load_events(orders())
    rec.load_items(ITEMS)
    assert rec.fit()[0].ranker == "next"
    keyed = "rec.sqlrec_2_item_profiles join rec.sqlrec_2_catalogue using (item_id, item_key)"
    assert tuples(rec, f"select count(*), max(item_key) from {keyed}") == [(23, 24)]
    assert_same(tuples(rec, predictions), alone)


@pytest.mark.parametrize("signal", ["follows", "popular"])
def test_a_signal_with_no_row_counts_for_nothing(rec, signal):
    """As in a model that was stored before the signal was written."""
    stocked(rec)
    fitted, numbers = rec.recommend("u07"), "rec.sqlrec_1_fit_parameters"
    rec.sql(f"update {numbers} set value = 0 where name like '{signal}%weight'")
    at_zero = rec.recommend("u07")
    rec.sql(f"delete from {numbers} where name like '{signal}%'")
    assert_same(rec.recommend("u07"), at_zero)
    assert list(at_zero) != list(fitted)


def test_so_does_a_term_of_the_blend(rec):
    loaded(rec, 1, users=40, items=24)
    rec.fit("blend")
    fitted, numbers = rec.predict("u003", "i004"), "rec.sqlrec_1_fit_parameters"
    rec.sql(f"update {numbers} set value = 0 where name = 'taste_weight'")
    at_zero = rec.predict("u003", "i004")
    rec.sql(f"delete from {numbers} where name = 'taste_weight'")
    assert list(rec.predict("u003", "i004")) == list(at_zero) != list(fitted)


def test_a_question_about_one_user_sees_no_other_customer(rec):
    rec.load_users(pd.DataFrame({"user": ["only a customer"]}))
    stocked(rec)
    assert {row.user_id for row in rec.explain("u07", "i03")} == {"u07"}

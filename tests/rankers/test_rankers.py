"""`next` and the plain lists."""

import numpy as np
import pandas as pd
import pytest

import sqlrec
from tests import reference_next
from tests.export.test_script import run_script
from tests.helpers import (
    also_on_spark,
    assert_close,
    assert_same,
    frame,
    frame_of,
    listed,
    parameters,
    random_matrix,
    rows,
    tuples,
)
from tests.shop import ITEMS, START, orders, stocked

ORDERS = orders()
LISTS = "select * from rec.{} where rank <= 10 order by user_id, rank"


def events(*lines):
    return pd.DataFrame(lines, columns=["user", "item", "time", "quantity"][: len(lines[0])])


@pytest.mark.parametrize(("offer", "horizon"), [("any", None), ("new", None), ("any", "14d")])
def test_scores_and_reasons_follow_the_recipe(rec, offer, horizon):
    stocked(rec, offer=offer, horizon=horizon)
    fitted = parameters(rec)
    assert fitted["follows_last_weight"] > 0.3
    assert min(fitted[f"{link}_all_weight"] for link in reference_next.links(ORDERS, horizon)) >= 0
    # So that no signal hides behind a weight of 0.
    rec.sql("update rec.sqlrec_1_fit_parameters set value = value + 0.05 where name like '%weight'")
    totals, chances = (
        pd.Series(each, ITEMS.item) for each in reference_next.scores(ORDERS, "u07", parameters(rec), horizon)
    )
    offered = chances.drop([] if offer == "any" else ORDERS.item[ORDERS.user == "u07"])
    assert {row.item_id: row.score for row in rec.recommend("u07", n=99)} == pytest.approx(dict(offered))
    for item in ("i03", ORDERS.item[ORDERS.user == "u07"].iloc[0]):
        parts = rec.explain("u07", item, ranking=True).to_pandas().groupby("signal").contribution.sum()
        assert_close([parts.drop("calibration").sum(), parts.sum()], [totals[item], np.log(chances[item])])


@also_on_spark
def test_every_engine_gives_the_same_lists_and_keeps_them_live(anywhere, rec, as_shipped):
    for each in (anywhere, rec):
        assert stocked(each)[1:3] == ("next", "next")
        rows(each, "insert into rec.events (user_id, item_id) values ('new', 'i05')")
    assert parameters(anywhere) == pytest.approx(parameters(rec), abs=1e-9)
    live = "select * from rec.recommendations where user_id = 'new' order by rank"
    assert len(rows(anywhere, live)) == 24
    for ask in (
        lambda each: rows(each, live),
        lambda each: rows(each, LISTS.format("top_recommendations")),
        lambda each: rows(each, "select * from rec.items_together where item_id = 'i03' order by rank"),
        lambda each: rows(each, "select * from rec.trending_items order by rank"),
        lambda each: each.recommend(
            "u01", "nobody", where="margin > 0", at_most=1, per="shelf", boost="1 + margin"
        ),
        lambda each: each.recommend(basket=["i01", "i02"]),
        lambda each: each.audience("i04"),
        lambda each: each.refresh(),
        lambda each: rows(each, "select * from rec.top_recommendations where user_id = 'new' order by rank"),
    ):
        assert_same(ask(anywhere), ask(rec))


@pytest.mark.parametrize("method", ["next", "popular", "trending", "again", "ease", "cooccurrence"])
def test_stored_lists_are_the_live_ones_with_reasons_and_no_prediction(rec, method):
    def assert_current():
        stored = rows(rec, LISTS.format("top_recommendations"))
        assert_same(stored, rows(rec, LISTS.format("recommendations")))
        assert_same(stored, rec.recommend(all=True))
        assert all(row.reason and row.prediction is None for row in stored) and len(stored)

    stocked(rec, method=method)
    assert_current()
    before = listed(rec, "u01")
    rec.sql("insert into rec.events (user_id, item_id) values ('u01', 'i23'), ('u01', 'i22'), ('new', 'i02')")
    assert (listed(rec, "u01") != before) == (method not in ("popular", "trending"))
    rec.sql("delete from rec.events where user_id = 'u02'")
    assert rec.refresh()[0].refreshed_users == 3
    assert_current()
    assert rec.similar("i01") and rec.neighbours("u01")
    with pytest.raises(sqlrec.StateError, match="only ranks"):
        rec.predict("u01", "i01")


def test_the_plain_lists(rec):
    old, new = "2024-01-01", "2024-06-01"
    rec.load_events(
        events(
            *((user, "classic", old) for user in "abc"), ("a", "habit", old), ("a", "habit", "2024-02-01"),
            ("a", "fresh", new), (None, "fresh", new),
        )
    )  # fmt: skip
    expected = {
        "popular": "classic fresh habit",
        "trending": "fresh habit classic",
        "again": "habit fresh classic",
    }
    for method, items in expected.items():
        rec.fit(method, offer="any")
        assert listed(rec, "a") == items.split()


@pytest.mark.parametrize(("repeats", "offer"), [(0, "new"), (1, "any")])
def test_fit_says_what_it_offers(rec, capsys, repeats, offer):
    rec.load_events(
        events(*(("a", f"i{n % (20 - repeats)}", START + pd.Timedelta(days=n)) for n in range(20)))
    )
    assert rec.fit()[0].offer == offer
    assert f"--offer {offer}" in capsys.readouterr().err


def test_a_return_is_no_interest_and_is_never_cited(rec):
    lines = events(
        ("z", "i01", START, 2), ("z", "i01", START, -2), ("z", "i09", START, 3), ("z", "i09", START, -1)
    )
    stocked(rec, pd.concat([ORDERS, lines], ignore_index=True), offer="new")
    found = rec.recommend("z", n=99)
    assert {"i01", "i09"} & {row.item_id for row in found} == set()
    assert {row.via_item_id for row in found} == {None}
    assert {row.via_item_id for row in rec.explain("z", "i10", ranking=True)} == {"i09", None}


def test_kinds_weigh_and_a_goal_is_what_has_been_had(rec):
    seen = events(("z", "i01", START), ("z", "i13", START)).assign(kind=["view", "buy"])
    stocked(rec, pd.concat([ORDERS.assign(kind="buy"), seen], ignore_index=True), goal="buy", offer="new")
    assert {"i01", "i13"} & set(listed(rec, "z", n=99)) == {"i01"}
    for kinds, cause in (({"view": 99}, "i01"), ("view=0.01", "i13")):
        rec.fit(kinds=kinds)
        assert rec.recommend("z")[0].via_item_id == cause
    with pytest.raises(sqlrec.SettingsError, match="--goal"):
        rec.fit(goal="purchase")


def test_a_new_item_is_linked_by_its_words_after_a_refresh(rec):
    stocked(rec, offer="new")
    rec.load_items(pd.DataFrame({"item": ["fresh"], "title": [ITEMS.title[3]]}))
    assert "fresh" not in listed(rec, basket=["i03"], n=99)
    rec.refresh()
    [fresh] = [row for row in rec.recommend(basket=["i03"], n=99) if row.item_id == "fresh"]
    assert (fresh.reason, rec.similar("fresh")[0].other_id) == (f"Similar to {ITEMS.title[3]}", "i03")
    rec.fit(item_features="none")
    assert not tuples(rec, "select 1 from rec.reasons where user_id = 'u01' and signal = 'alike'")


def test_a_bot_and_a_common_word_are_bounded(rec, capsys):
    many = pd.DataFrame({"item": [f"x{n}" for n in range(2500)]})
    rec.load_items(many.assign(title=[f"thing {'red' * (n % 9 > 0)}" for n in range(2500)]))
    stocked(rec, pd.concat([ORDERS, many.assign(user="bot", time=START)], ignore_index=True))
    assert "1 user took over 100 items" in capsys.readouterr().err
    linked = "select count(distinct via_item_key), count(distinct item_key) from rec.sqlrec_1_links where {}"
    assert tuples(rec, linked.format("together > 0"))[0][0] == 24 + 100
    assert tuples(rec, linked.format("alike > 0"))[0][1] < 400
    assert tuples(rec, "select count(*) from rec.items_together where item_id like 'x%'") == [(0,)]


@pytest.mark.parametrize(
    ("log", "user", "first"),
    [
        (events(("a", "x", START)), "b", "x"),
        (events(("a", "x"), ("a", "y"), ("b", "x"), ("c", "z")), "b", "y"),
        (
            events(*(("a", item, START + pd.Timedelta(days=day)) for day, item in enumerate("xyxyx"))),
            "a",
            "y",
        ),
        (events((None, "x", START), (None, "y", START), (None, "y", START)), "a", "y"),
    ],
    ids=["one event", "no times", "one user", "only anonymous rows"],
)
def test_next_to_no_events(rec, log, user, first):
    rec.load_events(log)
    rec.fit()
    assert listed(rec, user)[0] == first
    assert rec.trending()


def test_only_returns_are_an_error_and_2099_leaves_the_trends_alone(rec, capsys):
    rec.load_events(events(("a", "x", START, -1)))
    with pytest.raises(sqlrec.StateError, match="all are returns"):
        rec.fit()
    stocked(rec, method="trending")
    before = {row.item_id: row.score for row in rec.trending(n=99)}
    rec.load_events(events(("slip", "i00", "2099-01-01")))
    rec.fit()
    assert "1 event came far later" in capsys.readouterr().err
    assert {row.item_id: row.score for row in rec.trending(n=99)} == pytest.approx(
        before | {"i00": before["i00"] + 1}, rel=0.05
    )


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
def test_next_ranks_ratings_beside_a_predictor(anywhere):
    anywhere.load(frame_of(random_matrix(1, users=40, items=24)))
    assert anywhere.fit("baseline", ranker="next", store_top=10)[0].ranker == "next"
    assert_same(*(rows(anywhere, LISTS.format(name)) for name in ("top_recommendations", "recommendations")))
    [best] = anywhere.recommend("u003", n=1)
    assert best.prediction == pytest.approx(anywhere.predict("u003", best.item_id)[0].prediction)
    anywhere.load(frame(("new", "i001", 5)))
    assert anywhere.refresh()[0].refreshed_users == 1
    assert anywhere.evaluate(folds=2)[0].ndcg > 0


def test_a_script_rebuilds_next_with_its_rules(anywhere, engine, target, schema):
    with sqlrec.connect(":memory:", schema) as rec:
        stocked(rec, where="margin > 0", at_most=2, per="shelf")
        rec.export("model.sql", engine=engine)
        anywhere.load_events(ORDERS)
        anywhere.load_items(ITEMS)
        run_script(engine, target, "model.sql")
        assert_same(*(rows(each, LISTS.format("top_recommendations")) for each in (anywhere, rec)))
        assert_same(anywhere.recommend("u01"), rec.recommend("u01"))

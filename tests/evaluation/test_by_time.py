"""Judging rankers by what users did next."""

import pandas as pd
import pytest

import sqlrec
from benchmarks.event_tasks import ndcg
from sqlrec.models.model import Model
from tests.helpers import assert_same, cli
from tests.shop import ITEMS, orders, stocked

ORDERS = orders(users=60)
AGES = ORDERS.groupby("user").time.rank(method="dense", ascending=False) - 1
CUT = "2024-02-20"


def outside_score(fitted, live, hidden, offer, **options):
    had = pd.concat([fitted, live])
    if offer == "new":
        hidden = hidden[~(hidden.user + hidden.item).isin(had.user + had.item)]
    with sqlrec.connect(":memory:") as rec:
        stocked(rec, fitted, offer=offer, **options)
        if len(live):
            rec.load_events(live)
        return ndcg(
            rec.recommend(all=True).to_pandas(), hidden.rename(columns={"user": "user_id", "item": "item_id"})
        )


@pytest.fixture
def rec(rec):
    rec.load_events(ORDERS)
    rec.load_items(ITEMS)
    return rec


@pytest.mark.parametrize("offer", ["new", "any"])
def test_last_agrees_with_an_outside_score(rec, offer):
    [found], parts = rec.evaluate(offer=offer), (ORDERS[AGES > 1], ORDERS[AGES == 1], ORDERS[AGES == 0])
    assert found.ndcg == pytest.approx(outside_score(*parts, offer))
    assert found.trending_ndcg == pytest.approx(outside_score(*parts, offer, method="trending"))
    assert found.ndcg > 1.5 * found.popular_ndcg
    assert (found.repeat_ndcg is None) == (offer == "new")


def test_after_agrees_with_an_outside_score_and_shows_newcomers_apart(rec):
    known, new = rec.evaluate(after=CUT, horizon="14d", offer="any", at_most=2, per="shelf")
    before, window = ORDERS[ORDERS.time < CUT], ORDERS[ORDERS.time.between(CUT, "2024-03-05")]
    hidden = window[window.user.isin(before.user)]
    assert (known.users, known.test_users, new.users) == ("known", hidden.user.nunique(), "new")
    assert known.ndcg == pytest.approx(
        outside_score(before, before[:0], hidden, "any", horizon="14d", at_most=2, per="shelf")
    )
    assert rec.evaluate("popular", after="2024-02-01", horizon="2w", windows=3)[0].splits == 3


@pytest.mark.parametrize("method", ["next", "trending", "ease"])
def test_nothing_after_a_cut_changes_its_lists(rec, monkeypatch, method):
    def spy(model, requests):
        everybody = real(model).run(model.fit.placing(10)).scope.read("list_places")
        lists.append(sorted(rec.sql(f"select user_id, rank, item_id, score from {everybody}")))
        return real(model, requests)

    def lists_at_the_cut():
        lists.clear()
        rec.evaluate(method, after=CUT)
        return [each for each in lists if any(row.user_id == "u00" for row in each)]

    lists, real = [], Model.answering
    monkeypatch.setattr(Model, "answering", spy)
    before = lists_at_the_cut()
    rec.sql(f"""update rec.events set item_id = 'i03' where occurred_at >= '{CUT}';
        insert into rec.events (user_id, item_id, occurred_at, quantity)
        select user_id, item_id, timestamp '2024-03-01', -5 from rec.events where user_id < 'u20'
        union all select user_id, 'unheard of', timestamp '2024-03-02', 1 from rec.events""")
    assert len(before) == 4
    for then, now in zip(before, lists_at_the_cut(), strict=True):
        assert_same(now, then)


def test_every_engine_judges_alike(anywhere, rec):
    anywhere.load_events(ORDERS)
    anywhere.load_items(ITEMS)
    assert_same(*([row[:-4] for row in each.evaluate("trending")] for each in (anywhere, rec)))


def test_compare_and_tune_take_rankers():
    cli("load-events", "-", input=ORDERS.to_csv(index=False))
    assert cli("compare", "--offer", "new").stderr.endswith("Best by ndcg: next --offer new\n")
    said = cli("tune", "--method", "popular", "--ranker", "trending,next").stderr
    assert said.endswith("sqlrec fit --method next\n")
    assert "tested by time" in cli("evaluate", "--folds", 3, status=2).stderr


def test_with_no_times_random_items_are_hidden(rec):
    rec.load_events(ORDERS[["user", "item"]], replace=True)
    [found] = rec.evaluate()
    assert found.test_users == 60 and found.ndcg > found.popular_ndcg

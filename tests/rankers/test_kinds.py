"""What each kind of event means, and what `fit` decides from that."""

import pandas as pd
import pytest

from sqlrec.models import method_named
from sqlrec.models.fit import Fit
from sqlrec.schema.readings import kind_counts
from tests.helpers import assert_same, listed, rows, tuples
from tests.shop import ITEMS, START, orders, stocked

ORDERS = orders().assign(kind="purchase", quantity=1)
ONCE_EACH = ORDERS.drop_duplicates(["user", "item"])
VIEWS = ONCE_EACH.assign(kind="view", time=ONCE_EACH.time - pd.Timedelta(hours=1), basket=None, quantity=None)


def story(user, text, item="i01"):
    """Events such as "purchase:2 view", a day apart. With a + one has the time of the one before."""
    day, lines = 0, []
    for word in text.split():
        kind, _, quantity = word.lstrip("+").partition(":")
        day += not word.startswith("+")
        lines.append((user, item, START + pd.Timedelta(days=day), kind, float(quantity or "nan")))
    return pd.DataFrame(lines, columns=["user", "item", "time", "kind", "quantity"])


def test_a_view_before_a_purchase_is_no_repeat(rec, capsys):
    fitted = stocked(rec, pd.concat([VIEWS, ONCE_EACH, story("z", "view")]))
    assert (fitted.offer, fitted.repeat_share) == ("new", 0)
    said = capsys.readouterr().err
    assert "purchase: a goal, weight 1" in said and "view: interest, weight 1" in said
    by_default = rec.recommend(all=True)
    assert not {(row.user_id, row.item_id) for row in by_default} & set(
        zip(ORDERS.user, ORDERS.item, strict=True)
    )
    assert rec.recommend("z")[0][2::5] == ("i01", f"You have viewed {ITEMS.title[1]} before")
    rec.fit(goal="purchase")
    assert_same(rec.recommend(all=True), by_default)


def test_without_a_goal_only_one_kind_twice_is_a_repeat(rec):
    assert stocked(rec, pd.concat([VIEWS, ONCE_EACH.assign(kind="enrol")]), method="popular").offer == "new"


@pytest.mark.parametrize("method", [None, "popular"])
def test_the_choice_of_offer_is_kept_until_one_is_named(rec, capsys, method):
    assert stocked(rec, ONCE_EACH, method="popular").offer == "new"
    rec.load_events(ONCE_EACH.assign(time=ONCE_EACH.time + pd.Timedelta(days=90), basket="again"))
    assert [rec.fit(method)[0].offer for _ in range(2)] == ["new", "new"]
    assert "as in earlier fits, though 50% of the goal events repeat" in capsys.readouterr().err
    assert [rec.fit(offer="any")[0].offer, rec.fit()[0].offer] == ["any", "any"]


@pytest.mark.parametrize(
    ("meaning", "kinds"),
    [
        ("purchase", "purchase, Buy, Order Completed, ordered_product, order_created, checkout_completed"),
        ("view", "view, page_view, Product Viewed, view_item, view_refund_policy, detail-page-view"),
        ("impression", "impression, ad_impressions, view_item_list, Product List Viewed"),
        ("dislike", "dislike, Thumbs Down, downvote, not_interested"),
        ("return", "refund, Order Refunded, return, return_completed, Order Cancelled"),
        ("liking", "add_to_cart, Product Added, like, thumbs_up"),
        ("removal", "remove_from_cart, Product Removed, removeFromWishlist, unlike"),
        (
            "other",
            "review, play, begin_checkout, purchase_intent, returning_visit, preorder",
        ),
    ],
)
def test_a_kinds_name_says_what_it_means(rec, meaning, kinds):
    rec.load_events(pd.DataFrame({"user": "a", "item": "x", "kind": kinds.split(", ")}))
    found = kind_counts(rec._engine, Fit(method_named("popular", {})))
    assert {row.kind: row.meaning for row in found} == dict.fromkeys(kinds.split(", "), meaning)


REFUSED = [
    "dislike",
    "view dislike view",
    "view +dislike",
    "purchase refund",
    "purchase +refund",
    "purchase refund review",
    "purchase add_to_cart remove_from_cart",
    "purchase:5 refund:1",
    "purchase:1 refund:1 view",
    "add_to_cart remove_from_cart",
    "add_to_cart +remove_from_cart",
    "purchase:2 purchase:-2",
    "view purchase:1 purchase:-1",
    "view:1 add_to_cart:1 purchase:1 purchase:-1 view",
]
TAKEN_AGAIN = [
    "dislike purchase",
    "purchase refund purchase",
    "add_to_cart remove_from_cart add_to_cart",
    "add_to_cart +remove_from_cart +purchase",
    "purchase:2 purchase:-2 purchase:1",
    "purchase:3 purchase:-1",
]


def with_stories():
    stories = [story(text, text) for text in REFUSED + TAKEN_AGAIN]
    return pd.concat([ORDERS, *stories, *(story(text, "purchase", "i00") for text in REFUSED[1:])])


@pytest.mark.parametrize("method", ["next", "popular", "trending", "again", "ease"])
def test_a_refused_item_is_never_offered_or_cited_until_it_is_taken_again(rec, method):
    stocked(rec, with_stories(), method=method, offer="any", store_top=30)
    users = REFUSED + TAKEN_AGAIN
    views = (f"select * from rec.{name}" for name in ("recommendations", "top_recommendations"))
    for found in (rec.recommend(users, n=30), *(rows(rec, view) for view in views)):
        named = {row.user_id for row in found if "i01" in (row.item_id, row.via_item_id)}
        assert named & set(users) == set(TAKEN_AGAIN)
    assert not {row.user_id for row in rec.audience("i01", n=99)} & set(REFUSED)


@pytest.mark.parametrize(
    ("text", "buyers"),
    [("purchase add_to_cart remove_from_cart", 1), ("purchase:5 refund:1", 1), ("purchase:5 refund", 0)],
)
def test_a_purchase_that_was_kept_still_counts_for_others(rec, text, buyers):
    rec.load_events(pd.concat([story("z", text), story("z", "purchase", "i00")]))
    rec.fit("popular")
    assert tuples(rec, "select count(*) from rec.popular_items where item_id = 'i01'") == [(buyers,)]


def test_the_offer_is_chosen_again_when_the_first_purchases_become_the_goal(rec):
    views = pd.concat([VIEWS, VIEWS.assign(time=VIEWS.time + pd.Timedelta(minutes=9))])
    assert stocked(rec, views, method="popular").offer == "any"
    rec.load_events(ONCE_EACH)
    assert rec.fit()[0].offer == "new"


def test_an_item_that_is_taken_again_may_be_cited_again(rec):
    stocked(rec, with_stories(), method="again", store_top=0)
    assert rec.recommend("purchase refund purchase")[0].via_item_id == "i01"


def test_every_engine_reads_kinds_alike(anywhere, rec):
    for each in (anywhere, rec):
        stocked(each, with_stories(), method="again", store_top=0)
    assert_same(*(each.recommend(REFUSED + TAKEN_AGAIN, n=30) for each in (anywhere, rec)))


def test_a_dislike_counts_at_once_and_an_impression_for_nothing(rec):
    stocked(rec, ORDERS)
    before, best = rec.recommend("u01", n=3), listed(rec, "u01")[0]
    shown = "insert into rec.events (user_id, item_id, kind) select 'u01', 'i20', 'impression' from range(50)"
    rec.sql(shown)
    assert_same(rec.recommend("u01", n=3), before)
    rec.sql(f"insert into rec.events (user_id, item_id, kind) values ('u01', '{best}', 'dislike')")
    assert not tuples(rec, f"select 1 from rec.recommendations where user_id = 'u01' and item_id = '{best}'")
    rec.refresh()
    assert best not in {
        row.item_id for row in rows(rec, "from rec.top_recommendations where user_id = 'u01'")
    }


def test_refusals_and_impressions_make_nothing_popular_and_are_never_hits(rec):
    noise = pd.concat([VIEWS.assign(item="noise", kind=kind) for kind in ("dislike", "impression", "refund")])
    plays = ORDERS.assign(kind="play")
    found = []
    for log in (plays, pd.concat([plays, noise])):
        rec.load_events(log, replace=True)
        rec.fit("trending")
        found.append([*rec.trending(n=99), rec.evaluate(after="2024-02-20")[0][:-4]])
    assert_same(*found)


def test_kinds_overrides_how_a_kind_is_read(rec, capsys):
    log = pd.concat([ORDERS, story("z", "purchase", "i00"), story("z", "meh"), story("z", "dislike", "i02")])
    stocked(rec, log, method="again", kinds="meh=-1,dislike=1")
    assert sorted(listed(rec, "z")) == ["i00", "i02"]
    assert "meh: counts against the item" in capsys.readouterr().err

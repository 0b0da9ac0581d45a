"""Every reason is true of the log, by a count of our own."""

import re
from collections import defaultdict
from itertools import product

import numpy as np
import pandas as pd
import pytest

from tests.helpers import frame, real
from tests.shop import START, orders

VERBS = {"purchase": "bought", "view": "viewed", "add_to_cart": "chosen"}


def witnesses(log):
    """The users behind each claim that could be made of two items."""
    found = defaultdict(set)
    for (user, kind), own in log.groupby(["user", "kind"]):
        for one, other in product(list(own.itertuples()), repeat=2):
            claims = {"who have": True, "after": one.time < other.time, "with": one.basket == other.basket}
            for claim in filter(claims.get, claims):
                found[VERBS[kind], claim, one.item, other.item].add(user)
    return found


def claims_made(rec, log):
    """Checks each reason, and returns the forms that they took."""
    others, own = witnesses(log), set(zip(log.user, log.item, log.kind.map(VERBS), strict=True))
    users, forms = log.groupby("item").user.nunique(), set()
    for row in rec.recommend([*log.user.unique(), "nobody"], n=20):
        form = row.reason.replace(row.via_item_id or "?", "X")
        forms.add(form)
        if verb := re.search("bought|viewed|chosen", form):
            assert (row.user_id, row.via_item_id, verb[0]) in own, row
        if claim := re.search("(?<=Often ).*(after|with)|(who have)", form):
            assert len(others[verb[0], claim[1] or claim[2], row.via_item_id, row.item_id]) >= 3, row
        elif re.search("Popular|Trending", form):
            assert users[row.item_id] >= 3, row
    return forms


def mixed_log():
    log = orders(users=90)
    kinds = np.random.default_rng(0).choice(list(VERBS), 90, p=[0.5, 0.35, 0.15])
    log["kind"] = kinds[log.user.str[1:].astype(int)]
    rare = log[::40].assign(item=lambda lines: "rare" + lines.index.astype(str), kind="view")
    return pd.concat([log, rare])


@pytest.mark.parametrize(
    ("method", "forms"),
    [
        ("next", {"Often bought after X", "Often viewed after X", "Based on your interest in X"}),
        ("again", {"You have viewed X before", "You have bought X before", "You have shown interest in X"}),
        ("ease", {"Popular with people who have bought X", "Based on your interest in X"}),
        ("trending", {"Trending now", "Popular with others"}),
    ],
)
def test_what_a_reason_says_was_done_was_done(rec, method, forms):
    rec.load_events(log := mixed_log())
    rec.fit(method, offer="any", goal=list(VERBS))
    assert claims_made(rec, log) >= forms


def test_reasons_on_toys_are_true(rec):
    log = pd.read_csv(real("amazon-toys/events.csv.gz")).set_axis(["user", "item", "time"], axis=1)
    log = log[log.item <= 400].assign(kind="add_to_cart", item=lambda lines: "toy" + lines.item.astype(str))
    log = log[log.groupby("user").item.transform("size") > 1].astype({"user": str})
    rec.load_events(log)
    rec.fit(store_top=0)
    assert {"Often chosen after X", "Based on your interest in X"} <= claims_made(
        rec, log.assign(basket=log.time)
    )


@pytest.mark.parametrize(("buyers", "days", "reason"), [
    (3, 0, "Often bought with tea"),
    (3, 1, "Often bought after tea"),
    (3, -1, "Popular with people who have bought tea"),
    (2, 0, "Based on your interest in tea"),
])  # fmt: skip
def test_a_reason_claims_no_more_than_three_users_bear_out(rec, buyers, days, reason):
    lines = [("me", "tea", START)]
    for buyer in range(buyers):
        lines += [(buyer, "tea", START), (buyer, "jam", START + pd.Timedelta(days=days))] * 2
    rec.load_events(pd.DataFrame(lines, columns=["user", "item", "time"]).astype(str).assign(kind="purchase"))
    rec.fit(offer="new")
    rec.sql("update rec.sqlrec_1_links set together = 0")  # So that the boldest claim is the one tried.
    assert rec.recommend("me")[0].reason == reason


def test_one_row_of_another_kind_rewords_nobody_else(rec):
    rec.load_events(orders().assign(kind="purchase"))
    rec.fit()
    before = [row.reason for row in rec.recommend("u01", "u02", "u03", n=3)]
    rec.load_events(pd.DataFrame({"user": ["z"], "item": "jam", "time": START, "kind": "view"}))
    rec.fit()
    assert all("bought" in reason for reason in before)
    assert all("bought" in row.reason for row in rec.recommend("u01", "u02", "u03", n=3))
    assert not [row for row in rec.recommend("z", n=99) if "bought" in row.reason]


def test_an_item_that_two_have_rated_is_not_called_popular(rec):
    rec.load(frame(*((user, "hit", 4) for user in "abc"), ("a", "rare", 5), ("b", "rare", 3)))
    rec.fit("baseline")
    assert [row.reason for row in rec.recommend("nobody")] == ["popular with everyone", "suggested for you"]

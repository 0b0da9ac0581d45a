"""--only, --ignore and several --at-most, beside a plain pass down the ranking."""

from collections import Counter

import pandas as pd
import pytest

from sqlrec import InputError, SettingsError
from tests.helpers import assert_same, cli, grid, listed, rows, saved, tuples
from tests.serving.calls import rules_named, shop_in, viewed
from tests.shop import ITEMS, orders, stocked

USERS = ("u001", "u008", "u030")


def greedy(ranking, described, caps, n):
    kept, counts = [], Counter()
    for item in ranking:
        values = [(column, described[item][column]) for column in caps if described[item][column] is not None]
        if all(counts[value] < caps[value[0]] for value in values):
            kept.append(item)
            counts.update(values)
    return kept[:n]


@grid("method", ["next", "blend", "popular"], quick=["next"])
def test_several_caps_are_one_greedy_pass(rec, method):
    shop_in(rec, method == "blend", users=80)
    rec.fit(method)
    described = {row.item_id: row for row in rows(rec, "select * from rec.items")}
    rankings = {user: listed(rec, user, n=200) for user in USERS}
    for caps, n in (
        ({"aisle": 1, "colour": 1}, 6),
        ({"aisle": 2, "colour": 3, "price": 1}, 12),
        ({"colour": 1, "aisle": 9}, 11),
    ):
        found = rec.recommend(*USERS, n=n, at_most=list(caps.values()), per=list(caps))
        expected = {user: greedy(rankings[user], described, caps, n) for user in USERS}
        assert [row.item_id for row in found] == [item for user in USERS for item in expected[user]]
        assert {len(each) for each in expected.values()} == {n}


def test_stored_caps_and_a_range_hold_in_the_view_and_in_the_stored_lists(anywhere):
    anywhere.load_events(orders())
    anywhere.load_items(ITEMS)
    anywhere.load_users(pd.DataFrame({"user": ["u01", "u02"], "store": [1, 2]}))
    rows(anywhere, "create table rec.stock as select 1 as store, item_id from rec.items where margin > 0")
    caps = {"shelf": 2, "margin": 2}
    anywhere.fit(
        "popular",
        only=f"{anywhere._engine.schema}.stock",
        at_most=2,
        per=list(caps),
        store_top=5,
        offer="any",
    )
    described = {row.item_id: row for row in rows(anywhere, "select * from rec.items")}
    ranking = orders().groupby("item").user.nunique().sort_values(ascending=False, kind="stable").index
    expected = greedy([item for item in ranking if described[item].margin], described, caps, 5)
    assert [row[1] for row in viewed(anywhere, "u01", 5)] == expected and len(expected) == 5
    stored = tuples(anywhere, "select user_id, item_id from rec.top_recommendations order by rank")
    assert stored == [("u01", item) for item in expected]


def test_the_command_line_pairs_caps_and_a_refit_keeps_them():
    cli("demo", "--events")
    capping = ("--at-most", 1, "--per", "category", "--at-most", 4, "--per", "in_stock")
    cli("fit", "--method", "popular", *capping)
    cli("fit")
    assert (
        '"at_most": [1, 4], "per": ["category", "in_stock"]'
        in cli("sql", "select settings from rec.model").stdout
    )
    assert "Give each column its number" in cli("recommend", "x", *capping, "--per", "price", status=2).stderr


@grid("method", ["next", "blend", "trending"], quick=["next"])
def test_only_keeps_the_order_and_fills_the_list(rec, method):
    shop_in(rec, method == "blend", users=80)
    rec.fit(method)
    rows(rec, "create table cheap as select item_id from rec.items where price < 20")
    rows(
        rec,
        "create table named as select user_id, item_id from rec.users, rec.items "
        "where hash(user_id, item_id) % 3 = 0",
    )
    stock = "select item_id from rec.stock join rec.users using (store) where user_id = '{}'"
    queries = {
        "rec.stock": stock,
        "cheap": "from cheap",
        "named": "select item_id from named where user_id = '{}'",
    }
    rankings = {user: listed(rec, user, n=200) for user in USERS}
    for tables in (["rec.stock"], ["cheap"], ["named"], list(queries)):
        for user in USERS:
            allowed = set.intersection(
                *({item for (item,) in rows(rec, queries[each].format(user))} for each in tables)
            )
            assert (
                listed(rec, user, n=5, only=tables)
                == [item for item in rankings[user] if item in allowed][:5]
                != []
            )
    assert not listed(rec, "storeless", only="rec.stock") and not listed(rec, "a visitor", only="named")
    assert (
        len(listed(rec, "a visitor", only="rec.stock"))
        == len(listed(rec, basket=["i001"], only="rec.stock"))
        == 10
    )
    stores = "select user_id from rec.users join rec.stock using (store) where item_id = 'i002'"
    audience = {row.user_id for row in rec.audience("i002", n=99, offer="any", only="rec.stock")}
    assert audience and audience <= {user for (user,) in rows(rec, stores)} != {
        user for (user,) in rows(rec, "select user_id from rec.users where store is not null")
    }


def test_only_names_what_is_wrong_with_its_table(rec, caplog):
    stocked(rec, method="popular")
    rec.sql(
        "create table skus as select 'i01' as sku; "
        "create table stock as select 1 as store_id, 'i01' as item_id"
    )
    with pytest.raises(InputError, match="needs a column item_id, and skus has only: sku"):
        rec.recommend("u01", only="skus")
    assert listed(rec, "a visitor", only="stock") == ["i01"] and "It does not read store_id" in caplog.text
    rec.sql("delete from stock")
    with pytest.raises(SettingsError, match="No item passes --only"):
        rec.fit(only="stock")


def test_a_range_is_measured_with_the_users_stores(rec):
    shop_in(rec, users=80)
    [ranged], [free] = rec.evaluate("popular", **rules_named(rec, ["only"])), rec.evaluate("popular")
    assert 0 < ranged.ndcg != free.ndcg


@pytest.mark.parametrize("engine", ["duckdb", "postgres"], indirect=True)
def test_an_ignored_item_might_never_have_been_there(anywhere, rec):
    lines = orders()
    fees = lines.drop_duplicates("basket").assign(item="POST")
    late = fees[:9].assign(item="fee1", time=lambda rows: rows.time + pd.Timedelta(days=1), basket="late")
    anywhere.load_events(pd.concat([lines, fees, late]))
    anywhere.load_items(pd.concat([ITEMS, pd.DataFrame({"item": ["fee1"], "title": ["Bank fee"]})]))
    anywhere.fit(ignore=["item_id = 'POST'", "title like '%fee'"])
    stocked(rec)
    anywhere.load_items(pd.DataFrame({"item": ["fee2"], "title": ["Late fee"]}))
    anywhere.load_events(late.assign(item="fee2"))
    assert anywhere.refresh()[0].refreshed_users == 0
    for relation in (
        "top_recommendations",
        "items_together",
        "trending_items",
        "item_neighbours",
        "item_substitutes",
    ):
        query = f"select * from rec.{relation} order by 1, 2, 3"
        for row, other in zip(tuples(anywhere, query), tuples(rec, query), strict=True):
            assert row == pytest.approx(other, abs=1e-5)
    assert_same([row[:3] for row in viewed(anywhere, "u01", 5)], [row[:3] for row in viewed(rec, "u01", 5)])
    assert anywhere.evaluate("popular", ignore="item_id not like 'i%'")[0].ndcg == pytest.approx(
        rec.evaluate("popular")[0].ndcg
    )


def test_ignore_says_what_it_did_and_serves_ratings():
    cli("load", saved("user,item,rating / a,x,5 / a,POST,1 / b,y,3 / b,POST,2 / c,x,4"))
    assert "--ignore leaves out 1 item: POST." in cli("fit", "--ignore", "item_id = 'POST'").stderr
    assert "POST" not in cli("recommend", "--all").stdout + cli("sql", "select * from rec.predictions").stdout
    assert "No item meets --ignore" in cli("fit", "--ignore", "false").stderr
    assert "--ignore must be a SQL condition" in cli("fit", "--ignore", "colour = 1", status=2).stderr


def test_fit_suggests_a_cap_only_where_a_category_crowds_the_lists(rec, caplog):
    lines = orders()
    rec.load_items(ITEMS.assign(kind=["milk"] * 3 + [f"kind {n % 7}" for n in range(21)]))
    rec.load_items(ITEMS.assign(cost=[0.25] * 3 + [n + 0.5 for n in range(21)]))
    rec.load_events(lines)
    rec.fit("again", store_top=2)
    assert "--at-most" not in caplog.text
    rec.load_events(
        pd.concat([lines.drop_duplicates("basket").assign(item=item) for item in ("i00", "i01", "i02")])
    )
    rec.fit("again")
    assert (
        "whose kind is 'milk' among their first ten. For more variety, fit with --at-most 1 --per kind."
        in caplog.text
    )

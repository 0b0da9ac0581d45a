"""Each function gives what the view gives for the same history."""

from itertools import takewhile

import pandas as pd
import pytest

from sqlrec import DatabaseError
from tests.helpers import assert_same, grid, rows, tuples
from tests.serving.calls import array, as_called, called, mix_of_rules, rules_named, shop_in, viewed
from tests.shop import ITEMS, orders, stocked

pytestmark = pytest.mark.parametrize("engine", ["duckdb", "postgres"], indirect=True)
METHODS = (
    "next",
    "blend",
    "ease",
    "trending",
    "again",
    "knn --ranker prediction",
    "next --offer again",
    "next --offer new",
)
CASES = [(method, seed) for method in METHODS for seed in (None, *range(6))]
QUICK = [
    ("next", None),
    ("next", 1),
    ("blend", None),
    ("blend", 0),
    ("ease", 2),
    ("trending", 3),
    ("again", 4),
]


@grid(("method", "seed"), CASES, QUICK)
def test_each_function_equals_the_view_under_a_mix_of_rules(anywhere, method, seed):
    of_ratings, names = method.split()[0] in ("blend", "knn"), [] if seed is None else mix_of_rules(seed)
    shop_in(anywhere, of_ratings, users=80)
    anywhere.fit(method, store_top=0, **rules_named(anywhere, names))
    given = [f"i{n:03}" for n in range(158, 0, -9)]
    for user in ("u001", "u008"):
        whole = viewed(anywhere, user)
        assert whole or "again" in method
        for n in (3, 1_000_000):
            assert_same(called(anywhere, f"recommend('{user}', {n})"), whole[:n])
        reranked = called(anywhere, f"rerank('{user}', {array(['unknown', *given])})")
        assert [row[0] for row in reranked] == list(range(1, 20))
        assert sorted(row[1] for row in reranked) == sorted([*given, "unknown"])
        listed = [row[1:] for row in whole if row[1] in given]
        scored = [row[1:] for row in takewhile(lambda row: row[3] is not None, reranked)]
        if {"cap", "caps"} & set(names):  # They shape lists, and a page's items are given.
            scored = [row for row in scored if row[0] in {each[0] for each in listed}]
        assert_same(scored, listed)
    for user in ("a visitor", "storeless", "u085"):
        assert_same(called(anywhere, f"recommend('{user}', 5)"), as_called(anywhere.recommend(user, n=5)))
    cart = ["i020", "i003", "i044"]
    in_sql = called(anywhere, f"recommend_basket({array(cart)}, 6)")
    assert_same(in_sql, as_called(anywhere.recommend(basket=cart, n=6)))
    assert len(in_sql) == (0 if method == "again" else 6) and not {row[1] for row in in_sql} & set(cart)


def test_a_basket_is_a_user_who_took_those_items_and_the_data_counts_as_it_is_now(anywhere):
    stocked(anywhere, offer="any", where="margin > 0")
    cart = called(anywhere, "recommend_basket(array['i01', 'i07'], 5)")
    taken = "('cart', 'i01', '2024-04-01 10:00:01'), ('cart', 'i07', '2024-04-01 10:00:02')"
    rows(anywhere, f"insert into rec.events (user_id, item_id, occurred_at) values {taken}")
    others = [row[1:] for row in viewed(anywhere, "cart") if row[1] not in ("i01", "i07")]
    assert_same([row[1:] for row in cart], others[:5])
    assert {"i01", "i07"} <= {
        row.item_id for row in anywhere.recommend(basket=["i01", "i07"], offer="any", n=30)
    }
    rows(anywhere, f"update rec.items set margin = 0 where item_id = '{cart[0][1]}'")
    rows(
        anywhere,
        f"insert into rec.events (user_id, item_id, kind) values ('cart', '{cart[1][1]}', 'dislike')",
    )
    now = called(anywhere, "recommend('cart', 30)")
    assert_same(now, viewed(anywhere, "cart"))
    assert now and not {row[1] for row in now} & {cart[0][1], cart[1][1]}
    page = ["unknown", cart[0][1], now[0][1]]
    assert [row[1] for row in called(anywhere, f"rerank('cart', {array(page)})")] == page[::-1]


@pytest.mark.parametrize("method", ["next", "ease"])
def test_odd_arguments_get_sensible_answers(anywhere, method):
    stocked(anywhere, method=method)
    visitors = called(anywhere, "recommend('nobody', 10)")
    assert len(visitors) == 10
    for call in (
        "recommend(null, 10)",
        "recommend('', null)",
        "recommend('x'' or true --')",
        "recommend_basket(null, 10)",
    ):
        assert_same(called(anywhere, call), visitors)
    for cart in ("cast(array[] as text[])", "array['nothing']", "array[cast(null as text)]"):
        assert_same(called(anywhere, f"recommend_basket({cart}, 10)"), visitors)
    for n in (0, -1):
        assert not called(anywhere, f"recommend('u01', {n})") + called(
            anywhere, f"recommend_basket(array['i01'], {n})"
        )
    assert len(called(anywhere, "recommend_basket(array['i01', 'i01'], 2000000000)")) == 23
    assert not called(anywhere, "rerank('u01', null)") + called(
        anywhere, "rerank('u01', cast(array[] as text[]))"
    )
    reranked = called(
        anywhere, f"rerank(null, array['z', '{visitors[4][1]}', null, 'a', '{visitors[1][1]}', 'z'])"
    )
    assert [row[1] for row in reranked] == [visitors[1][1], visitors[4][1], "z", "a"]


def test_a_callers_own_column_is_not_taken_for_ours(anywhere):
    stocked(anywhere)
    asked = "(select 'u01' as user_id union all select 'u02') as asked"
    joined = tuples(
        anywhere, f"select user_id, item_id from {asked}, rec.recommend(user_id, 2) order by 1, rank"
    )
    assert joined == [(user, row[1]) for user in ("u01", "u02") for row in viewed(anywhere, user, 2)]


def test_ids_have_the_schemas_types_and_an_item_that_stands_twice_is_listed_once(anywhere):
    anywhere.load_events(orders())
    anywhere.load_items(ITEMS)
    ids = "cast(substr(user_id, 2) as int) as user_id, cast(substr(item_id, 2) as int) as item_id"
    rows(anywhere, f"create table rec.lines as select {ids}, occurred_at from rec.events")
    twice = "(select * from rec.items union all select * from rec.items) as twice"
    rows(
        anywhere,
        f"create table rec.products as select {ids.split(' as user_id, ')[1]}, title, margin from {twice}",
    )
    schema = anywhere._engine.schema
    anywhere.link_events(f"{schema}.lines", items=f"{schema}.products", replace=True)
    anywhere.fit(where="margin > 0")
    assert_same(called(anywhere, "recommend(7, 5)"), viewed(anywhere, 7, 5))
    assert_same(
        called(anywhere, "recommend_basket(array[1, 7], 5)"),
        as_called(anywhere.recommend(basket=[1, 7], n=5)),
    )
    assert called(anywhere, "rerank(7, array[99, 1])")[1][1] == 99
    with pytest.raises(DatabaseError, match="tea"):
        called(anywhere, "rerank(7, '{tea}')" if anywhere._engine.dialect.indexed else "rerank(7, ['tea'])")


def test_a_function_of_the_users_own_stays_and_drop_takes_only_ours(anywhere, engine, caplog):
    anywhere.load_events(orders())
    own = {
        "duckdb": "macro rec.rerank(x) as table select x",
        "postgres": "function rec.rerank(x int) returns int return x",
    }
    rows(anywhere, f"create {own[engine]}")
    anywhere.fit("popular")
    assert "rerank exists, and sqlrec did not create it" in caplog.text and called(
        anywhere, "recommend('u01', 1)"
    )
    anywhere.drop()
    assert tuples(anywhere, "select * from rec.rerank(4)") == [(4,)]
    with pytest.raises(DatabaseError, match=r"recommend.* does not exist"):
        called(anywhere, "recommend('u01', 1)")


def test_a_log_with_no_users_still_answers_for_a_cart(anywhere):
    anywhere.load_events(pd.DataFrame(orders()).drop(columns="user"))
    anywhere.fit()
    assert_same(
        called(anywhere, "recommend_basket(array['i01'], 3)"),
        as_called(anywhere.recommend(basket=["i01"], n=3)),
    )

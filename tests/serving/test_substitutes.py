"""A product page: what stands in for an item, and what is near it."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import EXHAUSTIVE, assert_same, loaded, real, rows, tuples
from tests.shop import stocked

TITLES = {
    "own": "dry spaghetti pasta",
    "rival": "dry spaghetti pasta",
    "unsold": "dry spaghetti pasta",
    "stranger": "dry spaghetti pasta",
    "companion": "dry spaghetti pasta",
    "sauce": "pasta sauce",
    "onions": "onions",
    "buns": "hot dog buns",
}


def pantry(rec, method):
    """Those who buy `own` take `rival` on other days, and `companion` with it. Others take `stranger`."""
    baskets = [(user, 0, ["own", "companion", "sauce", "onions"]) for user in range(20)]
    baskets += [(user, 1, ["rival", "buns"]) for user in range(20)] + [
        (user, 0, ["stranger"]) for user in range(20, 40)
    ]
    lines = [(f"u{user}", item, f"2024-01-0{day + 1}") for user, day, items in baskets for item in items]
    rec.load_events(pd.DataFrame(lines, columns=["user", "item", "time"]))
    rec.load_items(pd.DataFrame({"item": list(TITLES), "title": list(TITLES.values()), "in_stock": True}))
    rec.fit(method, where="in_stock")


@pytest.mark.parametrize("method", ["next", "popular"])
def test_substitutes_are_alike_share_users_but_no_basket_and_follow_the_stock(anywhere, method):
    pantry(anywhere, method)
    found = [row.other_id for row in anywhere.substitutes("own")]
    assert found[:2] == ["rival", "stranger"] and not {"onions", "buns"} & set(found)
    assert "onions" in {row.other_id for row in anywhere.similar("own")}
    rows(anywhere, "update rec.items set in_stock = false where item_id in ('own', 'rival')")
    page = tuples(
        anywhere, "select rank, other_id from rec.item_substitutes where item_id = 'own' order by rank"
    )
    assert page == list(enumerate(found[1:], 1))
    near = dict(tuples(anywhere, "select other_id, rank from rec.item_neighbours where item_id = 'own'"))
    assert sorted(near.values()) == [1, 2, 3, 4] and "rival" not in near
    anywhere.load_items(pd.DataFrame({"item": ["new"], "title": ["dry spaghetti"], "in_stock": True}))
    anywhere.refresh()
    assert anywhere.substitutes("new")[0].title == "dry spaghetti pasta"


def test_with_no_catalogue_the_neighbours_stand_in(rec):
    loaded(rec, 1, users=40, items=24)
    rec.fit("blend")
    assert (
        {row.other_id for row in rec.substitutes("i003", n=40)}
        == {row.other_id for row in rec.similar("i003", n=40)}
        != set()
    )


def test_the_stored_neighbours_are_the_cosines_of_the_users(rec):
    stocked(rec)
    taken = rows(rec, "select distinct user_id, item_id, 1 as one from rec.events").to_pandas()
    matrix = taken.pivot(index="user_id", columns="item_id", values="one").fillna(0)
    lengths = np.sqrt(matrix.sum() + 5)
    cosines = (matrix.T @ matrix["i03"] / lengths / lengths["i03"]).drop("i03")
    near = "select other_id, similarity from rec.item_neighbours where item_id = 'i03' order by 1"
    assert_same(tuples(rec, near), list(cosines[cosines > 0].items()))


@EXHAUSTIVE
def test_a_grocers_common_products_have_substitutes_of_their_type_that_sell(rec):
    rec.load_events(real("complete-journey/transactions.parquet"))
    rec.load_items(real("complete-journey/products.parquet"))
    rec.fit("popular", store_top=0)
    [(share,)] = rec.sql("""
        select avg(cast(one.product_type = another.product_type and sold.score >= 10 as int))
        from rec.item_substitutes as found
        join rec.popular_items as common using (item_id)
        join rec.items as one using (item_id)
        join rec.items as another on another.item_id = other_id
        join rec.popular_items as sold on sold.item_id = other_id
        where found.rank <= 3 and common.rank <= 500""")
    assert share >= 0.8

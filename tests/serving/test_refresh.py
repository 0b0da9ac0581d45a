"""`refresh` leaves the stored lists equal to the live ones, and makes again only those that can move."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import assert_same, grid, rows, tuples
from tests.serving.calls import mix_of_rules, rules_named, shop_in
from tests.shop import stocked

LISTS = "select user_id, rank, item_id, title, score, reason from rec.{} where rank <= 3 order by 1, 2"
# Each takes an item that is listed often, and another.
CHANGES = (
    "update rec.items set price = 1 where item_id = '{0}'",
    "update rec.items set price = 58 where item_id = '{0}' or item_id = '{1}'",
    "update rec.items set aisle = (aisle + 1) % 8, colour = null where item_id = '{0}'",
    "update rec.items set title = 'Renamed' "
    "where item_id in (select max(via_item_id) from rec.top_recommendations)",
    "insert into rec.sent select user_id, '{0}' from rec.users where user_id < 'u020'",
    "delete from rec.sent where user_id > 'u040'",
    "delete from rec.stock where store = 'north' and item_id = '{0}'",
    "update rec.users set store = 'south' where user_id = 'u002'",
    "insert into rec.items (item_id, title, aisle, price) "
    "select 'new', title, aisle, 900 from rec.items where item_id = '{0}';"
    "insert into rec.stock values ('north', 'new')",
)
CASES = [(method, seed) for method in ("next", "blend", "popular") for seed in (None, *range(6))]


@grid(("method", "seed"), CASES, quick=[("next", 1)])
def test_after_any_change_the_stored_lists_are_the_live_ones(rec, method, seed):
    shop_in(rec, method == "blend", users=60)
    rec.fit(method, store_top=3, **rules_named(rec, [] if seed is None else mix_of_rules(seed)))
    draw, oftenest = np.random.default_rng(seed or 0), "select mode(item_id) from rec.top_recommendations"
    for change in CHANGES:
        rows(rec, change.format(tuples(rec, oftenest)[0][0], f"i{draw.integers(160):03}"))
        rec.refresh()
        assert_same(
            tuples(rec, LISTS.format("top_recommendations")), tuples(rec, LISTS.format("recommendations"))
        )


def relisted_by(rec, change):
    rec.sql("update rec.sqlrec_1_top_lists set basis = 'as it was'")
    rec.sql(change)
    rec.refresh()
    return {
        user for (user,) in rec.sql("select user_id from rec.top_recommendations where basis <> 'as it was'")
    }


def test_only_the_lists_that_can_move_are_made_again(rec):
    shop_in(rec, users=150)
    rec.fit(where="price > 0", store_top=3)
    holding = {
        user for (user,) in rec.sql("select user_id from rec.top_recommendations where item_id = 'i020'")
    }
    assert not relisted_by(rec, "update rec.items set colour = 'red'") and 0 < len(holding) < 60
    assert relisted_by(rec, "update rec.items set price = 0 where item_id = 'i020'") == holding
    assert relisted_by(rec, "update rec.items set price = 9 where item_id = 'i020'") == holding
    assert relisted_by(rec, "insert into rec.events (user_id, item_id) values ('u007', 'i001')") == {"u007"}
    assert not relisted_by(rec, "insert into rec.items (item_id, title, price) values ('new', 'Unlike', 5)")


@pytest.mark.parametrize("method", ["next", "again"])
def test_a_stored_reason_takes_a_new_title(anywhere, method):
    stocked(anywhere, method=method)
    [(cited,)] = tuples(anywhere, "select min(via_item_id) from rec.top_recommendations")
    anywhere.load_items(pd.DataFrame({"item": [cited], "title": ["Renamed"]}))
    anywhere.refresh()
    reasons = tuples(anywhere, f"select reason from rec.top_recommendations where via_item_id = '{cited}'")
    assert reasons and all("Renamed" in reason for (reason,) in reasons)

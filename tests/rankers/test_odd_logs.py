"""Stray rows, numbers that restart, and users and catalogues past the limits."""

import pandas as pd
import pytest

import sqlrec
from sqlrec.compiler import library
from tests.helpers import listed, parameters, saved, tuples
from tests.shop import START, orders, stocked

ORDERS = orders(users=90)
END = ORDERS.time.max()


def later(*days):
    times = [END + pd.Timedelta(days=day) for day in days]
    return pd.DataFrame({"user": [f"late{n}" for n in range(len(days))], "item": "stray", "time": times})


@pytest.mark.parametrize("days", [[21], [10, 35, 60], [21, 21, 4000]])
def test_a_few_stray_rows_do_not_set_the_end_of_the_log(rec, capsys, days):
    stocked(rec, ORDERS, horizon="14d", store_top=0)
    before, tested = parameters(rec), rec.evaluate("popular", horizon="14d")[0].test_users
    rec.load_events(later(*days))
    rec.fit()
    assert "starting weights" not in capsys.readouterr().err
    assert parameters(rec)["latest"] == before["latest"]
    assert parameters(rec)["follows_last_weight"] == pytest.approx(before["follows_last_weight"], rel=0.05)
    assert rec.trending()[0].item_id != "stray"
    assert rec.evaluate("popular", horizon="14d")[0].test_users == tested


@pytest.mark.parametrize("days", [[0.9], [21] * 60])
def test_the_next_morning_and_a_shop_that_opens_again_do(rec, days):
    stocked(rec, pd.concat([ORDERS, later(*days)]), method="popular")
    assert parameters(rec)["latest"] == (END + pd.Timedelta(days=days[0])).timestamp()


def test_nor_do_they_give_times_to_a_log_that_has_none(rec):
    stocked(rec, ORDERS[["user", "item"]], method="trending")
    before = rec.trending()[0].item_id, rec.evaluate()[0].test_users
    rec.sql("insert into rec.events (user_id, item_id) values ('u01', 'stray')")
    rec.fit()
    assert (rec.trending()[0].item_id, rec.evaluate()[0].test_users) == before


def test_a_slip_into_1970_does_not_set_its_beginning(rec):
    stocked(rec, pd.concat([ORDERS, later(-19_000)]), method="popular")
    assert parameters(rec)["earliest"] == ORDERS.time.min().timestamp()


def test_basket_numbers_that_restart_keep_their_users_and_days_apart(anywhere):
    anywhere.load_events(
        saved(
            "user,basket,item,date / ann,1,tent,2025-03-01 / ann,1,pegs,2025-03-01 / bo,1,lipstick,2025-03-01"
            " / ,1,soap,2025-03-01 / ,1,towel,2025-03-01 / ,1,ink,2025-03-02"
            " / ,9,kettle,2025-03-02 / cy,9,tea,2025-03-02"
        )
    )
    anywhere.fit(store_top=0)
    pairs = tuples(anywhere, "select item_id, other_id from rec.items_together where item_id < other_id")
    assert sorted(pairs) == [("kettle", "tea"), ("pegs", "tent"), ("soap", "towel")]
    assert [row.item_id for row in anywhere.recommend(basket=["soap"]) if row.via_item_id] == ["towel"]


def test_a_household_with_many_lines_of_few_items_gets_no_note(rec, capsys):
    weekly = [("home", f"i{n:02}", START + pd.Timedelta(days=day)) for day in range(60) for n in range(10)]
    stocked(rec, pd.concat([ORDERS, pd.DataFrame(weekly, columns=["user", "item", "time"])]), store_top=0)
    assert "took over" not in capsys.readouterr().err


def test_more_items_than_a_key_holds_are_refused_at_once(rec):
    rec.load_events(ORDERS.assign(user=ORDERS.user.str[1:], item=ORDERS.item.str[1:]), id_type="integer")
    rec.sql(f"insert into rec.items (item_id) select * from range({2**23})")
    with pytest.raises(sqlrec.StateError, match="8,388,608 items, past the limit of 8,388,607"):
        rec.fit()


def test_nor_can_a_refresh_pass_that_limit(anywhere, monkeypatch):
    monkeypatch.setitem(library().macros, "most_items", {"": ["24"]})
    stocked(anywhere, method="popular")
    anywhere.load_events(later(1))
    with pytest.raises(sqlrec.DatabaseError, match="at most 24 items"):
        anywhere.refresh()
    assert "stray" not in listed(anywhere, "u01", n=99)

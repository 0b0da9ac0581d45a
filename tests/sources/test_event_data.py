"""Events on their way in, and through the commands that look after a schema."""

import lzma
from datetime import datetime
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import sqlrec
from tests.helpers import cli, frame, real, saved, tuples
from tests.shop import orders, stocked
from tests.stored import release_8afdb68 as release

ORDERS = orders()


def test_an_export_loads_as_it_is(anywhere):
    anywhere.load_events(
        saved(
            "InvoiceNo,StockCode,Quantity,InvoiceDate,CustomerID,Country,event / 1,a,6,2024-01-02 "
            "08:26,17850.0,UK,buy"
            " / C2,a,-1,2024-01-03,17850.0,UK, / 3,b,,,,UK,view"
        )
    )
    assert [row[:7] for row in tuples(anywhere, "select * from rec.events order by basket_id")] == [
        ("17850", "a", datetime(2024, 1, 2, 8, 26), "buy", 6, "1", None),
        (None, "b", None, "view", None, "3", None),
        ("17850", "a", datetime(2024, 1, 3), None, -1, "C2", None),
    ]


def test_online_retail_loads_with_no_options(rec):
    counts = rec.load_events(real("online-retail/invoices.csv.gz"))[0]
    assert (counts.events, counts.anonymous_events, counts.returns) == (541_909, 135_080, 10_624)
    assert tuples(rec, "select count(*) from rec.events where user_id = '17850'") == [(312,)]


def test_overlaps_count_once_and_repeats_stay(anywhere):
    monday = saved("user,item,time / a,x,2024-01-01 / a,x,2024-01-01 / ,y,2024-01-01 / b,y,", "1.csv")
    both = saved(
        "user,item,time / a,x,2024-01-01 / a,x,2024-01-01 / a,x,2024-01-01 / ,y,2024-01-01 / b,y,", "2.csv"
    )
    assert [anywhere.load_events(each)[0].added for each in (monday, monday, both)] == [4, 1, 2]
    assert anywhere.load_events(monday, both, replace=True)[0].events == 6


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("a,,2024-01-01,1", "the item is empty"),
        ("a,x,soon,1", 'the time "soon"'),
        ("a,x,,two", 'the quantity "two"'),
    ],
)
def test_a_bad_row_loads_nothing(rec, row, complaint):
    with pytest.raises(sqlrec.InputError, match=f"line 3: {complaint}.*Nothing was loaded"):
        rec.load_events(saved(f"user,item,time,quantity / a,x,2024-01-01,1 / {row}"))
    assert tuples(rec, "select count(*) from rec.events") == [(0,)]


@pytest.mark.parametrize("snapshot", [False, True])
def test_linked_events_keep_their_id_types_and_are_followed(anywhere, schema, snapshot):
    shop, using = f"{schema}_shop", anywhere._engine.dialect.table_format
    lines = "values (1, 7, 20240101, 1), (1, 8, 20240102, 2), (2, 7, 20240103, 3), (null, 9, 20240103, 4)"
    anywhere.sql(f"create schema {shop}")
    anywhere.sql(
        f"create table {shop}.lines{using} as select * from ({lines}) as t (customer, sku, ts, order_id)"
    )
    assert anywhere.link_events(f"{shop}.lines", snapshot=snapshot)[0].events == 4
    anywhere.fit("popular")
    assert [(row.user_id, row.item_id) for row in anywhere.recommend(2)] == [(2, 8), (2, 9)]
    anywhere.sql(f"insert into {shop}.lines values (2, 8, 20240104, 5)")
    assert anywhere.refresh()[0].refreshed_users == 1
    assert tuples(anywhere, "select item_id from rec.top_recommendations where user_id = 2") == [(9,)]
    anywhere.drop(all=True)
    assert tuples(anywhere, f"select count(*) from {shop}.lines") == [(5,)]


def test_info_forget_and_drop_cover_events(rec):
    stocked(rec)
    rec.sql("update rec.events set quantity = 3 where user_id = 'u01'")
    assert (rec.info()[0].events, rec.info()[0].changed_users) == (len(ORDERS), 1)
    assert rec.forget("u03")[0].events_removed == (ORDERS.user == "u03").sum()
    for name in rec._engine.relations():
        assert tuples(rec, f"select count(*) from rec.{name} as r where r::varchar like '%u03%'") == [(0,)], (
            name
        )
    rec.drop(all=True)
    assert not rec._engine.relations()


@pytest.mark.parametrize("own_events", [False, True])
def test_an_old_schema_gains_events_unless_it_has_its_own(own_events):
    Path("old.duckdb").write_bytes(lzma.decompress(release.DUCKDB_FILE.read_bytes()))
    with duckdb.connect("old.duckdb") as client, sqlrec.connect(client, "blend") as rec:
        if not own_events:
            rec.load_events(pd.DataFrame({"user": ["visitor"], "item": ["i001"], "time": ["2024-02-01"]}))
            assert (rec.fit()[0].ranker, len(rec.recommend("visitor"))) == ("next", 10)
            return
        client.execute(
            "create table blend.events as select 42 as mine; create table blend.trending_items (mine int)"
        )
        with pytest.raises(sqlrec.StateError, match="did not create it"):
            rec.load_events(ORDERS)
        assert rec.fit(ranker="next")[0].users == 40
        rec.drop(all=True)
        assert rec._engine.relations().keys() == {"events", "trending_items"}


def test_ratings_and_events_share_an_id_type(rec):
    rec.load_events(pd.DataFrame({"user": [1], "item": [2]}), id_type="integer")
    rec.load(frame(("01", "3", 5)))
    assert tuples(rec, "select user_id from rec.ratings") == [(1,)]
    with pytest.raises(sqlrec.StateError, match="ids in events"):
        rec.load(frame(("a", "b", 5)), id_type="text", replace=True)


def test_implicit_points_to_load_events():
    assert "load-events" in cli("load", saved("user,item / a,x"), "--implicit").stderr


@pytest.mark.parametrize(
    ("cells", "hour"),
    [("2024-01-31,10:00:00", 10), ("20240131,1:00 PM", 13), ("31.01.2024,10:00", 10), ("2024-01-31,1030", 0)],
)
def test_a_time_of_day_goes_with_its_date(rec, cells, hour):
    rec.load_events(saved(f"user,item,date,time / a,x,{cells}"))
    assert tuples(rec, "select occurred_at from rec.events") == [(datetime(2024, 1, 31, hour),)]


def test_a_word_for_nobody_and_an_export_with_other_columns_are_noted(rec, capsys):
    rec.load_events(saved("user,item,time / a,x,2024-01-01 / NULL,x,2024-01-01"))
    assert "--missing 'NULL'" in capsys.readouterr().err
    assert (
        rec.load_events(saved("user,item,time,kind / a,x,2024-01-01,view / NULL,y,,view"), missing="NULL")[
            0
        ].anonymous_events
        == 1
    )
    assert "1 new event had the user, item and time of a stored one" in capsys.readouterr().err

"""One export after another: nothing is lost, and nothing counts twice."""

import sqlite3

import numpy as np
import pandas as pd
import pytest

import sqlrec
from tests.helpers import also_on_spark, cli, real, saved, tuples
from tests.shop import orders

DAY = "2025-03-01"
LINES = "select user_id, item_id, quantity from rec.events order by 1, 2, 3"


def nightly(rec, *exports, **options):
    """Loads each in turn, and returns what the last load said."""
    return [rec.load_events(saved(each), **options)[0] for each in exports][-1]


def at_once(rec, *exports, **options):
    return rec.load_events([saved(each, f"{n}.csv") for n, each in enumerate(exports)], **options)[0]


either_way = pytest.mark.parametrize("load", [nightly, at_once])


@either_way
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("store,customer,sku,date", f"{{}},,tea,{DAY}"),
        ("negozio,customer,sku,date", f"{{}},ann,tea,{DAY}"),
        ("till_name,customer,sku,date", f"{{}},ann,tea,{DAY} 10:00"),
        ("StoreID,receipt,customer,sku,qty,date", f"{{}},1,,tea,2,{DAY}"),
        ("payment_terminal,customer,sku,date", f"{{}},,tea,{DAY}"),
        ("region,receipt,customer,sku,qty,date", f"{{}},1,,tea,2,{DAY}"),
        ("line_id,order,customer,sku", "{},1,ann,tea"),
    ],
)
def test_like_rows_from_two_tills_both_stay_and_a_file_counts_once(rec, load, header, row):
    north, south = (f"{header} / {row.format(till)}" for till in ("north", "south"))
    assert load(rec, north, south, north).events == 2
    assert nightly(rec, south, f"{north} / {row.format('south')}")[:2] == (0, 2)


@either_way
@pytest.mark.parametrize(
    ("monday", "tuesday"),
    [
        (f"exported_at,user,sku,date / 1,,tea,{DAY}", f"exported_at,user,sku,date / 2,,tea,{DAY}"),
        (f"stand,user,sku,date / {DAY},,tea,{DAY}", f"stand,user,sku,date / 2025-03-02,,tea,{DAY}"),
        (f",user,sku,date / 0,,tea,{DAY}", f",user,sku,date / 7,,tea,{DAY}"),
        (f"user,sku,date,product_name / ,tea,{DAY},Tea", f"user,sku,date,product_name / ,tea,{DAY},Chai"),
        (f"user,sku,date,price / a,tea,{DAY} 10:00,2", f"user,sku,date,price / a,tea,{DAY} 10:00,3"),
        (
            f"store,user,sku,date,price / n,,tea,{DAY},$1250.50",
            f"Price;Date;SKU;User;Store / 1.250,5;{DAY};tea;;N",
        ),
        (f"user,sku,date / ,tea,{DAY}", f"store,user,sku,date / north,,tea,{DAY}"),
        (f"store,user,sku,date / north,,tea,{DAY}", f"user,sku,date / ,tea,{DAY}"),
        (f"user,sku,date / a,tea,{DAY}", f"order,user,sku,qty,date / 1,a,tea,2,{DAY}"),
        ("order_id,invoice_no,user,sku / 1,,a,tea", "order_id,invoice_no,user,sku / 1,77,a,tea"),
        ("order,user,sku,location / 1,a,tea,", "order,user,sku,location / 1,a,tea,Leeds"),
        ("order,user,sku,qty,amount / 1,,tea,5,10", "order,user,sku,qty,amount / 1,,tea,1,2"),
        ("order,user,sku / 1,a,tea", f"order,user,sku,date / 1,a,tea,{DAY}"),
    ],
)
def test_an_event_counts_once_when_only_its_export_changed(rec, load, monday, tuesday):
    assert load(rec, monday, tuesday, monday).events == 1


def test_a_poorer_export_takes_nothing_away(rec):
    nightly(rec, f"order,user,sku,qty,date / 1,a,tea,2,{DAY}", f"user,sku,date / a,tea,{DAY}")
    assert tuples(rec, "select quantity, basket_id from rec.events") == [(2, "1")]


def test_a_real_log_that_is_split_by_store_loses_no_row(rec):
    lines = pd.read_parquet(real("complete-journey/transactions.parquet"))[:60_000]
    lines = lines.assign(customer=None, date=lines.transaction_timestamp.dt.date)
    tills = [
        part[["store_id", "customer", "product_id", "date"]] for _, part in lines.groupby(lines.store_id % 2)
    ]
    assert [rec.load_events(each)[0].added for each in (*tills, tills[0])] == [*map(len, tills), 0]


ORDER = "order,customer,sku,quantity"


@either_way
@pytest.mark.parametrize(
    ("monday", "tuesday", "quantities", "corrected"),
    [
        ("3,cy,tea,5", "3,cy,tea,1", [1], 1),
        ("3,cy,tea,5", "3,cy,tea,5", [5], 0),
        ("3,cy,tea,5", "3,cy,tea,0", [0], 1),
        ("3,cy,tea,5", "3,cy,tea,-1", [-1, 5], 0),
        ("3,cy,tea,5", "4,cy,tea,1", [1, 5], 0),
        ("3,cy,tea,5", "3,di,tea,1", [5, 1], 0),
        ("3,cy,tea,5", "3,cy,tea,5 / 3,cy,tea,1", [1, 5], 0),
        ("3,cy,tea,5 / 3,cy,tea,2", "3,cy,tea,1 / 3,cy,tea,5", [1, 5], 1),
        ("3,cy,tea,5 / 3,cy,tea,2", "3,cy,tea,5", [2, 5], 0),
        ("3,,tea,5", "3,,tea,1", [1], 1),
    ],
)
def test_an_order_line_that_comes_back_changed_is_corrected(
    rec, capsys, load, monday, tuesday, quantities, corrected
):
    assert load(rec, f"{ORDER} / {monday}", f"{ORDER} / {tuesday}").corrected == corrected
    assert [row[2] for row in tuples(rec, LINES)] == quantities
    assert ("correction" in capsys.readouterr().err) == bool(corrected)


@pytest.mark.parametrize(("time", "quantities"), [("date", [1, 5]), ("updated_at", [1])])
def test_a_number_on_another_day_is_another_order_unless_that_is_the_day_of_an_update(rec, time, quantities):
    nightly(rec, f"{ORDER},{time} / 3,cy,tea,5,{DAY}", f"{ORDER},{time} / 3,cy,tea,1,2025-03-02")
    assert [row[2] for row in tuples(rec, LINES)] == quantities


@either_way
@pytest.mark.parametrize(
    ("tuesday", "quantities"),
    [
        (f"5,{DAY},cancelled", []),
        (f"5,{DAY},wc-refunded", []),
        (f"0,{DAY},VOIDED", []),
        ("5,2025-03-09,Canceled by customer", []),
        (f"5,{DAY},paid / 3,cy,tea,0,{DAY},cancelled", []),
        (f"5,{DAY},paid / 3,cy,tea,5,{DAY},cancelled", []),
        (f"5,{DAY},failed / 3,cy,tea,5,{DAY},paid", [5]),
        (f"5,{DAY},partially_refunded", [5]),
        ("-2,2025-03-09,refunded", [-2, 5]),
    ],
)
def test_a_line_that_was_called_off_is_no_purchase(rec, load, tuesday, quantities):
    header = f"{ORDER},date,status"
    load(rec, f"{header} / 3,cy,tea,5,{DAY},paid / 3,cy,jam,1,{DAY},paid", f"{header} / 3,cy,tea,{tuesday}")
    assert [row[2] for row in tuples(rec, LINES)] == [1, *quantities]


def test_either_of_two_statuses_calls_a_line_off(rec):
    header = f"{ORDER},status,Financial Status"
    said = nightly(
        rec,
        f"{header} / 3,cy,tea,5,open,paid / 4,cy,jam,1,open,paid / 5,cy,ink,1,open,paid",
        f"{header} / 3,cy,tea,5,closed,refunded / 4,cy,jam,1,cancelled,paid",
    )
    assert (said.cancelled, tuples(rec, LINES)) == (2, [("cy", "ink", 1)])


@also_on_spark
def test_every_engine_applies_a_nights_changes(anywhere):
    header = f"{ORDER},date,stage"
    monday = (
        f"{header} / 3,cy,tea,5,{DAY},ok / 3,cy,jam,1,{DAY},ok / 4,,jam,1,{DAY},ok / 5,,mug,1,{DAY},failed"
    )
    tuesday = f"{header} / 3,cy,tea,1,{DAY},ok / 3,cy,jam,1,{DAY},void / 4,,jam,1,{DAY},ok / 6,di,mug,2,,ok"
    said = nightly(anywhere, monday, tuesday, status="stage")
    assert (said.added, said.overlapping, said.corrected, said.cancelled, said.events) == (1, 1, 1, 1, 3)
    assert set(tuples(anywhere, LINES)) == {("cy", "tea", 1), (None, "jam", 1), ("di", "mug", 2)}


@either_way
def test_a_later_row_with_the_same_event_id_replaces_the_stored_one(rec, load):
    header = "line,user,sku,qty,date"
    monday = f"{header} / 1,a,tea,5,{DAY} / 2,a,tea,5,{DAY} / ,b,tea,1,{DAY}"
    tuesday = f"{header} / 1,a,jam,3,2025-03-02 / 1,a,jam,2,2025-03-02 / 3,a,tea,5,{DAY} / ,b,tea,1,{DAY}"
    assert load(rec, monday, tuesday, event_id="line").corrected == 1
    assert tuples(rec, "select event_id, item_id, quantity from rec.events order by 1") == [
        ("1", "jam", 2), ("2", "tea", 5), ("3", "tea", 5), (None, "tea", 1)
    ]  # fmt: skip


def test_rows_that_were_stored_without_an_id_take_theirs(rec):
    nightly(rec, f"user,sku,qty,date / a,tea,5,{DAY}")
    header = "line,user,sku,qty,date"
    nightly(rec, f"{header} / 1,a,tea,5,{DAY}", f"{header} / 1,a,tea,4,{DAY}", event_id="line")
    assert tuples(rec, "select event_id, quantity from rec.events") == [("1", 4)]


def test_an_orders_number_is_refused_as_an_event_id():
    export = saved("order,user,sku / 1,a,tea / 1,a,jam / 2,b,tea / 2,b,mug")
    assert "goes to --basket" in cli("load-events", export, "--event-id", "order", status=1).stderr


def test_an_export_with_no_times_counts_once_when_it_comes_again_or_has_grown(rec):
    lines = orders()[["user", "item"]]
    nights = (lines[:100], lines[:100], lines[:150], lines[150:], lines[150:])
    assert [rec.load_events(each)[0].added for each in nights] == [100, 0, 50, len(lines) - 150, 0]


@pytest.mark.parametrize("seed", range(3))
def test_any_run_of_overlapping_and_corrected_exports_ends_as_the_last_whole_one(rec, seed):
    draw = np.random.default_rng(seed)
    shop = orders(seed).sort_values("time").assign(quantity=1, status="paid")
    shop["basket"] = shop.groupby("user").time.rank(method="dense").astype(int)
    for last in range(100, len(shop) + 100, 100):
        export = shop[:last][lambda lines: lines.time >= shop.time.iloc[max(last - 160, 0)]]  # noqa: B023
        changed, cancelled = draw.choice(export.index, (2, 8), replace=False)
        shop.loc[changed, "quantity"] += 1
        shop.loc[cancelled, "status"] = "cancelled"
        rec.load_events(shop.loc[export.index].sort_values("status"))
    standing = shop[shop.status == "paid"][["user", "item", "quantity"]]
    assert tuples(rec, LINES) == sorted(standing.itertuples(index=False, name=None))


@pytest.mark.parametrize("snapshot", [False, True])
def test_a_linked_table_gives_each_lines_latest_version_unless_it_was_called_off(anywhere, schema, snapshot):
    lines = "(1, 'a', 'tea', 5, 20250301, 'paid'), (1, 'a', 'tea', 1, 20250302, 'paid')"
    lines += ", (2, 'a', 'jam', 1, 20250301, 'paid'), (2, 'a', 'jam', 1, 20250301, 'Cancelled')"
    anywhere.sql(f"create schema {schema}_shop")
    anywhere.sql(
        f"create view {schema}_shop.lines as "
        f"select * from (values {lines}) as t (line, customer, sku, qty, ts, status)"
    )
    anywhere.link_events(f"{schema}_shop.lines", event_id="line", snapshot=snapshot)
    assert tuples(anywhere, LINES) == [("a", "tea", 1)]


def test_guests_who_come_after_the_link_are_not_one_user(rec):
    rec.sql("create table lines as select 'ann' as customer, 'tea' as sku")
    rec.link_events("lines")
    rec.sql("insert into lines values ('', 'jam'), ('', 'mug')")
    assert rec.fit("popular")[0].users == 1


def test_a_result_is_never_written_over_a_sqlite_file(rec):
    sqlite3.connect("shop.db").execute("create table orders (n)").connection.close()
    nightly(rec, "user,sku / a,tea")
    rec.fit("popular")
    with pytest.raises(sqlrec.InputError, match="SQLite database"):
        rec.export("shop.db")

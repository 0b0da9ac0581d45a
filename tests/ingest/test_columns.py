"""Which column is which: by the words of its name, checked against its values."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

import sqlrec
from tests.helpers import cli, real, saved, tuples

DAY, NOON, LATER = "2025-03-01", "2025-03-01 12:00:00", "2025-03-09 08:30:00"


def chosen(capsys):
    """What the load said that it read, by role."""
    line = next(line for line in capsys.readouterr().err.splitlines() if " = " in line)
    return dict(re.findall(r"(\w[\w ]*) = (.+?)(?:, (?=[\w ]+ = )|$)", line.partition(": ")[2]))


def roles(text):
    return dict(each.split("=") for each in text.split(","))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            f"t_dat,customer_id,article_id,price,sales_channel_id / {DAY},c1,0663,0.05,2",
            "user=customer_id,item=article_id,time=t_dat,price=price",
        ),
        (
            "order_id,order_item_id,product_id,seller_id,shipping_limit_date,price,freight_value,customer_id,"
            "customer_unique_id,order_status,order_approved_at,order_purchase_timestamp,"
            f"order_estimated_delivery_date"
            f" / o1,1,p1,s1,{LATER},58.9,13.29,c1,u1,delivered,{LATER},{NOON},{LATER}",
            "user=customer_unique_id,item=product_id,time=order_purchase_timestamp,basket=order_id,price=price,"
            "status=order_status",
        ),
        (
            f"feedback_type,user_id,item_id,time_stamp,comment / star,u1,i1,{NOON},nice",
            "user=user_id,item=item_id,time=time_stamp,kind=feedback_type",
        ),
        (
            "increment_id,customer_email,sku,quantity_refunded,quantity_ordered,row_total,tax_amount,product_type"
            " / 1,a@example.com,s1,0,2,9.5,1.5,simple",
            "user=customer_email,item=sku,quantity=quantity_ordered,amount=row_total",
        ),
        (
            "timestamp,visitorid,event,itemid,transactionid / 1433221332117,257,view,355, "
            "/ 1433221332118,257,transaction,355,4",
            "user=visitorid,item=itemid,time=timestamp,kind=event,basket=transactionid",
        ),
        (
            "event_time,event_type,product_id,category_id,brand,price,user_id,user_session"
            f" / {NOON} UTC,view,44,21,acme,35.79,54,72d7",
            "user=user_id,item=product_id,time=event_time,kind=event_type,price=price",
        ),
        (
            "Order Number,Order Status,Order Date,Email (Billing),Order Total Amount,SKU,Item #,Item Name,"
            f"Quantity (- Refund),Item Cost / 7,Completed,{NOON},a@example.com,9,POT,1,Pot,1,4"
            f" / 7,Completed,{NOON},a@example.com,9,MUG,2,Mug,1,5",
            "user=Email (Billing),item=SKU,time=Order Date,quantity=Quantity (- Refund),basket=Order Number,"
            "price=Item Cost,status=Order Status",
        ),
        (
            "Kundennummer;Artikelnummer;Bestelldatum;Bestellnummer;Menge;Einzelpreis"
            " / 4;7;01.03.2025;9;2;1,5",
            "user=Kundennummer,item=Artikelnummer,time=Bestelldatum,quantity=Menge,basket=Bestellnummer,"
            "price=Einzelpreis",
        ),
        (
            f"ShopperKey,ProductSKU,VisitDT,customer_order_id,UNITS_SOLD,NetSales / 4,x7,{NOON},9,2,3.5",
            "user=ShopperKey,item=ProductSKU,time=VisitDT,quantity=UNITS_SOLD,basket=customer_order_id,"
            "amount=NetSales",
        ),
        (
            f"seller_user_id,loyalty_member_no,parent_product_id,sku,zaman,what / 1,2,3,4,{NOON},add_to_cart",
            "user=loyalty_member_no,item=sku,time=zaman,kind=what",
        ),
        # What the values decide.
        (
            f"user_id,session_id,item_id,timestamp,date / ,s1,a,,{DAY}",
            "user=session_id,item=item_id,time=date",
        ),
        ("user_id,anonymous_id,sku / ,a1,x / NULL,a2,x / 7,a3,x", "user=anonymous_id,item=sku"),
        ("user_id,anonymous_id,sku / 6,a1,x / ,a2,x / 7,a3,x", "user=user_id,item=sku"),
        (
            "customer_id,email,sku / 0,a@example.com,x / 0,b@example.com,x / 7,c@example.com,x",
            "user=email,item=sku",
        ),
        ("member,shopper_id,sku / true,s1,x / false,s2,x", "user=shopper_id,item=sku"),
        (f"user,item,date,created_at / a,x,{DAY},{NOON}", "user=user,item=item,time=created_at"),
        (f"user,item,order_date,created_at / a,x,{DAY},{LATER}", "user=user,item=item,time=order_date"),
        ("user,item,event_date,event_ts / a,x,20250301,1740830400000", "user=user,item=item,time=event_ts"),
        (f"user,item,updated_at,order_date / a,x,{NOON},{DAY}", "user=user,item=item,time=order_date"),
        (f"user,item,updated_at,paid_at / a,x,{LATER},{NOON}", "user=user,item=item,time=paid_at"),
        (f"user,item,watch_time,signup_date,date_of_birth / a,x,35,{DAY},{DAY}", "user=user,item=item"),
        (
            f"user,item,date,watch_time,start_date / a,y,{DAY},01:35:00,{LATER[:10]}",
            "user=user,item=item,time=date",
        ),
        ("user,item,feedback,quantity,units / a,x,Too small,2,kg", "user=user,item=item,quantity=quantity"),
        ("order_id,sku,payment / 1,x,cash / 2,x,card", "item=sku,basket=order_id"),
        (
            "account_id,user_id,sku / 1,,x / 1,,x / 1,,x / 1,,x / 1,a,x / 1,b,x / 1,,y",
            "user=user_id,item=sku",
        ),
        ("item_id,user,sku / 11,a,MUG / 12,a,POT / 17,b,MUG", "user=user,item=sku"),
        ("item_id,user,artist_id / 1,a,7 / 2,a,7 / 3,b,7", "user=user,item=item_id"),
        ("user,item,price,handling_amount,rebate_amount / a,x,50,5,2", "user=user,item=item,price=price"),
        (
            "order,user,item,price,revenue / 1,a,x,5,15 / 1,a,y,10,15",
            "user=user,item=item,basket=order,price=price",
        ),
        ("user,item,type,event / a,x,track,Product Viewed", "user=user,item=item,kind=event"),
        ("user,item,state,value / a,x,Ohio,4", "user=user,item=item"),
        ("order,user,item,total / 1,a,x,9 / 1,a,y,9 / 2,b,x,4", "user=user,item=item,basket=order"),
        ("order,user,item,total / 1,a,x,4 / 1,a,y,5", "user=user,item=item,basket=order,amount=total"),
        ("7,8,pv,1511544070 / 7,6,buy,1511544071", "user=column 1,item=column 2,time=column 4,kind=column 3"),
    ],
)
def test_columns_are_found_with_no_options(rec, capsys, text, expected):
    rec.load_events(saved(text))
    assert chosen(capsys) == roles(expected)


@pytest.mark.parametrize("seed", range(3))
def test_neither_the_order_of_the_columns_nor_their_spelling_matters(rec, capsys, seed):
    draw = np.random.default_rng(seed)
    row = {"household id": "7", "product code": "p1", "purchase timestamp": NOON, "quantity ordered": "2"}
    row |= {"receipt number": "9", "sales value": "3.5", "store id": "4", "updated at": LATER}
    for spell in (
        str.upper,
        str.title,
        lambda name: name.replace(" ", "_"),
        lambda name: name.title().replace(" ", ""),
    ):
        names = list(draw.permutation(list(row)))
        rec.load_events(pd.DataFrame({spell(name): [row[name]] for name in names}), replace=True)
        found = chosen(capsys)
        assert [found[role] for role in ("user", "item", "time", "quantity", "basket", "amount")] == [
            *map(spell, list(row)[:6])
        ]


def test_a_fuller_id_is_preferred_however_the_file_is_sorted(rec, capsys):
    rec.load_events(pd.DataFrame({"user_id": ["7"] * 1100 + [None] * 2000, "visitor_id": "v", "sku": "x"}))
    assert chosen(capsys)["user"] == "visitor_id"


def test_a_later_night_is_read_as_the_first_was(rec):
    header = "user_id,anonymous_id,sku,time"
    monday = f"{header} / ,a1,x,{NOON} / ,a2,x,{NOON} / 7,a3,x,{NOON}"
    rec.load_events(saved(monday))
    said = rec.load_events(saved(f"{header} / 7,a3,x,{NOON} / 7,a3,y,{LATER}"))[0]
    assert (said.added, said.overlapping, said.users) == (1, 1, 3)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (f"order_id,sku,card,date / 1,x,k7,{DAY} / 1,y,k7,{DAY} / 2,x,k8,{DAY}", "--user card"),
        (f"order_id,sku,Customer Name,date / 1,x,Di,{DAY}", "--user 'Customer Name'"),
        (f"user,item,shipped_at / a,x,{NOON}", "--time shipped_at"),
        (f"user,item,click_time,view_time / a,x,{NOON},{LATER}", "--time click_time"),
        ("basket_id,sku,hh,day / 1,x,h7,3", "--user hh --time day"),
        ("user,item,count / a,x,3", "--quantity count"),
        ("user,item,amount,price / a,x,3,1.5", "--quantity amount"),
        ("user,item,outcome / a,x,ok / a,y,cancelled", "--status outcome"),
        ("Name,Email,Lineitem name,Lineitem sku / #1,di@example.com,Pot,", "--item 'Lineitem name'"),
        ('user,items / a,"x, y"', "--item items"),
        (f"user_id,hh_key,sku,date / ,h7,x,{DAY}", "--user hh_key"),
        ("user,user,item / a,b,x", "--user 1"),
        (
            f"user,item,date,trip / a,x,{DAY},v1 / a,y,{DAY},v1 / a,x,{DAY},v2 / a,z,{DAY},v2",
            "--basket trip",
        ),
    ],
)
def test_a_doubt_is_refused_with_a_command_that_works(text, options):
    said = cli("load-events", saved(text, "my orders.csv"), "--db", "shop.duckdb", status=1).stderr
    assert "Nothing was loaded" in said
    command = said.splitlines()[-1].strip()
    assert command.endswith(f"'my orders.csv' --db shop.duckdb {options}")
    cli(*shlex.split(command)[1:])


def test_a_log_that_the_release_stored_keeps_its_users(rec):
    rec.migrate()
    rec.sql(f"insert into rec.events (user_id, item_id, occurred_at) values ('7', 'x', '{NOON}')")
    lines = f"7,c@example.com,x,{NOON} / ,a@example.com,y,{NOON} / ,b@example.com,z,{NOON}"
    assert rec.load_events(saved(f"customer_id,email,sku,time / {lines}"))[0][:2] == (2, 1)


def test_a_catalogue_keeps_its_id_column_from_night_to_night(rec):
    rec.load_events(saved("user,item / a,1"))
    for rows in ("1,Mug,M,400 / 2,Pot,P,401", "3,New,N,402"):
        rec.load_items(saved(f"id,name,sku,barcode / {rows}"))
    assert tuples(rec, "select item_id from rec.items order by 1") == [("1",), ("2",), ("3",)]


def test_a_night_of_guests_is_not_told_to_replace_the_log_and_a_customer_0_is_noted():
    assert "--replace" not in cli("load-events", saved(f"order_id,customer_id,sku,date / 2,,x,{DAY}")).stderr
    assert (
        "If 0 means a guest" in cli("load-events", saved("order_id,customer_id,sku / 3,0,x / 4,0,y")).stderr
    )


def test_a_night_of_guests_raises_no_doubt_once_the_users_are_known(rec):
    rec.load_events(saved(f"customer,voucher_no,sku,date / a,,x,{DAY}"))
    assert rec.load_events(saved(f"customer,voucher_no,sku,date / ,v1,y,{DAY}"))[0].anonymous_events == 1


def test_none_says_that_no_column_plays_a_role(rec):
    export = saved(f"order_id,sku,card,shipped_at,price / 1,x,k7,{NOON},2")
    rec.load_events(export, user="none", time="none", amount="none")
    assert tuples(rec, "select user_id, occurred_at, amount from rec.events") == [(None, None, None)]


def test_the_columns_that_were_not_read_are_named():
    said = cli("load-events", saved(f"user,item,date,store,quantity / a,x,{DAY},n,")).stderr
    assert "not read: store, quantity" in said
    assert "not read: review" in cli("load", saved("user,item,rating,review / a,x,4,Good")).stderr


def test_an_export_that_was_read_without_its_users_is_not_stored_twice(rec):
    export = saved("basket_id,sku,card / 1,x,k7 / 1,y,k7 / 2,x,k8")
    rec.load_events(export, user="none")
    with pytest.raises(sqlrec.InputError, match=r"3 events .* without their users.*\n.*--replace"):
        rec.load_events(export, user="card")
    assert (
        rec.load_events(saved("basket_id,sku,card / 3,x,k7 / 4,y,k7", "next.csv"), user="card")[0].events == 5
    )


def test_a_linked_table_is_judged_as_a_file_is(anywhere, schema, capsys):
    anywhere.sql(f"create schema {schema}_shop")
    anywhere.sql(
        f"create view {schema}_shop.lines as select cast(null as int) as user_id, 7 as household_id, "
        f"8 as sku, cast('{NOON}' as timestamp) as updated_at, cast('{DAY}' as date) as t_dat, "
        "2 as quantity_ordered"
    )
    anywhere.link_events(f"{schema}_shop.lines")
    assert chosen(capsys) == roles("user=household_id,item=sku,time=t_dat,quantity=quantity_ordered")
    anywhere.sql(f"create view {schema}_shop.tills as select 1 as receipt, 8 as sku, 'k7' as card")
    with pytest.raises(sqlrec.InputError, match="user could be 'card'"):
        anywhere.link_events(f"{schema}_shop.tills")


def test_the_command_that_is_suggested_shows_no_password(postgres_url, schema):
    with sqlrec.connect(postgres_url, schema) as rec:
        rec.sql(f"create table {schema} as select 1 as receipt, 8 as sku, 'k7' as card")
    said = cli("link-events", schema, f"--db={postgres_url}", "--schema", schema, status=1).stderr
    assert said.endswith(f"sqlrec link-events {schema} --db=URL --schema {schema} --user card\n")


def test_complete_journey_loads_with_no_options(rec):
    folder = real("complete-journey")
    rec.load_events(folder / "transactions.parquet")
    assert rec.load_items(folder / "products.parquet")[0].items == 92_331
    assert rec.load_users(folder / "households.csv")[0].users == 801
    lines = pd.read_parquet(folder / "transactions.parquet")
    counts = "count(*), count(distinct user_id), count(distinct basket_id), max(occurred_at), sum(amount)"
    assert tuples(rec, f"select {counts} from rec.events") == [
        (
            *(len(lines), lines.household_id.nunique(), lines.basket_id.nunique()),
            *(lines.transaction_timestamp.max(), pytest.approx(lines.sales_value.sum())),
        )
    ]
    assert tuples(
        rec, "select count(*) from rec.users where user_id in (select user_id from rec.events)"
    ) == [(801,)]

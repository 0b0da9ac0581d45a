"""The forms in which shops, trackers and data lakes write their exports."""

import json
from datetime import datetime
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import sqlrec
from tests.helpers import cli, saved, tuples

DI, AT = "di@example.com", datetime(2025, 3, 1, 15, 15)
WRITTEN = "2025-03-01 10:15:00 -0500"


def events(rec, columns="user_id, item_id, occurred_at, basket_id"):
    return tuples(rec, f"select {columns} from rec.events order by all")


@pytest.mark.parametrize(
    "lines",
    [
        f"#1,{DI},{WRITTEN},1,POT / #1,,,1,MUG",
        f"#1,,,1,MUG / #1,{DI},{WRITTEN},1,POT",
        f"#1,{DI},{WRITTEN},1,POT / #1,,{WRITTEN},1,MUG",
        f"#1,{DI},{WRITTEN},1,POT / ,,,1,MUG",
    ],
    ids=["Shopify", "sorted by item", "with each line's time", "merged cells"],
)
def test_an_orders_first_line_speaks_for_the_rest(rec, lines):
    guest = f"#2,,{WRITTEN},1,TEA / #2,,,2,JAM"
    export = saved(f"Name,Email,Created at,Lineitem quantity,Lineitem sku / {lines} / {guest}")
    rec.load_events(export)
    assert events(rec) == [
        (DI, "MUG", AT, "#1"),
        (DI, "POT", AT, "#1"),
        (None, "JAM", AT, "#2"),
        (None, "TEA", AT, "#2"),
    ]
    assert rec.load_events(export)[0].added == 0


def test_an_order_is_called_off_whole_and_its_total_is_no_lines_amount(rec):
    header = (
        "Name,Email,Financial Status,Paid at,Total,Created at,Lineitem quantity,Lineitem name,Lineitem price,"
    )
    header += "Lineitem compare at price,Lineitem sku,Lineitem fulfillment status,Cancelled at,Id"

    def order(name, status, cancelled=""):
        first = f"{name},{DI},{status},{WRITTEN},13,{WRITTEN},1,Pot,5,9,POT,pending,{cancelled},4{name[-1]}"
        return f"{first} / {name},{DI},,,,{WRITTEN},2,Mug,4,,MUG,pending,,"

    rec.load_events(
        saved(f"{header} / {order('EN1', 'paid')} / {order('EN2', 'paid')} / {order('EN3', 'paid')}")
    )
    later = f"{header} / {order('EN2', 'refunded')} / {order('EN3', 'paid', WRITTEN)}"
    assert rec.load_events(saved(later))[0].cancelled == 4
    assert events(rec, "basket_id, item_id, amount") == [("EN1", "MUG", 8), ("EN1", "POT", 5)]


@pytest.mark.parametrize(
    "lines",
    [
        "1,di,2025-03-01,paid,A / ,,,,B / 2,al,2025-03-02,cancelled,C",
        "1,di,2025-03-01,paid,A / 1,di,2025-03-01,,B / 2,al,2025-03-02,cancelled,C / 2,al,2025-03-02,,D",
    ],
    ids=["merged cells", "the status alone"],
)
def test_other_exports_name_an_order_once(rec, lines):
    rec.load_events(saved(f"Order No,Customer,Date,Status,SKU / {lines}"))
    assert events(rec) == [("di", item, datetime(2025, 3, 1), "1") for item in "AB"]


def test_other_blanks_stay_blank(rec):
    lines = "1,cy,tea,2025-03-01,cancelled / 1,cy,jam,2025-03-01, / 1,,ink,2025-03-01, / 1,bo,mug,,"
    rec.load_events(saved(f"receipt,customer,sku,date,status / {lines}"))
    day = datetime(2025, 3, 1)
    assert events(rec) == [("bo", "mug", None, "1"), ("cy", "jam", day, "1"), (None, "ink", day, "1")]


def test_a_link_refuses_orders_whose_fields_stand_once(rec):
    rec.sql(f"create table lines as from '{saved('order_id,email,ts,sku / 1,di,20250301,a / 1,,,b')}'")
    with pytest.raises(sqlrec.InputError, match="one of its lines only"):
        rec.link_events("lines")


def written(records, form):
    Path("events.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    Path("events.json").write_text(json.dumps(records, indent=1))
    if form == "parquet":
        duckdb.sql("copy (from read_json('events.jsonl')) to 'events.parquet'")
    elif form == "csv":  # As a warehouse writes a nested column.
        flat = [
            {key: json.dumps(each) if isinstance(each, list | dict) else each for key, each in r.items()}
            for r in records
        ]
        pd.DataFrame(flat).to_csv("events.csv", index=False)
    return f"events.{form}"


every_form = pytest.mark.parametrize("form", ["jsonl", "json", "parquet", "csv"])


@every_form
@pytest.mark.parametrize("options", [{}, {"item": "items.item_id"}], ids=["found", "named"])
def test_each_element_of_ga4s_items_is_an_event(rec, form, options):
    def record(name, items, order="(not set)"):
        times = {"event_date": "20250501", "event_timestamp": "1746090060000000"}
        ecommerce = {"transaction_id": order, "total_item_quantity": 3, "purchase_revenue": 99}
        users = {"user_id": None, "user_pseudo_id": "1.1", "user_first_touch_timestamp": "1700000000000000"}
        params = [{"key": "page", "value": {"string_value": "/"}}]
        return {
            "event_name": name,
            **times,
            **users,
            "event_params": params,
            "ecommerce": ecommerce,
            "items": items,
        }

    bought = [{"item_id": "A", "quantity": 2, "price": 1.1}, {"item_id": "B", "quantity": 1, "price": 4.0}]
    export = written(
        [record("page_view", []), record("purchase", bought, "T1"), record("view_item", [{"item_id": "C"}])],
        form,
    )
    assert rec.load_events(export, **options)[0][:3] == (3, 0, 1)
    at = datetime(2025, 5, 1, 9, 1)
    assert events(rec, "user_id, item_id, occurred_at, kind, quantity, basket_id, amount") == [
        ("1.1", "A", at, "purchase", 2, "T1", 2.2),
        ("1.1", "B", at, "purchase", 1, "T1", 4),
        ("1.1", "C", at, "view_item", None, None, None),
    ]
    assert rec.load_events(export, **options)[0].added == 0


@every_form
def test_segment_names_one_product_or_a_list_of_them(rec, form):
    shared = {"type": "track", "userId": "u1", "anonymousId": "a1", "timestamp": "2025-03-01T15:15:00Z"}
    products = [
        {"product_id": "007", "sku": "s7", "price": 2, "quantity": 3},
        {"product_id": "8", "price": 1},
    ]
    records = [
        shared
        | {"messageId": "m1", "event": "Product Viewed", "properties": {"product_id": "9", "price": 5}},
        shared | {"messageId": "m2", "type": "page", "properties": {"path": "/"}},
        shared
        | {
            "messageId": "m3",
            "event": "Order Completed",
            "properties": {"order_id": "o1", "total": 7, "products": products},
        },
    ]
    for _ in range(2):
        rec.load_events(written(records, form), event_id="messageId")
        assert events(rec, "user_id, item_id, kind, basket_id, amount") == [
            ("u1", "007", "Order Completed", "o1", 6),
            ("u1", "8", "Order Completed", "o1", 1),
            ("u1", "9", "Product Viewed", None, 5),
        ]


@pytest.mark.parametrize(
    ("record", "items"),
    [
        ({"session": "a", "events": [{"aid": "x", "ts": 1659304800025, "type": "clicks"}]}, ["x"]),
        ({"user": "a", "product_ids": ["x", "y"]}, ["x", "y"]),
        ({"user": "a", "item_id": "x", "related_items": ["y", "z"]}, ["x"]),
        ({"user": {"id": "a"}, "item": {"id": "x"}, "ID": 1, "id": 2, "": 3}, ["x"]),
        (
            {
                "orders": [
                    {"id": 5, "email": "a", "line_items": [{"id": 6, "sku": "x"}, {"id": 7, "sku": "y"}]}
                ]
            },
            ["x", "y"],
        ),
    ],
)
def test_other_nested_records(rec, record, items):
    rec.load_events(written([record], "jsonl"))
    assert events(rec, "user_id, item_id") == [("a", item) for item in items]


@pytest.mark.parametrize("options", [{}, {"item": "properties.products.product_id"}], ids=["found", "named"])
def test_a_night_with_no_lists_costs_the_next_one_nothing(rec, options):
    view = {"userId": "u", "timestamp": "2025-03-01", "properties": {"productId": "A", "sku": "a"}}
    order = view | {"timestamp": "2025-03-02", "properties": {"products": [{"product_id": "B"}]}}
    rec.load_events(written([view], "jsonl"), **options)
    rec.load_events(written([view, order], "jsonl"), **options)
    assert events(rec, "item_id") == [("A",), ("B",)]


@pytest.mark.parametrize("options", [{}, {"item": "items.item_id"}], ids=["found", "named"])
def test_a_day_on_which_every_list_is_empty_has_no_events(rec, options):
    record = {"user_pseudo_id": "1.1", "stream_id": "9", "event_timestamp": "1746090060000000", "items": []}
    Path("days").mkdir()
    Path(written([record], "jsonl")).rename("days/1.jsonl")
    Path(written([record | {"items": [{"item_id": "A"}]}], "jsonl")).rename("days/2.jsonl")
    assert rec.load_events("days", **options)[0][:3] == (1, 0, 1)


def test_records_that_have_only_another_kind_of_id_are_named(rec, capsys):
    properties = ({"sku": "a"}, {"products": [{"product_id": "B"}]})
    rec.load_events(written([{"userId": "u", "properties": each} for each in properties], "jsonl"))
    assert "1 record had properties.sku and no properties.products.product_id" in capsys.readouterr().err


def test_shopifys_api(rec):
    lines = [{"id": 6, "sku": "MUG-S"}]
    rec.load_events(written([{"id": 5, "user_id": 2, "customer": {"id": 78}, "line_items": lines}], "jsonl"))
    products = written([{"id": 1, "title": "Mug", "variants": lines}], "jsonl")
    for options in ({}, {"item": "variants.sku"}):
        rec.load_items(products, **options)
    assert events(rec, "user_id, item_id, basket_id") == [("78", "MUG-S", "5")]
    assert tuples(rec, "select item_id, title from rec.items order by 1") == [("1", "Mug"), ("MUG-S", "Mug")]


def test_a_list_never_becomes_an_id_and_a_bad_element_names_its_line(rec):
    with pytest.raises(sqlrec.InputError, match="holds lists"):
        rec.load_events(saved("user,items / a,\"['x', 'y']\""))
    with pytest.raises(sqlrec.InputError, match="holds lists"):
        rec.load_events(written([{"user": "a", "items": each} for each in (["x", "y"], "z")], "jsonl"))
    records = [
        {"user": "a", "items": [{"sku": "x", "qty": n} for n in (1, quantity)]} for quantity in (2, "two")
    ]
    with pytest.raises(sqlrec.InputError, match='line 2: the quantity "two"'):
        rec.load_events(written(records, "jsonl"))


def partitioned(form, folders, rows=({"user": "a", "item": "x"},)):
    for folder in folders:
        Path("events", folder).mkdir(parents=True, exist_ok=True)
        Path("events", folder, "_SUCCESS").write_text("done")
        path, frame = Path("events", folder, f"part-0.{form}"), pd.DataFrame(list(rows))
        if form == "jsonl":
            frame.to_json(path, orient="records", lines=True)
        else:
            getattr(frame, "to_parquet" if form == "parquet" else "to_csv")(path, index=False)


@pytest.mark.parametrize("form", ["parquet", "csv.gz", "jsonl"])
@pytest.mark.parametrize("path", ["date=2025-07-0{}", "year=2025/month=7/day={}", "shop=1/dt=2025070{}"])
def test_a_partitioned_folder_gives_its_dates(rec, form, path):
    partitioned(form, [path.format(1), path.format(2)])
    rec.load_events("events")
    assert events(rec, "occurred_at") == [(datetime(2025, 7, 1),), (datetime(2025, 7, 2),)]
    partitioned(form, [path.format(3)])
    assert rec.load_events(f"events/{path.format(3)}/part-0.{form}")[0].added == 1
    assert rec.load_events("events")[0][:2] == (0, 3)


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_parts_may_differ_in_columns_and_a_fault_names_its_file(rec, form):
    partitioned(form, ["date=2025-07-01"], [{"user": "a", "item": "x", "created_at": "2025-06-30 23:00"}])
    partitioned(
        form, ["date=2025-07-02"], [{"qty": "2", "item": "y", "user": "b", "created_at": "2025-07-01 22:00"}]
    )
    rec.load_events("events")
    assert events(rec, "user_id, hour(occurred_at), quantity") == [("a", 23, None), ("b", 22, 2)]
    partitioned(form, ["date=2025-07-03"], [{"user": "a", "item": "x", "qty": "two"}])
    with pytest.raises(
        sqlrec.InputError, match=rf"date=2025-07-03/part-0.{form}, (row 1|line 2): the quantity"
    ):
        rec.load_events("events")


@pytest.mark.parametrize(("names", "stored"), [(["part-0", "part-1"], 2), (["monday", "tuesday"], 1)])
def test_the_parts_of_one_table_add_up_and_separate_exports_overlap(rec, names, stored):
    Path("exports").mkdir()
    Path("exports/README.txt").write_text("Our orders.")
    for name in names:
        saved("user,item,date / a,x,2025-07-01", f"exports/{name}.csv")
    assert rec.load_events("exports")[0].events == stored


@pytest.mark.parametrize("form", ["parquet", "csv"])
@pytest.mark.parametrize("path", ["export_date=2025-07-0{}", "dt=2025-07-0{}", "2025-07-0{}"])
def test_partitions_that_are_nightly_copies_count_once(rec, form, path):
    line = {"order_id": 1, "user": "a", "item": "x", "time": "2025-06-30 10:00"}
    partitioned(form, [path.format(1)], [line | {"qty": 5}, line | {"item": "y", "qty": 1}])
    partitioned(form, [path.format(2)], [line | {"qty": 2}, line | {"item": "y", "qty": 1}])
    rec.load_events("events")
    assert events(rec, "item_id, quantity") == [("x", 2), ("y", 1)]


@pytest.mark.parametrize("name", ["customer_id", "User_ID"])
def test_a_column_that_was_renamed_between_partitions(rec, name):
    partitioned("csv", ["date=2025-07-01"], [{"user_id": "a", "item": "x"}])
    partitioned("csv", ["date=2025-07-02"], [{name: "b", "item": "x"}])
    rec.load_events("events")
    assert events(rec, "user_id") == [("a",), ("b",)]


def test_a_folder_with_no_data_or_with_deleted_rows_is_refused(rec):
    Path("events").mkdir()
    with pytest.raises(sqlrec.InputError, match="holds no CSV"):
        rec.load_events("events")
    partitioned("parquet", ["date=2025-07-01", "_delta_log"])
    with pytest.raises(sqlrec.InputError, match="Delta Lake"):
        rec.load_events("events")


def baskets(rec):
    return sorted(
        items
        for (items,) in tuples(
            rec, "select list(item_id order by item_id) from rec.events group by basket_id"
        )
    )


@pytest.mark.parametrize(
    "text",
    [
        "bread,butter / whole milk / whole milk",
        "bread; butter; / whole milk;; /  / whole milk",
        "Item 1,Item 2 / bread,butter / whole milk, / whole milk,",
        "Item(s),Item 1,Item 2 / 2,bread,butter / 1,whole milk, / 1,whole milk,",
        '"bread,butter" / "whole milk," / "whole milk"',
        "TID,Item1,Item2 / 1,bread,butter / 2,whole milk,NaN / 3,whole milk,NaN",
        ",0,1 / 0,bread,butter / 1,whole milk, / 2,whole milk,",
    ],
)
def test_one_basket_on_each_line(rec, text):
    for _ in range(2):
        rec.load_events(saved(text), basket_per_line=True)
        assert baskets(rec) == [["bread", "butter"], ["whole milk"], ["whole milk"]]
    rec.load_events(saved("bread,butter / tea"), basket_per_line=True)
    rec.fit("popular")
    assert [(row.other_id, row.baskets) for row in rec.together("bread")] == [("butter", 2)]


def test_a_file_of_baskets_may_grow_and_is_told_from_a_table(rec):
    lines = [f"{n} {n + 1}" for n in range(30)]
    assert [
        rec.load_events(saved(" / ".join(lines[:n])), basket_per_line=True)[0].added for n in (25, 30)
    ] == [50, 10]
    with pytest.raises(sqlrec.InputError, match="without --basket-per-line"):
        rec.load_events(saved("user,item / a,x"), basket_per_line=True)
    with pytest.raises(sqlrec.InputError, match="--wide --implicit --user 0"):
        rec.load_events(flags := saved("bread,milk / True,False / True,True"), basket_per_line=True)
    assert rec.load(flags, wide=True, implicit=True, user=0)[0].added == 3
    assert "--basket-per-line" in cli("load-events", saved("bread,butter / milk"), status=1).stderr


VARIANTS = (
    "Handle,Title,Variant SKU,Status,Variant Price / mug,Fern Mug,MUG-S,active,5 / mug,,MUG-L,, / mug,,,,"
)


def test_variants_take_their_products_fields(rec):
    rec.load_items(saved(f"{VARIANTS} / mug,,,, / mug,,,, / pot,Pot,POT,draft,9"))
    assert tuples(rec, 'select item_id, title, status, "Variant Price" from rec.items order by 1') == [
        ("MUG-L", "Fern Mug", "active", None),
        ("MUG-S", "Fern Mug", "active", 5),
        ("POT", "Pot", "draft", 9),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Title,URL handle,Status,SKU / Mug,mug,active,S / ,mug,,L / ,mug,,",
        "Handle,Title,Variant SKU,Status / mug,Mug,S,active / mug,,L, / pot,Pot,x1,active / pot,,x2,draft",
        "Handle,Title,Variant SKU,Status / Mug.,Mug,S,active / mug,,L,",
        "Product ID [Non Editable],Title,SKU,Status / 5f1,Mug,S,active / ,,L, / ,,x1,",
        "Handle,Title,Variant SKU,Variant Barcode,Status / mug,Mug,S,1,active / mug,,L,2,"
        " / mug,,,3, / mug,,,4, / mug,,,5,",
    ],
)
def test_other_catalogues_with_variants(rec, text):
    rec.load_items(saved(text))
    found = "select item_id, title, status from rec.items where item_id < 'x' order by 1"
    assert tuples(rec, found) == [("L", "Mug", "active"), ("S", "Mug", "active")]


def test_a_variant_whose_product_is_missing_is_noted(rec, capsys):
    rec.load_items(saved(f"{VARIANTS} / pot,,POT-L,,"))
    assert "1 variant had no titled row to go with, as under 'pot'" in capsys.readouterr().err


def test_items_of_one_style_are_no_variants(rec):
    rec.load_items(saved("item_id,name,style,discontinued / 1,Mug,casual,yes / 2,,casual,"))
    assert tuples(rec, "select title, discontinued from rec.items where item_id = '2'") == [(None, None)]


def test_a_catalogues_id_is_the_one_that_the_events_use(rec):
    rec.load_events(saved("user,item / a,mug"))
    rec.load_items(saved(VARIANTS))
    assert tuples(rec, 'select item_id, title, "Variant Price" from rec.items') == [("mug", "Fern Mug", 5)]


def test_a_product_keeps_its_title_though_its_later_variants_have_none(rec):
    rec.load_items(saved("Product ID,Product Name,SKU,Price / 1,Mug,M-S,5 / 1,,M-L,6"))
    assert tuples(rec, "select item_id, title, price from rec.items") == [("1", "Mug", 5)]


def test_a_product_with_no_id_is_refused_or_counted(rec):
    export = saved(f"{VARIANTS} / card,Gift Card,,active,20")
    with pytest.raises(sqlrec.InputError, match=r"line 5: the item is empty.*\n.*--skip-incomplete"):
        rec.load_items(export)
    assert rec.load_items(export, skip_incomplete=True)[0][:3] == (2, 2, 1)


def test_a_product_that_left_the_export_leaves_the_lists(anywhere):
    anywhere.load_events(saved("user,item / a,tea / b,jam / b,mug"))
    anywhere.load_items(saved("sku,title,in_stock / tea,Tea,true / jam,Jam,true / mug,Mug,true"))
    anywhere.fit("popular", where="in_stock")
    assert anywhere.load_items(saved("sku,in_stock / tea,true / jam,true"), replace=True)[0].removed == 1
    anywhere.refresh()
    assert tuples(anywhere, "select title from rec.top_recommendations where user_id = 'a'") == [("Jam",)]
    with pytest.raises(sqlrec.InputError, match="no items"):
        anywhere.load_items(saved("sku,in_stock"), replace=True)
    assert anywhere.info()[0].item_rows == 2

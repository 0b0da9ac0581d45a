"""Files that were misread, or changed on their way in."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import sqlrec
from tests.helpers import cli, frame, stored, tuples

NOON = datetime(2024, 1, 31, 12)


def saved(text, name="data.csv"):
    Path(name).write_text(text.replace(" / ", "\n") + "\n")
    return name


def test_item_columns_widen(anywhere):
    anywhere.load(frame(("u", "a", 1), ("v", "b", 2)))
    anywhere.load_items(saved("item,title,price,zip,size,code / a,A,10,1067,2.0,x"))
    anywhere.fit("baseline")
    anywhere.load_items(saved("item,title,price,zip,size,code / b,B,9.99,01067,XL,1.50"))
    assert tuples(anywhere, "select * from rec.items order by 1") == [
        ("a", "A", 10, "1067", "2", "x"),
        ("b", "B", 9.99, "01067", "XL", "1.50"),
    ]
    assert anywhere.recommend("u", where="price < 10")[0].title == "B"


@pytest.mark.parametrize(
    ("text", "prices"),
    [
        ("item;title;price / a;A;9,99 / b;B;1.250,50", [9.99, 1250.5]),
        ('item,title,price / a,A,9.99 / b,B,"1,250.50"', [9.99, 1250.5]),
        ("``` / item,title,price / a,A,9.99E+00 / b,B,1 / Total,,10.99 / ```", [9.99, 1]),
        ("item,title,price / a,A,$9.99 / b,B,$1", ["$9.99", "$1"]),
        ("item;title;price / a;A;1,234 / b;B;5", ["1,234", "5"]),
        ("item;title;price / a;A;1.234 / b;B;5", ["1.234", "5"]),
        ("item;title;price / a;A;1\xa0234,5 / b;B;5", [1234.5, 5]),
    ],
)
def test_item_numbers_as_spreadsheets_spell_them(rec, text, prices, capsys):
    rec.load_items(saved(text))
    assert [price for (price,) in tuples(rec, "select price from rec.items order by item_id")] == prices
    assert ("kept as text" in capsys.readouterr().err) == isinstance(prices[0], str)


def test_booleans_are_booleans(anywhere):
    anywhere.load(frame(("u", "a", 1), ("v", "b", 2), ("v", "c", 2)))
    items = [{"item": "b", "title": "B", "hidden": True}, {"item": "c", "title": "C", "hidden": False}]
    anywhere.load_items(saved(json.dumps(items), "items.json"))
    anywhere.fit("baseline")
    for where in ("hidden = 'false'", "not hidden"):
        assert [row.item_id for row in anywhere.recommend("u", where=where)] == ["c"]


def test_the_latest_time_wins_across_loads(anywhere, capsys):
    anywhere.load(saved("a,x,5,2024-03-01 / a,y,5,2024-03-01 / a,z,5,2024-03-01"))
    counts = anywhere.load(saved("a,x,1,2024-01-01 / a,y,2,2024-04-01 / a,z,3, / a,w,4,2020-01-01"))[0]
    assert stored(anywhere) == [("a", "w", 4), ("a", "x", 5), ("a", "y", 2), ("a", "z", 3)]
    assert (counts.added, counts.replaced, counts.skipped) == (1, 2, 1)
    assert "1 pair older than what is stored" in capsys.readouterr().err


def test_sums_are_checked_and_a_replaced_one_is_named(rec, capsys):
    with pytest.raises(sqlrec.InputError, match=r"add up to 8.*scale of 1 to 5"):
        rec.load(saved("a,x,4 / a,x,4"), duplicates="sum", scale=(1, 5))
    with pytest.raises(sqlrec.InputError, match="add up to"):
        rec.load(saved("a,x,9e14 / a,x,9e14"), duplicates="sum")
    for _ in range(2):
        rec.load(saved("a,x,4 / a,x,4"), duplicates="sum")
    assert "replaced 1 stored sum" in capsys.readouterr().err


@pytest.mark.parametrize(("id_type", "user"), [("text", "17850"), ("integer", 17850)])
def test_ids_that_pandas_gave_decimals(rec, id_type, user):
    rec.load(saved("user,item,rating / 17850.0,1.0,5 / 3.0,2.0,1 / 3.0,1.0,2"), id_type=id_type)
    rec.load_items(saved("item,title / 2.0,Two"))
    rec.fit("baseline")
    for asked in (17850, "17850", "17850.0"):
        assert [(row.user_id, row.title, row.basis) for row in rec.recommend(asked)] == [
            (user, "Two", "baseline")
        ]
    rec.sql("create table asked as select '17850.0' as user_id, '1' as item_id")
    for pairs in (saved("user,item / 17850.0,1"), "asked", [("17850.0", "1.0")]):
        assert rec.predict(pairs=pairs)[0].rating == 5
    assert rec.forget("17850.0")[0].ratings_removed == 1


def test_decimals_stay_where_they_tell_ids_apart_or_are_stored(rec, capsys):
    rec.load(saved("user,item,rating / 1.0,a,5 / 1.1,b,1"))
    rec.load(saved("user,item,rating / 1.0,c,5"))
    assert [row[:2] for row in stored(rec)] == [("1.0", "a"), ("1.0", "c"), ("1.1", "b")]
    rec.fit("baseline")
    assert rec.recommend("1.0")[0].basis == "baseline"
    for ask in (lambda: rec.recommend(1), lambda: rec.predict(1, "a")):
        ask()
        assert "Did you mean '1.0'?" in capsys.readouterr().err
    with pytest.raises(sqlrec.InputError, match=r"nobody was forgotten\. Did you mean '1\.0'"):
        rec.forget(1)


def test_ids_that_look_like_formulas_come_back_from_our_csv():
    ids = ["=x", "+44 20", "-a", "@b", "'=x", "'tis", "-7"]
    with sqlrec.connect() as rec:
        rec.load(frame(*((each, each, place) for place, each in enumerate(ids))))
        rec.fit("baseline")
    cli("sql", "select user_id, item_id, rating from rec.ratings", "--output", "out.csv")
    answers = json.loads(cli("predict", "--pairs", "out.csv", "--format", "json").stdout)
    assert {row["user_id"]: row["rating"] for row in answers} == {
        each: place for place, each in enumerate(ids)
    }
    assert json.loads(cli("load", "out.csv", "--format", "json").stdout)[0]["added"] == 0


def test_a_new_database_leaves_its_neighbours_alone():
    Path("shop.duckdb.new").write_text("mine")
    sqlrec.connect("shop.duckdb").close()
    assert {path.name for path in Path().iterdir()} == {"shop.duckdb", "shop.duckdb.new"}


@pytest.mark.parametrize(
    "name", ["item_price", "UnitPrice", "ITEMPRICE", "order_id", "release year", "genre"]
)
def test_a_column_that_says_it_is_something_else_is_no_rating(rec, name):
    with pytest.raises(sqlrec.InputError, match=r"--rating COLUMN.*--implicit"):
        rec.load(saved(f"user,item,{name} / a,b,3"))
    assert rec.load("data.csv", rating=name)[0].added == 1


def test_any_other_lone_column_loads_with_a_note(rec, capsys):
    rec.load(saved("user,item,plays / a,b,3"))
    assert "'plays' is the only column left" in capsys.readouterr().err
    rec.load_items(saved("item,tags / b,red|tea"))
    assert tuples(rec, "select title, tags from rec.items") == [(None, "red|tea")]
    assert "--title" in capsys.readouterr().err


@pytest.mark.parametrize(
    "text",
    [
        "session,page / ann,home / bob,cart",
        "Kunde;Artikel / ann;home / bob;cart",
        "user,item / ann,home / user,item / bob,cart",
        "user,item / ann,home / User,Item / bob,cart",
        "ann,home / bob,cart / user,item / ann,home",
    ],
)
def test_headers_are_not_stored_as_users(rec, text):
    rec.load(saved(text), implicit=True)
    assert stored(rec) == [("ann", "home", 1), ("bob", "cart", 1)]


def test_a_header_in_doubt_is_named(rec, capsys):
    with pytest.raises(sqlrec.InputError, match="--user COLUMN"):
        rec.load(saved("Käufer;Ware / k1;w1 / k2;w2"), implicit=True)
    with pytest.raises(sqlrec.InputError, match=r"line 3.*another order"):
        rec.load(saved("user,item / a,x / item,user / y,b"), implicit=True)
    rec.load(saved("Käufer;Ware / ann;tea / bob;tea"), implicit=True)
    assert "If that row is a header" in capsys.readouterr().err


@pytest.mark.parametrize(
    "time",
    ["20240131120000", "202401311200", "2024013112", "20240131T120000Z", "2024-01-31 04:00:00 -0800",
     "2024-01-31 13:00 +01:00", "2024-01-31 12:00:00 PM", "31 Jan 24 12:00"],
)  # fmt: skip
def test_more_times(rec, time):
    rec.load(saved(f"user,item,rating,time / a,b,1,{time}"))
    assert tuples(rec, "select rated_at from rec.ratings") == [(NOON,)]


@pytest.mark.parametrize(
    "time", ["20240131120000", "202401311200", "2024013112", "'2024-01-31 04:00:00 -0800'"]
)
def test_the_same_times_in_a_linked_table(anywhere, schema, time):
    anywhere.sql(f"create schema {schema}_shop")
    anywhere.sql(f"create view {schema}_shop.v as select 1 as customer, 1 as sku, 5 as stars, {time} as ts")
    anywhere.link(f"{schema}_shop.v")
    assert tuples(anywhere, "select rated_at from rec.ratings") == [(NOON,)]


@pytest.mark.parametrize(("time", "form"), [("01/02/24", "%d/%m/%Y"), ("20241331120000", None)])
def test_impossible_times_are_errors(rec, time, form):
    with pytest.raises(sqlrec.InputError, match=f'line 2: the time "{time}"'):
        rec.load(saved(f"user,item,rating,time / a,b,1,{time}"), time_format=form)


@pytest.mark.parametrize(
    "text",
    [
        "user_id:token,item_id:token,rating:float,timestamp:float"
        " / 501,12,4,1125964800 / 502,13,3,1115942400",
        "12: / 501,4,2005-09-06 / 13: / 502,3,2005-05-13",
        "2005: / user,item,rating,date / 501,12,4,2005-09-06 / 502,13,3,2005-05-13",
    ],
)
def test_typed_headers_and_blocks(rec, text):
    rec.load(saved(text))
    assert tuples(rec, "select * from rec.ratings order by 1") == [
        ("501", "12", 4, datetime(2005, 9, 6)),
        ("502", "13", 3, datetime(2005, 5, 13)),
    ]


@pytest.mark.parametrize("name", ["matrix.xlsx", "matrix.csv"])
def test_a_matrixs_broken_cells_are_errors(rec, name):
    grid, book = [["user", "a", "b"], ["ann", 1, "#REF!"], ["bob", 2, 3]], openpyxl.Workbook()
    for row in grid:
        book.active.append(row)
    book.save("matrix.xlsx")
    pd.DataFrame(grid).to_csv("matrix.csv", header=False, index=False)
    with pytest.raises(sqlrec.InputError, match=r'2: the rating "#REF!"'):
        rec.load(name, wide=True)
    assert rec.load(name, wide=True, missing="#REF!")[0].added == 3


def test_incomplete_rows(rec, capsys):
    with pytest.raises(sqlrec.InputError, match=r"line 3: the user is empty.*\n.*--skip-incomplete"):
        rec.load(saved("user,item,rating / 1.0,x,1 / ,x,2 / 2.0,,3"))
    assert (
        rec.load(saved("user,item,rating / 1.0,x,1 / ,x,2 / 2.0,,3 / 3.0,x,"), skip_incomplete=True)[
            0
        ].skipped
        == 3
    )
    assert stored(rec) == [("1", "x", 1)]
    rec.load_items(saved("item,title / X,Ex"))
    assert "1 of the 1 rated item have no row in items" in capsys.readouterr().err


def test_mistakes_get_our_own_words():
    sqlite3.connect("shop.db").execute("create table t (a)").connection.close()
    assert "at least 10MB" in cli("demo", "--memory-limit", "0MB", status=2).stderr
    assert cli("link", "nope", status=1).stderr.startswith("There is no table or view nope.")
    for arguments in (["info"], ["demo"], ["link", "shop.t", "--attach", "shop.db", "--snapshot"]):
        said = cli(*arguments, "--db", "new.duckdb" if "link" in arguments else "shop.db", status=1).stderr
        assert "not a DuckDB database" in said and "extension" not in said


@pytest.mark.parametrize("name", ["job=7", "a[1]*"])
def test_any_temporary_folder_serves(rec, monkeypatch, name):
    Path(name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(Path(name).absolute()))
    frame(("b", "x", 2)).to_parquet(f"{name}/more.parquet")
    rec.load(saved("a,x,1"), f"{name}/more.parquet")
    assert stored(rec) == [("a", "x", 1), ("b", "x", 2)]


@pytest.mark.parametrize("module", ["click", "sqlrec.recommender", "duckdb"])
def test_ctrl_c_while_starting_is_quiet(module):
    Path("sitecustomize.py").write_text(
        "import signal, sys\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"sys.addaudithook(lambda event, args: event == 'import' and args[0] == {module!r}"
        " and signal.raise_signal(signal.SIGINT))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([".", *sys.path])}
    run = subprocess.run(
        [sys.executable, "-m", "sqlrec", "demo"], env=environment, capture_output=True, text=True
    )
    assert (run.returncode, run.stderr.strip()) == (1, "Aborted!")

"""Numbers and words, however a locale or an accountant spells them."""

import openpyxl
import pandas as pd
import pytest

import sqlrec
from tests.helpers import cli, real, saved, tuples


def numbers(rec, column, cells, form="tsv", **options):
    rows = [["user", "item", column], *(["a", f"i{n}", cell] for n, cell in enumerate(cells))]
    if form == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save("lines.xlsx")
    else:
        saved(" / ".join({"tsv": "\t", "csv": ";"}[form].join(row) for row in rows), f"lines.{form}")
    rec.load_events(f"lines.{form}", replace=True, **options)
    return [number for (number,) in tuples(rec, f"select {column} from rec.events order by item_id")]


@pytest.mark.parametrize("form", ["tsv", "xlsx"])
@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("quantity", ["1.200", "1,5"], [1200, 1.5]),
        ("quantity", ["1,200", "1.5"], [1200, 1.5]),
        ("quantity", ["1.125", "0,125", "1.234.567,5"], [1125, 0.125, 1234567.5]),
        ("quantity", ["1.200", "3"], [1.2, 3]),
        ("quantity", ["(1)", "2-", "\u22123", "+4", "(1,5)"], [-1, -2, -3, 4, -1.5]),
        ("quantity", ["1 200", "1\u00a0200,5", "1'200"], [1200, 1200.5, 1200]),
        ("amount", ["$1,250.50", "($3)", "-£2", "USD 4.00", "N/A"], [1250.5, -3, -2, 4, None]),
        ("amount", ["1.250,50 €", "12,5 zł", "R$ 1.000"], [1250.5, 12.5, 1000]),
    ],
)
def test_numbers(rec, form, column, cells, expected):
    assert numbers(rec, column, cells, form) == expected


def test_a_true_number_is_never_regrouped(rec):
    assert numbers(rec, "quantity", [1.125, "1,5", "1.125"], "xlsx") == [1.125, 1.5, 1125]
    rec.load_events(
        pd.DataFrame({"user": "a", "item": ["x"], "qty": 1.125, "price": "2,0"}),
        replace=True,
        decimal="comma",
    )
    assert tuples(rec, "select quantity, amount from rec.events") == [(1.125, 2.25)]


@pytest.mark.parametrize(
    ("cells", "form"), [(["1,200", "3"], "tsv"), (["1.200", "3"], "csv"), (["1.200", "1,5", "2.5"], "tsv")]
)
def test_a_mark_that_nothing_explains_is_refused(rec, cells, form):
    with pytest.raises(sqlrec.InputError, match=r"line 2.*decimals or thousands.*\n.*--decimal"):
        numbers(rec, "quantity", cells, form)
    assert numbers(rec, "quantity", cells, form, decimal="comma")[0] == (1.2 if "," in cells[0] else 1200)


def test_a_later_night_does_not_forget_the_decimal_comma(rec):
    first = "user,item,date,qty / a,x,2025-03-01,1.200"
    rec.load_events(saved(f'{first} / a,y,2025-03-01,"1,5"'))
    with pytest.raises(sqlrec.InputError, match="--decimal"):
        rec.load_events(saved(first))
    assert rec.load_events(saved(first), decimal="comma")[0].added == 0


def test_another_column_may_show_the_mark(rec):
    rec.load_events(saved("user;item;qty;price / a;x;1.200;0,50"))
    assert tuples(rec, "select quantity, amount from rec.events") == [(1200, 600)]


@pytest.mark.parametrize("cell", ["1 returned", "2k", "(-1)", "1,2,3"])
def test_a_quantity_that_may_be_a_return_is_never_to_be_blanked(rec, cell):
    with pytest.raises(sqlrec.InputError, match="is not a number") as raised:
        numbers(rec, "quantity", [cell])
    assert "--missing" not in str(raised.value)


@pytest.mark.parametrize("name", ["items.csv", "items.xlsx", "items.parquet"])
def test_a_price_with_a_comma_is_the_same_in_any_file(rec, name):
    items = pd.DataFrame({"item": ["a", "b"], "price": ["4,5", 2.25 if "xlsx" in name else "2,25"]})
    getattr(items, {"csv": "to_csv", "xlsx": "to_excel", "parquet": "to_parquet"}[name[6:]])(
        name, index=False
    )
    rec.load_items(name)
    assert tuples(rec, "select price from rec.items order by item_id") == [(4.5,), (2.25,)]


@pytest.mark.parametrize(
    ("ratings", "is_noted"),
    [
        ([0, 0, 0, 7, 10], True),
        ([0, 7, 8, 9, 10], False),
        ([0, 0, 0, 1, 1], False),
        ([0] * 5 + [1, 1, 2, 40], False),
    ],
)
def test_zeros_that_may_mean_not_rated_are_noted(ratings, is_noted):
    said = cli("load", saved(" / ".join(f"u{n},x,{each}" for n, each in enumerate(ratings)))).stderr
    assert ('"not rated"' in said and "--missing 0" in said) == is_noted


def test_book_crossings_zeros_are_noted(rec, capsys):
    rec.load(next(real("book-crossing").glob("*atings*")), encoding="latin-1")
    assert "62% of the ratings are 0" in capsys.readouterr().err


def test_words_split_at_any_scripts_spaces_and_punctuation(anywhere):
    marks = ["\u3000", "\u00a0", "、", "・", "،", "।", "—", "\uff5c", "\u200b", "«", "\\", "]", "\U00010100"]
    titles = {f"a{n:02}": f"茶{n}{mark}left{n}" for n, mark in enumerate(marks)}
    titles |= {f"b{n:02}": f"right{n}{mark}茶{n}" for n, mark in enumerate(marks)}
    titles |= {"y": "می\u200cگویم", "z": "می\u200cروم"}  # That mark stands inside Persian words.
    anywhere.load_events(pd.DataFrame({"user": list(titles), "item": list(titles)}))
    anywhere.load_items(pd.DataFrame({"item": list(titles), "title": list(titles.values())}))
    anywhere.fit("next", store_top=0)
    linked = tuples(anywhere, "select item_key, via_item_key from rec.sqlrec_1_links where alike > 0")
    assert sorted(pair for pair in linked if pair[0] < pair[1]) == [
        (n + 1, n + 1 + len(marks)) for n in range(len(marks))
    ]

"""Files as people save them."""

import gzip
import io
from datetime import datetime
from pathlib import Path

import pandas as pd
import polars
import pyarrow
import pytest

import sqlrec
from tests.helpers import cli, frame, stored, tuples

CLEAN = [("007", "b", 4.5), ("7", "a", 3.0), ("7", "b", -1.0)]
TABLE = frame(*CLEAN)


def load(rec, text, name="ratings.csv", **options):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return rec.load(name, **options)[0]


@pytest.mark.parametrize(
    "text",
    [
        *(f"007{s}b{s}4.5\n7{s}a{s}3\n7{s}b{s}-1" for s in (",", ";", "\t", "|", "::", " ", "   ", ", ")),
        "007;b;4,5\r\n7;a;3\r\n7;b;-1\r\n",
        '\ufeff"userId","movie","Book-Rating"\n"007","b","4,5"\n"7","a","3"\n"7","b","-1"\n',
        "Ratings of March,,\n\nSTARS,ISBN,Customer\n4.5,b,007\n,,\n3,a,7\n\n-1,b,7\n,,\n",
        ',user,note,item,score\n0,007,"good, very\ngood",b,4.5\n1,7,,a,3\n2,7,x,b,-1\n',
        '"user" "item" "rating"\n"1" "007" "b" 4.5\n"2" "7" "a" 3\n"3" "7" "b" -1\n',
        "user,item,rating\r007,b,4.5\r7,a,3\r7,b,\u22121\r",
    ],
)
def test_text_forms(rec, text):
    load(rec, text)
    assert stored(rec) == CLEAN


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("r.parquet", lambda path: TABLE.to_parquet(path)),
        ("r[1]'s.parquet", lambda path: TABLE.to_parquet(path)),
        ("r.jsonl", lambda path: TABLE.to_json(path, orient="records", lines=True)),
        ("r.json", lambda path: TABLE.to_json(path, orient="records")),
        ("r.xlsx", lambda path: TABLE.to_excel(path, startrow=2)),
        ("r.csv.gz", lambda path: TABLE.to_csv(path)),
    ],
)
def test_other_containers(rec, name, write):
    write(name)
    rec.load(name)
    assert stored(rec) == CLEAN


@pytest.mark.parametrize("convert", [pd.DataFrame, polars.from_pandas, pyarrow.table])
def test_frames(rec, convert):
    rec.load(convert(TABLE))
    assert stored(rec) == CLEAN


def test_several_files_and_standard_input():
    Path("one.tsv").write_text("007\tb\t4.5\n")
    cli("load", "one.tsv", "-", input="item,user,rating\na,7,3\nb,7,-1\n")
    with sqlrec.connect() as rec:
        assert stored(rec) == CLEAN


@pytest.mark.parametrize(
    "time",
    ["1706702400", "1706702400000", "2024-01-31 12:00:00", "2024-01-31T13:00:00+01:00", "45322.5",
     "31/01/2024 12:00",
     "1/31/2024 12:00 PM", "31.01.2024 12:00"],
)  # fmt: skip
def test_times(rec, time):
    load(rec, f"user,item,rating,time\na,b,1,{time}\n")
    assert tuples(rec, "select rated_at from rec.ratings") == [(datetime(2024, 1, 31, 12),)]


@pytest.mark.parametrize(
    ("text", "complaint", "remedy"),
    [
        (b"user,item,rating\nZo\xeb,b,1\n", "line 2.*--encoding", {"encoding": "latin-1"}),
        ("user,item,rating\na,b,1\n".encode("utf-16"), "--encoding", {"encoding": "utf-16"}),
        ("user,item,rating\na,b,1\na,c,five\n", 'line 3.*"five".*\n.*--missing five', {"missing": "five"}),
        ("user,item,rating\na,b,1\na,c,\n", "line 3.*empty", {"missing": ""}),
        ("user;item;rating\na;b;1,234\n", "--decimal", {"decimal": "comma"}),
        ("user,item,rating,date\na,b,1,03/04/2024\n", "--time-format", {"time_format": "%d/%m/%Y"}),
        ("who,what,much\na,b,1\n", "--user COLUMN", {"user": "who", "item": "what", "rating": "much"}),
        ("user,item\na,b\n", "--implicit", {"implicit": True}),
        ("0,a,b,1\n", "by number", {"user": 2, "item": 3, "rating": 4}),
    ],
)
def test_what_is_in_doubt_names_the_option_that_settles_it(rec, text, complaint, remedy):
    with pytest.raises(sqlrec.InputError, match=complaint):
        load(rec, text)
    assert stored(rec) == []
    assert load(rec, text, **remedy).added == 1


@pytest.mark.parametrize(
    ("row", "options", "complaint"),
    [
        *(
            (f"a,c,{value}", {}, f'line 3: the rating "{value}" is not a number')
            for value in ("nan", "inf", "4x", "1e999")
        ),
        ("a,c,4,5", {}, "line 3: found 4 values"),
        ("a,c", {}, "line 3: found 2 values"),
        (",c,4", {}, "line 3: the user is empty"),
        ('"a,c,4', {}, "line 3: a quote"),
        ("a,c,9", {"scale": (1, 5)}, "line 3.*outside the scale"),
        ("a,2,4", {"id_type": "integer"}, "line 3.*not an integer"),
        ("1,2,5", {"duplicates": "error"}, "line 3.*again"),
        pytest.param("a" * 1001 + ",c,4", {}, "line 3.*limit of 1,000", id="long id"),
        pytest.param("a" * 10_000_001, {}, "line 3.*limit of 10,000,000", id="long line"),
        pytest.param("a,c," + "4" * 131_073, {}, "line 3.*limit of 131,072", id="long value"),
        pytest.param("a," * 100_000 + "a", {}, "line 3.*limit of 100,000", id="many columns"),
    ],
)
def test_a_bad_row_stops_the_load_and_changes_nothing(rec, row, options, complaint):
    rec.load(TABLE)
    with pytest.raises(sqlrec.InputError, match=f"ratings.csv, {complaint}.*Nothing was loaded"):
        load(rec, f"user,item,rating\n1,2,3\n{row}\n", replace=True, **options)
    assert stored(rec) == CLEAN


@pytest.mark.parametrize(
    ("name", "content"),
    [("r.csv", b""), ("r.csv", b"user,item,rating\n"), ("r.csv.gz", gzip.compress(b"a,b,1\n" * 99)[:-9]),
     ("r.parquet", b"PAR1"), ("r.xlsx", b"PK"), ("r.jsonl", b"{"), ("wide.csv", b"1," * 100_001)],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_a_broken_file_is_named(rec, name, content):
    with pytest.raises(sqlrec.InputError, match=name):
        load(rec, content, name)


def test_a_half_star_after_many_whole_ones_stays(rec):
    load(rec, "".join(f"{user},1,3\n" for user in range(30_000)) + "late,1,3.5\n")
    assert tuples(rec, "select rating from rec.ratings where user_id = 'late'") == [(3.5,)]


@pytest.mark.parametrize(("policy", "rating"), [("last", 1), ("first", 2), ("mean", 3), ("sum", 9)])
def test_repeated_pairs_go_by_time_and_then_by_row(rec, policy, rating):
    counts = load(rec, "a,b,6,1700000002\na,b,1,1700000002\na,b,2,1700000001\n", duplicates=policy)
    assert (counts.repeated, stored(rec)) == (2, [("a", "b", rating)])


@pytest.mark.parametrize("text", ["user,1,2\n1,5,99\n2,3,4\n", ",1,2\n1,5,\n2,3,4\n", "1,5,99\n2,3,4\n"])
def test_wide_matrices(rec, text):
    load(rec, text, wide=True, missing=99)
    assert stored(rec) == [("1", "1", 5), ("2", "1", 3), ("2", "2", 4)]


def test_integer_ids_and_a_stated_scale_hold_for_later_loads(rec):
    load(rec, "007,1,4\n", id_type="integer", scale=(1, 5))
    assert load(rec, "7,1,5\n").replaced == 1
    assert stored(rec) == [(7, 1, 5)]
    with pytest.raises(sqlrec.InputError, match="outside the scale"):
        load(rec, "7,1,6\n")
    with pytest.raises(sqlrec.StateError, match="--replace"):
        load(rec, "7,1,5\n", id_type="text")


def test_items_keep_their_columns_and_a_second_file_adds_to_them(rec):
    rec.load_items(
        pd.read_csv(io.StringIO('movieId,title,year,zip\n01,"Up, Up",1999,007\n2,Down,,1\n'), dtype=str)
    )
    rec.load_items(pd.DataFrame({"id": ["2"], "name": ["Down again"], 'the "price";': [2.5]}))
    assert tuples(rec, "select * from rec.items order by 1") == [
        ("01", "Up, Up", 1999, "007", None),
        ("2", "Down again", None, "1", 2.5),
    ]


def test_load_says_which_column_it_took_for_what():
    Path("r.csv").write_text("stars,sku,customer\n1,a,b\nNA,c,d\n")
    result = cli("load", "r.csv", "--missing", "NA", "--format", "csv")
    assert "user = customer, item = sku, rating = stars" in result.stderr
    assert result.stdout.startswith("added,replaced,skipped,") and "\n1,0,1," in result.stdout


MATRIX = pd.DataFrame({"10": [5, 4], "20": [None, 2], "30": [3, None]}, index=[101, 205])
IN_MATRIX = [("101", "10", 5), ("101", "30", 3), ("205", "10", 4), ("205", "20", 2)]


@pytest.mark.parametrize("corner", ["", "id", "who", "userId"])
@pytest.mark.parametrize("options", [{"user": 1}, {}], ids=["told", "untold"])
def test_a_matrix_with_numbered_items_keeps_its_header(rec, corner, options):
    text = MATRIX.rename_axis(corner).to_csv()
    if corner == "who" and not options:
        with pytest.raises(sqlrec.InputError, match="--user 1"):
            load(rec, text, wide=True)
    else:
        load(rec, text, wide=True, **options)
        assert stored(rec) == IN_MATRIX


def test_rising_numbers_are_a_header_only_where_they_cannot_be_ratings(rec):
    load(rec, "who,100,200\nann,5,\n", wide=True)
    load(rec, "bob,1,5\ncy,2,\n", wide=True)
    assert stored(rec) == [("ann", "100", 5), ("bob", "1", 1), ("bob", "2", 5), ("cy", "1", 2)]


@pytest.mark.parametrize(
    "matrix",
    [
        MATRIX,
        MATRIX.rename_axis("user"),
        MATRIX.assign(user=MATRIX.index).set_axis([3, 9]).iloc[:, [3, 0, 1, 2]],
    ],
    ids=["index", "named index", "column beside row numbers"],
)
@pytest.mark.parametrize("saved", [None, "csv", "parquet"])
def test_a_pandas_matrix_keeps_its_users(rec, matrix, saved):
    if saved:
        getattr(matrix, f"to_{saved}")(f"matrix.{saved}", index=True)
    rec.load(f"matrix.{saved}" if saved else matrix, wide=True)
    assert stored(rec) == IN_MATRIX


def test_a_named_index_is_a_column(rec):
    rec.load(TABLE.set_index(["user", "item"]))
    assert stored(rec) == CLEAN
    films = pd.DataFrame({"movieId": ["b"], "title": ["Up"], "genres": ["Comedy"]})
    rec.load_items(films.set_index("movieId"))
    assert tuples(rec, "select * from rec.items") == [("b", "Up", "Comedy")]
    with pytest.raises(sqlrec.InputError, match="--item"):
        rec.load_items(films[["title", "genres"]])


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("user,a,b\nann,1,0\nbob,0,3\n", {"wide": True}),
        ("user,a,b\nann,TRUE,FALSE\nbob,FALSE,TRUE\n", {"wide": True}),
        ("user,item,rating\nann,a,1\nann,b,0\nbob,b,3\n", {"missing": 0}),
    ],
)
def test_what_did_not_happen_is_no_event(rec, text, options):
    load(rec, text, implicit=True, **options)
    assert stored(rec) == [("ann", "a", 1), ("bob", "b", 1)]


@pytest.mark.parametrize("margin", ["All", "Grand Total"])
def test_a_pivot_tables_totals_are_no_ratings(rec, margin):
    pivot = frame(*IN_MATRIX).pivot_table("rating", "user", "item", margins=True, margins_name=margin)
    load(rec, pivot.to_csv(), wide=True)
    assert stored(rec) == IN_MATRIX


@pytest.mark.parametrize("separator", [",", "\t", "::"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_regular_file_is_read_in_bulk_with_the_same_rows_and_line_numbers(
    rec, monkeypatch, separator, ending
):
    def load(last_rating):
        rows = [
            ("Exported today",),
            (),
            ("user", "item", "rating"),
            ('"a,""b"', " 007", "4"),
            ("é", "7 ", last_rating),
            (),
        ]
        Path("ratings.txt").write_bytes(
            "".join(separator.join(row) + ending for row in rows).encode("utf-8-sig")
        )
        rec.load("ratings.txt")

    monkeypatch.delattr("sqlrec.ingest.reader.picked")  # The reader of single rows.
    with pytest.raises(sqlrec.InputError, match='line 5: the rating "five"'):
        load("five")
    load("5")
    assert stored(rec) == [('a,"b', "007", 4), ("é", "7", 5)]

"""`events.amount` and `users`, through loads, links, `forget`, `info` and the script."""

import duckdb
import pandas as pd
import pytest

import sqlrec
from tests.export.test_script import run_script
from tests.helpers import cli, frame, listed, saved, tuples
from tests.promises.restoring import restored
from tests.shop import orders, stocked
from tests.stored import release_638bf3d as release

AMOUNTS = "select amount from rec.events order by item_id"


@pytest.mark.parametrize(
    ("column", "options", "amounts"),
    [
        ("sales_value", {}, [1.1, -2, 5]),
        ("UnitPrice", {}, [3.3, -4, 5]),
        ("line_price", {}, [1.1, -2, 5]),
        ("takings", {"amount": "takings"}, [1.1, -2, 5]),
        ("list_price", {"amount": "list_price"}, [3.3, -4, 5]),
        ("unit_cost", {}, [None] * 3),
    ],
)
def test_an_amount_is_that_of_the_whole_line_in_a_file_and_in_a_link(rec, column, options, amounts):
    export = saved(f"user,item,qty,{column} / a,x,3,1.1 / a,y,-2,2 / a,z,,5")
    rec.load_events(export, **options)
    assert [each for (each,) in tuples(rec, AMOUNTS)] == amounts
    rec.sql(f"create table lines as from '{export}'")
    rec.link_events("lines", replace=True, **options)
    assert [each for (each,) in tuples(rec, AMOUNTS)] == amounts


@pytest.mark.parametrize(("second", "total"), [(5, 20), (15, 20), (4.5, 18.5)])
def test_a_price_that_grows_with_the_quantity_is_the_lines_own(rec, second, total):
    assert (
        rec.load_events(saved(f"user,sku,quantity,item-price / a,x,1,5 / b,x,3,{second}"))[0].amount == total
    )


def test_a_later_export_adds_corrects_and_never_loses_an_amount(anywhere):
    def night(columns, cells):
        said = anywhere.load_events(saved(f"order,user,item,{columns} / 1,a,x,{cells}"))[0]
        return said.events, said.corrected, said.amount

    assert night("qty", "2") == (1, 0, None)
    assert night("qty,amount", "2,9") == (1, 0, 9)
    assert night("qty,amount", "2,8") == (1, 1, 8)
    assert night("qty", "2") == (1, 0, 8)
    assert night("qty", "1") == (1, 1, None)


def test_users_are_read_as_items_are(anywhere):
    anywhere.load_events(saved("email,item / a@example.com,x"))
    anywhere.load_users(
        saved("Customer ID,Email,store,visits / 1,a@example.com,north,3 / 2,b@example.com,south,")
    )
    assert anywhere.load_users(saved("email,visits / a@example.com,3.5 / ,1"), skip_incomplete=True)[0] == (
        1,
        2,
        1,
        0,
    )
    assert tuples(anywhere, "select * from rec.users order by 1") == [
        ("a@example.com", 1, "north", 3.5),
        ("b@example.com", 2, "south", None),
    ]
    assert anywhere.load_users(saved("email / b@example.com"), replace=True)[0].removed == 1
    assert anywhere.info()[0].user_rows == 1


@pytest.mark.parametrize("text", ["Details,Values / customer,tier / k7,gold", "card,store / k7,gold"])
def test_a_header_is_never_stored_as_a_user(rec, text):
    rec.load_users(saved(text), **({"user": "card"} if "card" in text else {}))
    assert tuples(rec, "from rec.users") == [("k7", "gold")]


def test_users_follow_the_type_of_the_logs_ids_and_a_mismatch_is_noted(rec, capsys):
    rec.load_users(saved("id,store / 007,north / k8,south"))
    with pytest.raises(sqlrec.StateError, match=r"1 of those in rec\.users"):
        rec.load_events(saved("user,item / 7,1"), id_type="integer")
    rec.sql("delete from rec.users where user_id = 'k8'")
    rec.load_events(saved("user,item / 7,1"), id_type="integer")
    assert tuples(rec, "select store from rec.users join rec.events using (user_id)") == [("north",)]
    rec.load_users(saved("id,store / 8,north"), replace=True)
    assert "None of the 1 user in the data has a row in users" in capsys.readouterr().err


def test_a_user_who_is_only_in_users_has_a_list_until_they_are_forgotten(anywhere):
    customers = saved("customer,store / a,north / new,south", "customers.csv")
    anywhere.load_events(saved("user,item / a,x / b,x / b,y"))
    anywhere.fit("popular")
    anywhere.load_users(customers)
    assert anywhere.refresh()[0].refreshed_users == 1
    for view in ("top_recommendations", "recommendations"):
        assert tuples(anywhere, f"select item_id from rec.{view} where user_id = 'new' order by rank") == [
            ("x",),
            ("y",),
        ]
    assert anywhere.forget("new")[0].users_removed == 1
    assert anywhere.load_users(customers)[0].skipped == 1
    for name in ("users", "top_recommendations"):
        assert not tuples(anywhere, f"select 1 from rec.{name} where user_id = 'new'")


def test_users_change_nobody_elses_list(rec):
    stocked(rec)
    before = rec.recommend(all=True), rec.recommend(basket=["i01"]), rec.evaluate()[0].ndcg
    rec.load_users(saved("user,store / u01,north / zed,south"))
    rec.fit()
    lists = rec.recommend(all=True)
    assert [row for row in lists if row.user_id != "zed"] == list(before[0])
    assert [row.item_id for row in lists if row.user_id == "zed"] == listed(rec, "zed") != []
    assert (list(rec.recommend(basket=["i01"])), rec.evaluate()[0].ndcg) == (list(before[1]), before[2])
    assert len(rec.audience("i01", n=100, offer="any")) == orders().user.nunique() + 1


def test_under_ratings_they_get_the_popular_items(anywhere):
    anywhere.load(frame(("a", "x", 5), ("b", "x", 4), ("b", "y", 1)))
    anywhere.load_users(pd.DataFrame({"user": ["a", "new"]}))
    anywhere.fit("baseline")
    assert [row[:3] for row in anywhere.recommend(all=True)] == [
        ("a", 1, "y"),
        ("new", 1, "x"),
        ("new", 2, "y"),
    ]


@pytest.mark.parametrize("snapshot", [False, True])
def test_linked_users(anywhere, schema, snapshot):
    shop, lines = f"{schema}_shop", "select * from (values (1, 7, 2.5), (2, 8, 1))"
    people = "select * from (values ('1', 'n'), ('3', 's'), ('x', 's'))"
    anywhere.sql(f"create schema {shop}")
    anywhere.sql(f"create view {shop}.lines as {lines} as t (customer, sku, revenue)")
    anywhere.sql(f"create view {shop}.people as {people} as t (id, store)")
    anywhere.link_events(f"{shop}.lines", users=f"{shop}.people", snapshot=snapshot)
    anywhere.fit("popular")
    assert {row.user_id for row in anywhere.recommend(all=True)} == {1, 2, 3}
    anywhere.forget(1)
    anywhere.fit()
    assert tuples(anywhere, "select * from rec.users order by 1") == [(3, "s")]
    assert (anywhere.info()[0].amount, anywhere.info()[0].user_source) == (1, f"linked: {shop}.people")
    with pytest.raises(sqlrec.StateError, match="never writes there"):
        anywhere.load_users(saved("user / 4"))
    anywhere.link_events(f"{shop}.lines")
    assert anywhere.info()[0].user_rows == 0
    anywhere.link_events(f"{shop}.lines", users=f"{shop}.people")
    assert anywhere.refresh()[0].refreshed_users == 0


def test_the_script_lists_the_users_that_are_there_when_it_runs():
    with duckdb.connect() as client, sqlrec.connect(client) as rec:
        rec.load_events(saved("user,item / a,x / b,y"))
        rec.fit("popular")
        rec.export("model.sql")
        client.execute("insert into rec.users values ('new')")
        run_script("duckdb", client, "model.sql")
        assert tuples(rec, "select count(*) from rec.top_recommendations where user_id = 'new'") == [(2,)]


@pytest.mark.parametrize("is_old", [False, True])
def test_a_table_called_users_of_ones_own_is_left_alone(request, is_old):
    db, schema = (restored(release, "duckdb", request), "snapshot") if is_old else ("new.duckdb", "rec")
    with duckdb.connect(db) as client, sqlrec.connect(client, schema) as rec:
        client.execute(
            f"create schema if not exists {schema}; create table {schema}.users as select 'a' as login"
        )
        if not is_old:
            rec.load_events(saved("user,item / a,x / b,y"))
        rec.fit()
        rec.export("model.sql")
        run_script("duckdb", client, "model.sql")
        rec.forget(rec.recommend(all=True)[0].user_id)
        with pytest.raises(sqlrec.StateError, match="did not create it"):
            rec.load_users(saved("user / a"))
        rec.drop(all=True)
        assert client.execute(f"from {schema}.users").fetchall() == [("a",)]


def test_the_demos_sample_makes_way_and_takes_no_user_with_it():
    cli("demo")
    assert "made way" in cli("load-users", saved("user,store / a,north")).stderr
    cli("load-events", saved("user,item / a,x"))
    with sqlrec.connect() as rec:
        assert (rec.info()[0].ratings, rec.info()[0].user_rows) == (0, 1)

"""Lists, reasons, live ratings, refresh and forget."""

import json
import shutil

import duckdb
import numpy as np
import pandas as pd
import polars
import pytest

import sqlrec
from sqlrec.schema.public import MODEL
from tests import reference
from tests.helpers import (
    assert_close,
    every_method,
    frame_of,
    grid,
    parameters,
    predicted,
    random_matrix,
    rows,
    tuples,
)

MATRIX = random_matrix(1, users=30, items=20)
INSERT = "insert into rec.ratings (user_id, item_id, rating) values "


@pytest.fixture
def rec(rec):
    rec.load(frame_of(MATRIX))
    return rec


@every_method
@grid("name", ["shop.duckdb", "rec.duckdb"], quick=["rec.duckdb"])
def test_a_bare_client_reads_every_relation_under_any_name(method, name):
    with sqlrec.connect(name) as rec:
        rec.load(frame_of(MATRIX))
        rec.fit(method)
        expected = [row.item_id for row in rec.recommend("u001", n=3)]
    shutil.move(name, "moved.duckdb")
    with duckdb.connect() as client:
        client.execute(
            "create schema rec; create table rec.ratings (decoy int); "
            "attach 'moved.duckdb' as other (read_only)"
        )
        query = (
            "select item_id from other.rec.recommendations where user_id = 'u001' and rank <= 3 order by rank"
        )
        assert [item for (item,) in client.execute(query).fetchall()] == expected
        for relation in MODEL:
            client.execute(f"select * from other.rec.{relation} limit 1").fetchall()


@pytest.mark.parametrize("options", [{}, {"ease_items": 40}, {"ranker": "cooccurrence"}])
def test_batch_lists_are_the_views_lists(rec, options):
    rec.load(frame_of(random_matrix(2, users=60, items=150, density=0.08)), replace=True)
    rec.fit(**options)
    view = tuples(rec, "select user_id, rank, item_id from rec.recommendations where rank <= 2 order by 1, 2")
    assert [row[:3] for row in rec.recommend(all=True, n=2)] == view


def test_items_past_eases_limit_are_still_reached(rec):
    rec.fit(ease_items=5)
    tail = "select item_id from rec.popular_items where rank > 5"
    assert tuples(rec, f"select max(score) > 0.01 from rec.recommendations where item_id in ({tail})") == [
        (True,)
    ]


def test_reasons_add_up_to_the_score_and_the_strongest_liked_item_is_shown(rec):
    rec.fit()
    [best] = rec.recommend("u001", n=1)
    reasons = rec.explain("u001", best.item_id, ranking=True)
    assert sum(reason.contribution for reason in reasons) == pytest.approx(best.score, abs=2e-9)
    liked = {row.item_id for row in rec.sql("from rec.ratings where user_id = 'u001' and rating >= 4")}
    cited = next(reason.via_item_id for reason in reasons if reason.via_item_id in liked)
    assert best.reason == f"because you rated {cited}"


@pytest.mark.parametrize(("group", "combine"), [("average", np.mean), ("least-misery", min)])
def test_a_group_gets_one_list_of_what_none_of_them_rated(rec, group, combine):
    rec.fit()
    one, other = ({row.item_id: row.score for row in rec.recommend(user, n=99)} for user in ("u001", "u002"))
    joint = {item: combine([one[item], other[item]]) for item in one.keys() & other.keys()}
    found = rec.recommend("u001", "u002", group=group, n=99)
    assert {row.item_id: row.score for row in found} == pytest.approx(joint)
    assert [row.item_id for row in found] == sorted(joint, key=joint.get, reverse=True)


def test_a_visitor_gets_the_popular_items(rec):
    rec.fit()
    popular = tuples(
        rec, "select item_id, 'unknown_user' from rec.popular_items where rank <= 3 order by rank"
    )
    assert [(row.item_id, row.basis) for row in rec.recommend("stranger", n=3)] == popular


@every_method
def test_refresh_redoes_only_the_changed_users(rec, method, capsys):
    rec.fit(method, store_top=3)
    fitted = parameters(rec)
    rec.sql(INSERT + "('new', 'i001', 5), ('new', 'i002', 1), ('new', 'i003', 4), ('new', 'unheard of', 4)")
    rec.sql(
        "update rec.ratings set rating = 6 - rating where user_id = 'u001'; "
        "delete from rec.ratings where user_id = 'u002'"
    )
    assert len(rec.recommend("new", n=99)) == 17
    assert "sqlrec refresh" in capsys.readouterr().err

    assert rec.refresh()[0].refreshed_users == 3
    assert rec.refresh()[0].refreshed_users == rec.info()[0].changed_ratings == 0
    assert parameters(rec) == fitted and len(rec.neighbours("new"))
    assert tuples(rec, "select count(*) from rec.user_neighbours where other_id in ('new', 'u002')") == [(0,)]
    changed = """select user_id, rank, item_id from rec.{}
        where user_id in ('new', 'u001', 'u002') and rank <= 3 order by 1, 2"""
    assert tuples(rec, changed.format("top_recommendations")) == tuples(
        rec, changed.format("recommendations")
    )
    assert "sqlrec refresh" not in capsys.readouterr().err


def test_a_newcomer_gets_a_bias_against_the_fitted_items(rec):
    rec.fit("baseline", user_reg=5, item_reg=5)
    item_side = (reference.baseline(MATRIX, 5, 5) - reference.baseline(MATRIX, 5, 5)[:, :1])[0]
    before = rec.predict("new", "i000")[0].prediction + item_side
    rec.sql(INSERT + "('new', 'i001', 5), ('new', 'i002', 4)")
    assert_close(predicted(rec)[0], before + (9 - before[1] - before[2]) / 7)


@every_method
def test_forget_leaves_the_id_in_no_table(rec, method):
    rec.fit(method, store_top=2)
    assert rec.forget("u003")[0].ratings_removed == (~np.isnan(MATRIX[3])).sum()
    for name in rec._engine.relations():
        assert tuples(rec, f"select count(*) from rec.{name} as r where r::varchar like '%u003%'") == [
            (0,)
        ], name
    assert np.isfinite(predicted(rec)).all()


def test_a_bare_fit_repeats_the_stored_settings_and_a_named_method_starts_afresh(rec):
    def settings():
        return json.loads(rows(rec, "select settings from rec.model")[0].settings)

    rec.fit("ebcr", k=7)
    rec.fit(neutral=0.2)
    assert (settings()["k"], settings()["neutral"]) == (7, 0.2)
    rec.fit("ebcr")
    assert (settings()["k"], settings()["neutral"]) == (60, 0.5)


def test_a_borrowed_connection_is_left_as_it_was():
    connection = duckdb.connect().execute("create schema mine; use mine; set memory_limit = '1GB'")
    state = """select current_schema(), current_setting('memory_limit'),
        (select count(*) from duckdb_tables() where temporary)"""
    before = connection.execute(state).fetchall()
    with sqlrec.connect(connection) as rec:
        rec.demo()
    assert connection.execute(state).fetchall() == before


def test_results_convert_and_show(rec):
    result = rec.sql("select '<b>' as title, 2 as count")
    assert result[0].count == result[0]["count"] == 2
    assert (
        result.to_pandas().title[0] == result.to_polars()["title"][0] == result.to_arrow()["title"][0].as_py()
    )
    assert "&lt;b&gt;" in result._repr_html_()


def test_a_live_link_into_another_file_is_refused(rec):
    with duckdb.connect("shop.duckdb") as shop:
        shop.execute("create table reviews as select uuid() as customer, 1 as sku, 5 as stars")
    with sqlrec.connect("model.duckdb") as model:
        with pytest.raises(sqlrec.InputError, match="--snapshot"):
            model.link("shop.reviews", attach="shop.duckdb")
        model.link("shop.reviews", attach="shop.duckdb", snapshot=True)
    with sqlrec.connect("model.duckdb") as model:
        assert model.fit()[0].ratings == 1


@pytest.mark.parametrize("holder", [np.array, pd.Series, polars.Series, iter])
def test_users_may_come_in_any_collection(rec, holder):
    rec.fit("baseline")
    assert [row.user_id for row in rec.recommend(holder(["u001", "u002"]), n=1)] == ["u001", "u002"]


def test_columns_that_share_a_name_are_all_kept(rec):
    assert rec.sql("select 1 as a, 2 as a, 3 as a_1").to_dicts() == [{"a": 1, "a_2": 2, "a_1": 3}]


def test_a_title_in_place_of_an_id_is_answered_with_the_id(rec):
    rec.load_items(pd.DataFrame({"item": ["i003"], "title": ["Up"]}))
    rec.fit("baseline")
    with pytest.raises(sqlrec.InputError, match="its id: i003"):
        rec.similar("up")


def test_a_fit_says_when_its_lists_will_be_poor(rec, capsys):
    rec.fit("baseline")
    assert "--ranker ease" in capsys.readouterr().err
    rec.fit("baseline", ranker="prediction")
    assert "--ranker ease" not in capsys.readouterr().err

"""The history of fits, which of them are kept, and going back to one."""

import re

import psycopg
import pytest

import sqlrec
from tests.helpers import cli, frame_of, random_matrix, tuples
from tests.shop import orders

RATINGS = frame_of(random_matrix(1))
LISTS = "select * from rec.top_recommendations order by user_id, rank"


def history(rec):
    return tuples(rec, "select fit_id, is_live from rec.fits order by fit_id")


def with_tables(rec):
    return {int(found[1]) for name in rec._engine.relations() if (found := re.match(r"sqlrec_(\d+)_", name))}


def test_a_rollback_brings_back_the_lists_and_the_settings(anywhere):
    anywhere.load_events(lines := orders())
    anywhere.fit("popular")
    first = tuples(anywhere, LISTS)
    anywhere.fit("again")
    assert tuples(anywhere, LISTS) != first
    assert anywhere.rollback()[0][:2] == (1, "popular")
    assert tuples(anywhere, LISTS) == first
    sizes = (len(lines), 45, 24, lines.time.max(), None)
    columns = "fit_id, is_live, method, interactions, users, items, latest_event, quality"
    assert tuples(anywhere, f"select {columns} from rec.fits order by fit_id") == [
        (1, True, "popular", *sizes),
        (2, False, "again", *sizes),
    ]
    assert anywhere.fit()[0][:2] == (3, "popular")


def test_keep_is_stored_and_a_fit_that_was_rolled_back_is_skipped(rec):
    rec.load(RATINGS)
    for _ in range(3):
        rec.fit("baseline")
    assert with_tables(rec) == {2, 3}
    rec.fit(keep=2)
    rec.rollback()
    rec.fit("baseline", user_reg=1)
    assert (with_tables(rec), rec.info()[0].kept_fits) == ({3, 4, 5}, "3, 4")
    assert [rec.rollback(each)[0].fit_id for each in (None, 4, None, "5", 5)] == [3, 4, 3, 5, 5]
    rec.fit(keep=0)
    assert with_tables(rec) == {6} and history(rec) == [(each, each == 6) for each in range(1, 7)]


def test_a_rollback_that_cannot_be_says_why():
    with sqlrec.connect() as rec:
        rec.load(RATINGS)
    assert "No model is fitted" in cli("rollback", status=1).stderr
    cli("fit", "--method", "baseline")
    assert "no earlier fit" in cli("rollback", status=1).stderr
    cli("fit", "--keep", 0)
    assert "Fit 1 is no longer kept" in cli("rollback", status=1).stderr
    assert "There is no fit 7" in cli("rollback", 7, status=1).stderr
    assert "whole number" in cli("rollback", "last", status=2).stderr
    assert "at least 0" in cli("fit", "--keep", -1, status=2).stderr


def test_a_fit_whose_rules_no_longer_hold_is_not_published_again(rec):
    rec.load(RATINGS)
    rec.sql("create table main.sent as select 'u001' as user_id, 'i001' as item_id")
    rec.fit("baseline", exclude="main.sent")
    rec.fit("baseline")
    rec.sql("drop table main.sent")
    with pytest.raises(sqlrec.StateError, match="--exclude"):
        rec.rollback()
    assert rec.forget("u001") and history(rec) == [(1, False), (2, True)]


@pytest.mark.parametrize("ending", ["drop", "other ids"])
def test_the_history_outlives_the_model_and_the_kept_fits_do_not(rec, ending):
    rec.load(RATINGS)
    rec.fit("baseline", keep=3)
    rec.fit()
    if ending == "drop":
        rec.drop()
    else:
        rec.load(RATINGS.replace("[ui]0*(.)", r"\1", regex=True), replace=True, id_type="integer")
    assert history(rec) == [(1, False), (2, False)]
    assert rec.fit("baseline")[0].fit_id == 3 and with_tables(rec) == {3}
    with pytest.raises(sqlrec.StateError, match="no earlier fit"):
        rec.rollback()


@pytest.mark.parametrize("is_still_logged", [True, False])
def test_a_rollback_cannot_bring_a_forgotten_user_back(anywhere, is_still_logged):
    anywhere.load(RATINGS)
    anywhere.fit("ebcr", store_top=2)
    anywhere.recommend(all=True, n=1, campaign="spring")
    # Without the first user, the second fit gives the others new keys.
    anywhere.load(RATINGS[~RATINGS.user.isin(["u000", *["u003"] * (not is_still_logged)])], replace=True)
    anywhere.fit()
    assert anywhere.forget("u003")[0].exposures_removed == 1
    anywhere.rollback()
    engine = anywhere._engine
    for name, kind in engine.relations().items():
        if kind == "table" and "user_id" in engine.columns(engine.qualified(name)):
            assert not engine.has_rows(engine.qualified(name), "user_id = 'u003'"), name
    assert tuples(anywhere, "select count(distinct user_id) from rec.top_recommendations") == [(13,)]
    assert tuples(anywhere, "select count(*) from rec.user_neighbours where other_id = 'u003'") == [(0,)]
    anywhere.load(RATINGS)
    assert tuples(anywhere, "select count(*) from rec.ratings where user_id = 'u003'") == [(0,)]


def test_a_rollback_keeps_grants_and_a_readers_own_view(postgres_url, schema):
    with (
        sqlrec.connect(postgres_url, schema) as rec,
        psycopg.connect(postgres_url, autocommit=True) as client,
    ):
        rec.load_events(orders())
        rec.fit("popular")
        client.execute(
            f"create role {schema}; grant usage on schema {schema} to {schema};"
            f"create view {schema}.mine as select * from {schema}.top_recommendations;"
            f"grant select on {schema}.mine, {schema}.fits to {schema};"
            f"grant execute on function {schema}.recommend to {schema}; set role {schema}"
        )
        asked = (f"select * from {schema}.mine order by 1, 2", f"select * from {schema}.recommend('u01', 3)")
        before = [client.execute(query).fetchall() for query in asked]
        rec.fit("again")
        rec.rollback()
        assert [client.execute(query).fetchall() for query in asked] == before
        assert client.execute(f"select fit_id from {schema}.fits where is_live").fetchall() == [(1,)]


def test_a_schemas_own_fits_and_exposures_stay(rec):
    rec.sql(
        "create schema rec; create table rec.fits as select 7 as size; create view rec.exposures as select 8"
    )
    rec.load(RATINGS)
    rec.fit("baseline")
    rec.fit()
    rec.recommend(all=True, campaign="spring", holdout=0.5)
    assert rec.rollback()[0].fit_id == 1 and len(rec.effect("spring")) == 4
    rec.drop(all=True)
    assert tuples(rec, "select * from rec.fits, rec.exposures") == [(7, 8)]
    assert set(rec._engine.relations()) == {"fits", "exposures"}

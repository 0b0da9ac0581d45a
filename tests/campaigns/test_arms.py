"""Who is put in which arm, what is recorded, and what is sent."""

import hashlib
import re
import shutil
from datetime import date, datetime

import pytest

import sqlrec
from sqlrec.answers.destinations import Destination
from sqlrec.errors import SettingsError
from tests.helpers import also_on_spark, cli, frame_of, grid, random_matrix, rows, tuples
from tests.shop import orders, stocked

NAME = "it's ${spring} \\ é"
USERS = [f"u{number:02}" for number in range(45)]


def is_control(name, user, share):
    return int(hashlib.md5(f"{name}\x1f{user}".encode()).hexdigest()[:8], 16) < share * 2**32


def exposures(rec, columns="user_id, rank, item_id", condition="true"):
    return sorted(tuples(rec, f"select {columns} from rec.exposures where {condition}"))


def places(lists):
    return sorted((row.user_id, row.rank, row.item_id) for row in lists)


@pytest.fixture
def shop(rec):
    stocked(rec, method="popular", offer="new")
    return rec


def test_every_engine_draws_the_same_holdout_and_measures_it_alike(anywhere, rec, schema, capsys):
    ratings = frame_of(random_matrix(1, users=30)).assign(
        time=lambda rated: 1_700_000_000 + 20_000 * rated.index
    )
    for each, table in ((rec, "rec.mailing"), (anywhere, f"{schema}.mailing")):
        each.load(ratings)
        each.fit("baseline")
        each.recommend(all=True, n=2, campaign=NAME, holdout=0.4, at="2023-12-01T02:00+02:00", into=table)
    plain = places(rec.recommend(all=True, n=2))
    recorded = exposures(anywhere, "user_id, rank, item_id, arm, campaign, fit_id, shown_at")
    assert recorded == [
        (*row, "control" if is_control(NAME, row[0], 0.4) else "treated", NAME, 1, datetime(2023, 12, 1))
        for row in plain
    ]
    assert places(rows(anywhere, "select * from rec.mailing")) == [
        row[:3] for row in recorded if "treated" in row
    ]
    assert capsys.readouterr().err.count("the smallest effect that so many users are likely to show") == 2
    assert list(anywhere.effect(NAME)) == [pytest.approx(row) for row in rec.effect(NAME)]


def test_a_later_call_adds_and_sends_only_new_users_and_a_rerun_sends_the_same(shop):
    first = shop.recommend(USERS[:20], campaign="spring", holdout=0.3, at=date(2024, 3, 1))
    before = exposures(shop, "*")
    assert list(shop.recommend(USERS[:20], campaign="spring", at="2024-03-01 18:00")) == list(first)
    assert not shop.recommend(USERS[:20], campaign="spring", at="2024-03-02")
    shop.fit("trending")
    second = shop.recommend(all=True, campaign="spring", at="2024-03-05")
    assert {row.user_id for row in second} == {
        each for each in USERS[20:] if not is_control("spring", each, 0.3)
    }
    assert exposures(shop, "*", "fit_id = 1") == before
    assert exposures(shop, "distinct user_id", "shown_at = '2024-03-05'") == [(each,) for each in USERS[20:]]


@grid("other", ["trending", "again", "trial"], quick=["again", "trial"])
def test_a_second_arm_gets_the_other_list_under_the_same_rules(target, schema, other):
    with sqlrec.connect(target, schema) as rec, sqlrec.connect(target, f"{schema}_trial") as trial:
        stocked(rec, method="popular", offer="new", where="margin > 0")
        stocked(
            trial,
            method=other.replace("trial", "ease"),
            where="margin > 0",
            **{"offer": "new"} if other != "again" else {},
        )
        against = other.replace("trial", f"{schema}_trial")
        sent = rec.recommend(all=True, n=3, where="shelf = 1", campaign="duel", against=against)
        control = [each for each in USERS if is_control("duel", each, 0.5)]
        own, theirs = (places(each.recommend(all=True, n=3, where="shelf = 1")) for each in (rec, trial))
        control = {row[0] for row in own}.intersection(control)
        expected = [row for row in own if row[0] not in control] + [
            row for row in theirs if row[0] in control
        ]
        assert places(sent) == sorted(expected) == exposures(rec, condition="item_id is not null")
        # Those to whom it has nothing to offer still count in their arm.
        assert exposures(rec, "distinct user_id") == sorted({row[:1] for row in own})


def test_a_rerun_sends_what_was_recorded_even_if_the_lists_have_changed(shop):
    shop.sql("create view main.sent as select user_id, item_id from rec.exposures where arm = 'treated'")
    job = {
        "all": True,
        "n": 2,
        "campaign": "spring",
        "holdout": 0.2,
        "exclude": "main.sent",
        "at": "2024-04-01",
    }
    first = list(shop.recommend(**job))
    assert len(first) > 60 and list(shop.recommend(**job)) == first


def test_a_campaign_cannot_be_moved_to_an_earlier_day_and_its_table_stays(shop, capsys):
    call = {"all": True, "campaign": "spring", "into": "mailing", "replace": True}
    shop.recommend(**call, at="2026-03-01")
    mailing = list(shop.sql("from mailing"))
    with pytest.raises(SettingsError, match="began on 2026-03-01, and its date cannot change"):
        shop.recommend(**call, at="2026-02-28")
    assert mailing and list(shop.sql("from mailing")) == mailing
    assert "goes on past --at" not in capsys.readouterr().err
    shop.recommend(all=True, campaign="backdated", at="2020-01-01")
    assert "goes on past --at" in capsys.readouterr().err


def test_a_segment_of_nobody_starts_no_campaign(shop):
    shop.sql("create table main.nobody as select user_id from rec.events where false")
    assert not shop.recommend(users="main.nobody", campaign="spring", holdout=0.5, against="trending")
    assert not exposures(shop)


def test_an_audience_is_split_too(shop):
    whole = shop.audience("i03", n=20)
    sent = shop.audience("i03", n=20, campaign="pots", holdout=0.5)
    assert list(sent) == [row for row in whole if not is_control("pots", row.user_id, 0.5)]
    assert sent.columns == whole.columns
    assert exposures(shop) == sorted((row.user_id, row.rank, "i03") for row in whole)
    for row in (both := shop.audience("i03", n=20, campaign="duel", against="again")):
        assert (row.item_id != "i03") == is_control("duel", row.user_id, 0.5)
    assert [row.user_id for row in both] == [row.user_id for row in whole]


def test_the_record_and_the_table_are_written_together_or_not_at_all(anywhere, schema):
    anywhere.load(frame_of(random_matrix(1)))
    anywhere.fit("baseline")
    with pytest.raises(sqlrec.DatabaseError):
        anywhere.recommend(all=True, campaign="spring", holdout=0.2, into="nowhere.mailing")
    with pytest.raises(sqlrec.StateError, match="cannot write there"):
        anywhere.recommend(all=True, campaign="spring", into=f"{schema}.exposures", replace=True)
    assert not exposures(anywhere)


@also_on_spark
def test_a_call_that_is_cut_short_is_undone_or_finished(anywhere, engine, schema, monkeypatch):
    def dying(*_):
        raise KeyboardInterrupt

    anywhere.load(frame_of(random_matrix(1)))
    anywhere.fit("baseline")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Destination, "write", dying)
        anywhere.recommend(all=True, n=1, campaign="spring", holdout=0.5, into=f"{schema}.mailing")
    anywhere.migrate()
    names = anywhere._engine.relations()
    assert (len(exposures(anywhere)), "mailing" in names) == ((14, True) if engine == "spark" else (0, False))
    assert not [name for name in names if "outbox" in name]


def test_another_database_gets_the_rows_only_with_the_record(shop):
    with pytest.raises(sqlrec.SqlrecError):
        shop.recommend(all=True, campaign="spring", into="mailing", to_url="sqlite:///absent/crm.db")
    assert not exposures(shop)
    sent = shop.recommend(all=True, campaign="spring", holdout=0.5, into="mailing", to_url="sqlite:///crm.db")
    assert sent[0].rows == len(exposures(shop, condition="arm = 'treated'")) > 0


def test_exposures_have_the_logs_ids_and_survive_a_change_of_their_type(anywhere):
    numbered = orders().replace({"user": {"^u": "1"}, "item": {"^i": "1"}}, regex=True)
    anywhere.load_events(numbered, id_type="integer")
    anywhere.fit("popular")
    anywhere.recommend(101, 999, n=1, campaign="spring")
    with pytest.raises(sqlrec.InputError, match="'guest' is not"):
        anywhere.recommend(102, "guest", campaign="spring")
    joined = "select distinct user_id from rec.exposures join rec.events using (user_id)"
    assert tuples(anywhere, joined) == [(101,)]
    anywhere.load_events(numbered, replace=True, id_type="text")
    assert tuples(anywhere, joined) == [("101",)]
    anywhere.fit("popular")
    anywhere.recommend("guest", n=1, campaign="spring")
    anywhere.load_events(numbered, replace=True, id_type="integer")
    assert exposures(anywhere, "user_id") == [("101",), ("999",), ("guest",)]
    assert anywhere.forget("guest")[0].exposures_removed == 1


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("effect summer", 1, "no campaign 'summer'.*'spring'"),
        ("effect spring --horizon soon", 2, "such as 30d"),
        ("recommend --all --campaign x --holdout 1", 2, "under 1"),
        ("recommend --all --campaign x --holdout 10%", 2, "such as 0.1"),
        ("recommend --all --campaign x --holdout nan", 2, "such as 0.1"),
        ("recommend --all --campaign x --holdout 0", 0, "cannot show any effect"),
        ("recommend --all --campaign x --holdout 0 --against popular", 2, "nobody would get"),
        ("recommend --all --campaign x --against best", 2, "trending, again, or a schema"),
        ("recommend --all --campaign x --at 01/02/2024", 2, "such as 2025-07-01"),
        ("recommend --all --campaign x --output absent/mailing.csv", 1, "cannot be written"),
        ("recommend --all --holdout 0.1", 2, "Name it with --campaign"),
        ("recommend --basket i01 --campaign x", 2, "single users"),
        ("recommend --all --campaign spring --holdout 0.5", 2, "began with --holdout 0.2"),
        ("recommend --all --campaign spring --against again", 2, "arms cannot change"),
    ],
)
def test_each_mistake_gets_a_clear_message(with_a_campaign, arguments, status, said):
    assert re.search(said, cli(*arguments.split(), status=status).stderr)
    with sqlrec.connect() as rec:
        assert exposures(rec, "distinct campaign") == [("spring",), *[("x",)] * (not status)]


@pytest.fixture(scope="module")
def stored_campaign(tmp_path_factory):
    with sqlrec.connect(path := tmp_path_factory.mktemp("campaign") / "shop.duckdb") as rec:
        stocked(rec, method="popular")
        rec.recommend("u01", campaign="spring", holdout=0.2)
    return path


@pytest.fixture
def with_a_campaign(stored_campaign):
    shutil.copy(stored_campaign, "sqlrec.duckdb")

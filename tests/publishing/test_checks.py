"""Which data a nightly `fit`, a `refresh` and a script refuse, and which they let through."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sqlrec
from benchmarks.generator import generate
from tests.export.test_script import run_script
from tests.helpers import cli, frame_of, random_matrix, tuples
from tests.shop import START, grocer, orders

LINES = orders(users=250)
END = LINES.time.max()
STATE = "select fit_id, refreshed_at, (select count(*) from rec.top_recommendations) from rec.model"


def days(number):
    return pd.Timedelta(days=number)


def shuffled(lines):
    return lines.assign(item=np.random.default_rng(0).permutation(lines.item))


def with_stray(lines):
    return pd.concat([lines, lines[:1].assign(time=pd.Timestamp("2099-01-01"))])


BAD = {
    "cut off": (LINES[: len(LINES) // 30], f"had {len(LINES)} rows, and now has {len(LINES) // 30}"),
    "no users": (LINES.assign(user=LINES.user.str[:2]), "had 250 users, and now has 10"),
    "old": (LINES[LINES.time < START + days(76)], "ended on 2024-03-30, and now it ends on 2024-03-16"),
    "old, with a stray row": (with_stray(LINES[LINES.time < START + days(76)]), "now it ends on 2024-03-16"),
    "no times": (LINES.drop(columns="time"), "its rows have no time"),
    "renumbered": (LINES.assign(item=LINES.item + "x"), "Only 0% of what 250 users had taken"),
}
LATER = orders(seed=1, users=250).assign(time=lambda lines: lines.time + days(90))
GOOD = {
    "the same": LINES,
    "growth": pd.concat([LINES, LATER]),
    "a rolling window": pd.concat(
        [LINES[LINES.time >= START + days(60)], LATER[LATER.time < END + days(60)]]
    ),
    "a window that has moved on": LATER,
    "a quiet week": pd.concat([LINES, LINES[:2].assign(time=END + days(7))]),
    "the last day withdrawn": LINES[LINES.time < END.floor("D")],
    "more of the past": pd.concat([LATER.assign(time=LATER.time - days(180)), LINES]),
}


@pytest.mark.parametrize("export", list(BAD))
def test_a_bad_export_is_refused_with_its_figures(rec, export):
    lines, said = BAD[export]
    rec.load_events(LINES)
    rec.fit("popular")
    before = tuples(rec, STATE), rec._engine.relations()
    rec.load_events(lines, replace=True)
    for command in (rec.fit, rec.refresh):
        with pytest.raises(sqlrec.StateError, match=rf"(?s){said}.*--force"):
            command()
    assert (tuples(rec, STATE), rec._engine.relations()) == before


@pytest.mark.parametrize("export", list(GOOD))
def test_a_good_export_passes(rec, export):
    rec.load_events(with_stray(LINES))  # Its correction moves the end back by 75 years.
    rec.fit("popular")
    rec.load_events(GOOD[export], replace=True)
    rec.refresh()
    assert rec.fit()[0].fit_id == 2


def test_ratings_with_no_time_beside_events_are_no_scrambled_past(rec):
    rec.load_events(LINES)
    rec.load(LINES.assign(item=LINES.item + "x", rating=LINES.index % 5).drop(columns=["time", "basket"]))
    rec.fit("baseline", ranker="popular", kinds="rating=0")
    assert rec.fit()[0].fit_id == 2


def test_force_publishes_and_later_nights_are_checked_against_that(anywhere):
    anywhere.load_events(LINES)
    anywhere.fit("popular")
    anywhere.load_events(LINES[:300], replace=True)
    with pytest.raises(sqlrec.StateError, match="now has 300"):
        anywhere.refresh()
    assert anywhere.refresh(force=True)[0].refreshed_users > 200
    assert anywhere.refresh()[0].refreshed_users == 0
    assert tuples(anywhere, "select fit_id, interactions from rec.fits") == [(1, len(LINES))]
    anywhere.load_events(LINES[:100], replace=True)
    with pytest.raises(sqlrec.StateError, match="had 300 rows"):
        anywhere.fit()
    assert anywhere.fit(force=True)[0].fit_id == 2


def test_only_a_fit_that_repeats_the_settings_is_checked():
    with sqlrec.connect() as rec:
        rec.load_events(LINES)
        rec.fit("popular", offer="any")
        rec.load_events(LINES[:100], replace=True)
    for repeating in (
        ["refresh"],
        ["fit"],
        ["fit", "--keep", 3],
        ["fit", "--method", "popular", "--offer", "any"],
    ):
        assert "--force" in cli(*repeating, status=1).stderr
    cli("fit", "--offer", "new")


def test_a_collapse_of_the_lists_quality_is_refused(rec):
    lines = grocer(users=190)[0]  # So few that only the held-out lists can tell.
    rec.load_events(lines)
    was = rec.fit()[0].held_out_ndcg
    assert tuples(rec, "select quality from rec.fits") == [(was,)]
    rec.load_events(shuffled(lines), replace=True)
    with pytest.raises(sqlrec.StateError, match=f"nDCG@10, fell from {was:.4f}"):
        rec.fit()


def test_a_collapse_of_the_predictions_quality_is_refused(rec):
    ratings = generate(12_000)
    rec.load(ratings)
    was = rec.fit(factors=0)[0].held_out_rmse
    assert tuples(rec, "select quality from rec.fits") == [(was,)] and was < 0.9 * ratings.rating.std()
    rec.load(ratings.assign(rating=np.random.default_rng(0).permutation(ratings.rating)), replace=True)
    with pytest.raises(sqlrec.StateError, match=f"RMSE went from {was:.4f}"):
        rec.fit()


def test_a_script_makes_the_same_check_and_joins_the_history(anywhere, engine, target):
    ratings = frame_of(random_matrix(1, users=20))
    anywhere.load(ratings)
    anywhere.fit("baseline", store_top=1)
    anywhere.export("model.sql")
    anywhere.load(ratings[:30], replace=True)
    with pytest.raises(Exception, match=r"now has 30|exit status 3"):
        run_script(engine, target, "model.sql")
    if engine == "duckdb":
        target.execute("rollback")
    assert tuples(anywhere, STATE) == [(1, None, 20)]

    Path("forced.sql").write_text(
        Path("model.sql").read_text().replace("false as is_forced", "true as is_forced")
    )
    for script in ("forced.sql", "model.sql"):
        run_script(engine, target, script)
    listed = "select is_live, interactions from rec.fits order by fitted_at"
    assert tuples(anywhere, listed) == [(False, len(ratings)), (True, 30)]
    assert anywhere.rollback()[0].fit_id == 1


def test_info_says_when_the_data_has_stopped_arriving(rec, capsys):
    now = pd.Timestamp.now("UTC").tz_localize(None)
    for lines, silence in (
        (LINES.assign(time=LINES.time + (now - END) - days(1)), None),
        (with_stray(LINES.assign(time=LINES.time + (now - END) - days(5.5))), 5),
        (LINES.assign(time=now - days(5) - days(7) * (LINES.index % 9)), None),  # It comes weekly.
        (LINES.drop(columns="time"), None),
    ):
        rec.load_events(lines, replace=True)
        assert rec.info()[0].days_without_data == silence
        assert ("stopped arriving" in capsys.readouterr().err) == bool(silence)

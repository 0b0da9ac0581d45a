"""`next` in a shop that is large enough for trees, shortlists, habits and segments."""

import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sqlrec
from sqlrec import tracking
from tests.export.test_script import run_script
from tests.helpers import assert_same, frame_of, listed, parameters, random_matrix, rows, tuples
from tests.serving.calls import called, viewed
from tests.shop import START, grocer, grocer_in, stocked

pytestmark = pytest.mark.xdist_group("grocer")

LINES, ITEMS, CUSTOMERS = grocer()
CUT = START + pd.Timedelta(days=126)
FITTED, LATER = LINES[LINES.time < CUT], LINES[LINES.time >= CUT]
SOME = ["u000", "u001", "u002", "u100", "u425"]  # The last has never come.
THEIRS = f"user_id in ({', '.join(map(repr, SOME))})"


@pytest.fixture(scope="module")
def fitted_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("grocer") / "grocer.duckdb"
    with sqlrec.connect(path) as rec:
        grocer_in(rec, CUT, horizon="14d")
    return path


@pytest.fixture
def shop(fitted_file):
    with sqlrec.connect(shutil.copy(fitted_file, "shop.duckdb"), threads=1) as rec:
        yield rec


def with_hits(lists):
    taken = set(zip(LATER.user, LATER.item, strict=True))
    return lists.assign(hit=[pair in taken for pair in zip(lists.user_id, lists.item_id, strict=True)])


def test_scores_are_chances_for_those_who_stopped_coming_too(shop):
    lists = with_hits(shop.recommend(users=list(FITTED.user.unique())).to_pandas())
    thirds = lists.groupby(pd.qcut(lists.score, 3, labels=False))[["hit", "score"]].mean()
    assert list(thirds.hit / thirds.score) == pytest.approx([1, 1, 1], abs=0.35)
    last_seen = FITTED.groupby("user").time.max()
    is_lapsed = lists.user_id.map(last_seen) < CUT - pd.Timedelta(days=60)
    assert lists.score[is_lapsed].mean() < lists.score[~is_lapsed].mean() / 2


def test_evaluate_and_the_report_show_the_calibration(shop, capsys):
    found = shop.evaluate()[0]
    assert 0.5 < found.calibration_low < found.calibration < found.calibration_high < 2
    assert capsys.readouterr().err.count("share taken") == 5
    assert found.ndcg > found.again_ndcg > found.trending_ndcg
    assert shop.evaluate("trending", horizon="14d")[0].calibration is None
    shop.report("report.html")
    assert "true chances" in Path("report.html").read_text()


def test_the_parts_add_up_with_rows_for_the_trees_and_the_calibration(shop):
    scores = shop.sql(f"select * from rec.recommendations where {THEIRS}").to_pandas()
    parts = shop.sql(f"select * from rec.reasons where {THEIRS}").to_pandas()
    summed = parts.groupby(["user_id", "item_id"]).contribution.sum()
    assert len(scores) == 5 * 160 and ((scores.score > 0) & (scores.score < 1)).all()
    assert dict(summed) == pytest.approx(dict(np.log(scores.set_index(["user_id", "item_id"]).score)))
    assert {"trees", "calibration", "sort", "again"} <= set(parts.signal)
    # The trees correct the first fifty, and the calibration changes no order.
    ranked = scores[scores.user_id == "u001"].sort_values("rank").item_id
    theirs = parts[parts.user_id == "u001"]
    assert set(theirs.item_id[theirs.signal == "trees"]) == set(ranked[:50])
    results = theirs[theirs.signal != "calibration"].groupby("item_id").contribution.sum()
    assert results[ranked[:70]].round(9).is_monotonic_decreasing


@pytest.mark.parametrize("seed", range(6))
def test_a_batch_gives_the_live_list_under_any_rules(shop, seed):
    draw = np.random.default_rng(seed)
    n, offer = int(draw.choice([3, 10, 60, 130])), ["any", "new", "again"][seed % 3]
    where, boost = (
        draw.choice(["true", "aisle = 6", "price > 45"]),
        draw.choice(["1", "price", "1.0 / price"]),
    )
    rules = {"where": where, "boost": boost} if seed else {}
    is_had = "(user_id, item_id) in (select (user_id, item_id) from rec.events)"
    offered = {"any": "true", "new": f"not {is_had}", "again": is_had}[offer]
    expected = f"""
        select user_id, item_id, score * {rules.get("boost", 1)} as boosted
        from (select * from rec.recommendations where {THEIRS}) join rec.items using (item_id)
        where {rules.get("where", "true")} and {offered}
        qualify row_number() over (partition by user_id order by round(ln(boosted), 9) desc, item_id) <= {n}
        order by user_id, round(ln(boosted), 9) desc, item_id"""
    found = shop.recommend(*SOME, n=n, offer=offer, **rules)
    assert_same([(row.user_id, row.item_id, row.score) for row in found], tuples(shop, expected))


def test_an_audience_is_sorted_by_the_same_chances(shop):
    found = shop.audience("i081", n=500)
    live = f"select user_id, score from rec.recommendations where {THEIRS} and item_id = 'i081'"
    assert {row.user_id: row.score for row in found if row.user_id in SOME} == pytest.approx(
        dict(tuples(shop, live))
    )
    assert [row.score for row in found] == sorted((row.score for row in found), reverse=True)
    assert {row.user_id for row in shop.audience("i081", n=500, offer="again")} == set(
        FITTED.user[FITTED.item == "i081"]
    )


def test_a_customer_with_no_events_gets_their_segments_list_at_once(shop):
    shop.sql("insert into rec.users values ('walk-in', 'south'), ('from afar', null)")
    for user, is_south in (("u420", False), ("u421", True), ("walk-in", True)):
        assert {item >= "i080" for item in listed(shop, user, n=8)} == {is_south}
    unknown, undescribed = shop.recommend("nobody"), shop.recommend("from afar")
    assert_same([row[1:5] for row in unknown], [row[1:5] for row in undescribed])
    taken = LATER.groupby("item").user.nunique() / FITTED.user.nunique()
    assert sum(row.score for row in unknown) == pytest.approx(
        taken[[row.item_id for row in unknown]].sum(), rel=0.3
    )
    shop.sql("update rec.users set store = 'north' where user_id = 'u421'")
    assert shop.refresh()[0].refreshed_users == 3
    assert max(
        tuples(shop, "select item_id from rec.top_recommendations where user_id = 'u421' and rank <= 8")
    ) < ("i080",)


def test_an_inserted_event_counts_at_once(shop):
    def chance():
        return {row.item_id: row.score for row in shop.recommend("u000", n=160)}["i159"]

    before = chance()
    shop.sql(f"insert into rec.events (user_id, item_id, occurred_at) values ('u000', 'i159', '{CUT}')")
    assert chance() > 2 * before


def test_again_lists_habits_and_calls_them_due_only_if_they_are(shop, capsys):
    times, said = FITTED.groupby(["user", "item"]).time, []
    gaps = (times.max() - times.min()) / (times.size() - 1)
    waited = (FITTED.time.max() - times.max()) / gaps
    is_due = (times.size() >= 3) & waited.between(1, 3)
    for row in shop.recommend(all=True, offer="again", n=3):
        said.append(row.reason.startswith("You are due"))
        assert row.via_item_id == row.item_id and said[-1] == is_due[row.user_id, row.item_id], row
    assert 0.1 < np.mean(said) < 0.9
    assert not shop.recommend("nobody", offer="again") and "no list" in capsys.readouterr().err


@pytest.mark.parametrize("method", ["next", "trending", "ease"])
def test_again_is_stored_and_judged_under_any_ranker(rec, method):
    stocked(rec, method=method, offer="again")
    stored = "select user_id, rank, item_id from rec.{} where rank <= 10 order by 1, 2"
    assert tuples(rec, stored.format("top_recommendations")) == tuples(rec, stored.format("recommendations"))
    assert not tuples(rec, "select * from rec.recommendations anti join rec.events using (user_id, item_id)")
    assert len(rows(rec, "select * from rec.popular_items")) == 24
    assert rec.evaluate()[0].new_ndcg is None


def test_again_serves_ratings_too(rec):
    rec.load(ratings := frame_of(random_matrix(1, users=40, items=24)))
    rec.fit("blend")
    assert set(listed(rec, "u003", n=99, offer="again")) == set(ratings.item[ratings.user == "u003"])


def test_a_list_of_what_was_had_has_true_chances_though_the_fit_offered_only_new_items(rec):
    once = LINES.drop_duplicates(["user", "item"])
    rec.load_events(once)
    assert rec.fit(store_top=0)[0].offer == "new"
    assert max(row.score for row in rec.recommend(*SOME, offer="again")) < 0.01


def test_a_visitor_gets_what_is_trending(rec):
    fad = LATER.drop_duplicates("user")[:25].assign(item="fad", time=LINES.time.max())
    rec.load_events(pd.concat([LINES, fad]))
    rec.fit(store_top=0)
    assert (
        listed(rec, "nobody")[0]
        == "fad"
        != tuples(rec, "select item_id from rec.popular_items where rank = 1")[0][0]
    )


def test_fit_shows_its_figures_and_its_progress(shop, capsys, monkeypatch):
    monkeypatch.setattr(tracking, "_SECONDS_BETWEEN_REPORTS", 0)
    found, said = shop.fit()[0], capsys.readouterr().err
    assert found.held_out_ndcg > found.again_ndcg > found.trending_ndcg
    assert f"trending {found.trending_ndcg:.4f}, again {found.again_ndcg:.4f}" in said
    assert "go by the sum with trees" in said
    phases, shares = zip(*re.findall(r"(.*) \((\d+)% of the fit\)", said), strict=True)
    assert list(map(int, shares)) == sorted(map(int, shares)) and int(shares[0]) < 5 and int(shares[-1]) > 85
    assert {"Learning from held-out events, cut 2 of 2", "Linking items", "Storing the lists"} <= set(phases)


def test_a_stage_that_does_worse_is_not_used(rec, capsys):
    """One week everybody buys again, and the next they avoid what they have had."""
    draw, lines, appeal = np.random.default_rng(0), [], 0.85 ** np.arange(40)
    for user in range(150):
        had = draw.choice(40, 6, replace=False, p=appeal / appeal.sum())
        others = appeal * ~np.isin(np.arange(40), had)
        lines += [(user, item, 7 * draw.integers(6)) for item in had]
        lines += [(user, had[0], 42), (user, draw.choice(40, p=others / others.sum()), 49)]
    log = pd.DataFrame(lines, columns=["user", "item", "time"])
    rec.load_events(log.assign(time=START + pd.to_timedelta(log.time, "D")))
    found, numbers = rec.fit(horizon="7d", offer="any")[0], parameters(rec)
    assert numbers["sum_ndcg"] < found.trending_ndcg == found.held_out_ndcg
    assert "go by trending" in capsys.readouterr().err and not [
        name for name in numbers if name.startswith("tree_")
    ]
    assert listed(rec, "7") == [row.item_id for row in rec.trending()]


def test_every_engine_fits_the_same_trees(shop, anywhere, engine):
    grocer_in(anywhere, CUT, horizon="14d")
    assert parameters(anywhere) == pytest.approx(parameters(shop), abs=1e-5)
    for relation in ("top_recommendations", "recommendations"):
        lists = f"select user_id, rank, item_id, reason from rec.{relation} where {THEIRS} order by 1, 2"
        assert_same(rows(anywhere, lists), rows(shop, lists))


def test_a_script_carries_the_trees_and_the_segments(shop, anywhere, engine, target, schema):
    shop.export("model.sql", engine=engine)
    script = Path("model.sql")
    script.write_text(re.sub(r'(["`])rec\1', rf"\1{schema}\1", script.read_text()))
    anywhere.load_events(FITTED)
    anywhere.load_items(ITEMS)
    anywhere.load_users(CUSTOMERS)
    run_script(engine, target, "model.sql")
    lists = "select * from rec.top_recommendations order by 1, 2"
    assert_same(rows(anywhere, lists), rows(shop, lists))
    for user in SOME if engine != "spark" else ():
        for n in (10, 160):
            assert_same(called(anywhere, f"recommend('{user}', {n})"), viewed(shop, user, n))

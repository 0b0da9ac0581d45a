"""`effect`, beside an independent count and the textbook's formulas."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sqlrec
from sqlrec.estimators.experiments import Arm, difference, least_detectable
from tests.helpers import cli, rows, tuples

START, DAY = pd.Timestamp("2024-03-01"), pd.Timedelta(days=1)
MEASURES = ["buyers", "events", "listed_items", "amount"]


def log(users=160):
    """Customers of unequal appetite, some of whom stop. Each line is one unit, and a fifth go back."""
    draw, lines = np.random.default_rng(0), []
    for user in range(users):
        for day in np.flatnonzero(draw.random(100 if user % 4 else 60) < draw.uniform(0.05, 0.6)):
            item, time = draw.integers(12), START + (day - 70) * DAY
            lines.append((f"u{user}", f"i{item}", time, draw.choice(["purchase", "view"]), 1, item + 0.5))
            if lines[-1][3] == "purchase" and draw.random() < 0.2:
                lines.append((*lines[-1][:2], time + 3 * DAY, "purchase", -1, -item - 0.5))
    return pd.DataFrame(lines, columns=["user", "item", "time", "kind", "quantity", "amount"])


def counted(lines, exposed, first_day, last_day):
    found = []
    for (user, arm, shown), listed in exposed.groupby(["user_id", "arm", "shown_at"]):
        own = lines[(lines.user == user) & (lines.kind == "purchase")]
        own = own[own.time.between(shown + first_day * DAY, shown + last_day * DAY, "left")]
        kept = pd.Series(0, own.item.unique())
        for (_, item), gained in own.groupby(["time", "item"]).quantity.sum().items():
            kept[item] = max(kept[item] + gained, 0)
        on_list = kept[kept.index.isin(listed.item_id)].sum()
        found.append((arm, kept.sum() > 0, kept.sum(), on_list, own.amount.sum()))
    return pd.DataFrame(found, columns=["arm", *MEASURES]).astype(dict.fromkeys(MEASURES, float))


def begun(rec, lines, holdout=0.4):
    rec.load_events(lines)
    rec.fit("popular", offer="any")
    first = sorted(set(lines.user))[:100]
    rec.recommend(first, n=3, campaign="spring", holdout=holdout, at=START)
    rec.recommend(all=True, n=3, campaign="spring", at=START + 5 * DAY)
    return rows(rec, "select * from rec.exposures").to_pandas()


def test_the_figures_equal_an_independent_count(anywhere, capsys):
    exposed = begun(anywhere, lines := log())
    after, before = counted(lines, exposed, 0, 14), counted(lines, exposed, -56, 0)
    assert (after.buyers == 0).sum() > 40 and (after.amount < 0).any() and len(after) == lines.user.nunique()
    capsys.readouterr()
    for row, measure in zip(effect := anywhere.effect("spring", horizon="14d"), MEASURES, strict=True):
        y, x, is_treated = after[measure], before[measure], after.arm == "treated"
        theta = np.polyfit(*(each - each.groupby(after.arm).transform("mean") for each in (x, y)), 1)[0]
        arms = [(y - theta * x)[is_treated == side] for side in (True, False)]
        welch, gap = stats.ttest_ind(*arms, equal_var=False), arms[0].mean() - arms[1].mean()
        pooled = pd.concat(each - each.mean() for each in arms).var() * sum(1 / len(each) for each in arms)
        spread = stats.t(welch.df, gap, max(gap / welch.statistic, pooled**0.5))
        means, p_value = (y[is_treated].mean(), y[~is_treated].mean()), 2 * min(spread.cdf(0), spread.sf(0))
        assert row == pytest.approx((measure, *means, gap, *spread.interval(0.95), p_value))
    assert "too small to tell" in effect.remark and not capsys.readouterr().err


@pytest.mark.parametrize(("amount", "verb"), [(30, "earned"), (-30, "lost")])
def test_a_planted_effect_is_recovered_and_said(amount, verb):
    with sqlrec.connect() as rec:
        treated = begun(rec, log()).query("arm == 'treated'").user_id.nunique()
        was = rec.effect("spring")[3].difference
        rec.sql(f"""insert into rec.events (user_id, item_id, occurred_at, kind, quantity, amount)
            select user_id, 'gift', shown_at, 'purchase', sign({amount}), {amount}
            from rec.exposures where arm = 'treated' and rank = 1""")
    *table, blank, sentence = cli("effect", "spring").stdout.splitlines()
    assert (len(table), blank) == (6, "")
    assert f"{verb} about {round(abs(was + amount) * treated, -1):,.0f} in amount" in sentence
    as_json = cli("effect", "spring", "--format", "json")
    found = json.loads(as_json.stdout)[3]
    assert found["difference"] == pytest.approx(was + amount) and found["low"] < amount < found["high"]
    assert sentence in as_json.stderr


@pytest.mark.parametrize(
    ("done", "events", "amount"),
    [
        ([("purchase", 3, 30), ("purchase", -1, -10)], 1, 20),
        ([("purchase", 2, 20), ("refund", 2, 20)], 0, 0),
        ([("purchase", 2, 20), ("refund", 1, None)], 1, 10),
        ([("purchase", 2, 20), ("purchase", 1, 10), ("refund", None, None)], 0, 0),
        ([("purchase", -1, -10)], 0, -10),
        ([("purchase", -1, -10), ("refund", None, None), ("purchase", 1, 12)], 1, 2),
        ([("purchase", 0, 0), ("add_to_cart", 1, 10), ("impression", None, 10)], 0, 0),
        ([("purchase", 0.5, 4), ("dislike", None, None), ("remove_from_cart", 1, 4)], 1, 4),
    ],
)
def test_each_way_to_write_a_return_is_netted(rec, done, events, amount):
    lines = pd.DataFrame(done, columns=["kind", "quantity", "amount"]).assign(user="a", item="x")
    rec.load_events(lines[:1].assign(user="b", kind="purchase", quantity=1, time=START - DAY))
    rec.fit("popular")
    rec.recommend("a", campaign="spring", at=START)
    rec.load_events(lines.assign(time=START + DAY * lines.index))
    effect = rec.effect("spring")
    assert [row.treated for row in effect] == pytest.approx([events, events, events, amount])
    assert "no control" in effect.remark


def test_it_warns_of_an_open_horizon_uneven_arms_and_a_log_that_begins_late(rec, capsys):
    begun(rec, lines := log())
    assert "too early" in rec.effect("spring", horizon="60d").remark
    assert "has not passed for 159 of the 159" in capsys.readouterr().err
    assert "too early" not in rec.effect("spring", horizon="30d").remark
    assert "has not passed for 59 of the 159" in capsys.readouterr().err
    for (user,) in tuples(rec, "select distinct user_id from rec.exposures where arm = 'control' limit 45"):
        rec.sql(f"delete from rec.sqlrec_exposures where user_id = '{user}'")
    rec.drop()
    rec.load_events(lines[lines.time >= START + 7 * DAY].drop(columns="amount"), replace=True)
    assert rec.effect("spring")[3] == ("amount", *[None] * 6)
    said = capsys.readouterr().err
    assert "do not match the share" in said and "the data only on 2024-03-08" in said
    rec.load_events(lines.assign(user="new-" + lines.user), replace=True)
    assert "too small" in rec.effect("spring").remark and "None of its users" in capsys.readouterr().err


def test_in_a_log_of_dates_the_first_days_orders_do_not_pass_for_earlier_ones(rec):
    rec.load_events(log(60))
    rec.fit("popular", offer="any")
    rec.recommend(all=True, campaign="spring", holdout=0.5, at=START + DAY / 2)
    before = list(rec.effect("spring"))
    rec.sql(f"""insert into rec.events (user_id, item_id, occurred_at, kind, amount)
        select user_id, item_id, '{START}', 'purchase', 50 from rec.exposures where arm = 'treated'""")
    assert list(rec.effect("spring")) == [pytest.approx(row) for row in before]


def test_what_is_no_product_earns_nothing(rec):
    exposed = begun(rec, lines := log(60))
    rec.fit(ignore="item_id = 'i11'")
    expected = counted(lines[lines.item != "i11"], exposed, 0, 14).query("arm == 'treated'").amount.mean()
    assert rec.effect("spring")[3].treated == pytest.approx(expected)


def arm_of(x, y):
    return Arm(
        len(y), np.count_nonzero(y), y.mean(), x.mean(), y.var(), x.var(), np.cov(x, y, bias=True)[0, 1]
    )


@pytest.mark.parametrize(("rate", "most"), [(3, 0.97), (0.01, 1)])
def test_intervals_cover_nothing_as_often_as_they_claim_even_where_few_buy(rate, most):
    draw = np.random.default_rng(0)
    x, y = draw.poisson(rate * draw.exponential(size=1000) * [[4], [1]]).astype(float)
    splits = (draw.random(1000) < 0.1 for _ in range(1000))
    found = [difference(arm_of(x[~held], y[~held]), arm_of(x[held], y[held])) for held in splits]
    assert 0.93 <= np.mean([each.low <= 0 <= each.high for each in found]) <= most


def test_a_few_big_spenders_do_not_make_an_empty_campaign_look_as_if_it_earned():
    draw = np.random.default_rng(0)
    x, y = (draw.random((2, 2000)) < 0.1) * draw.lognormal(3, 1.2, (2, 2000))
    splits = (draw.random(2000) < 0.1 for _ in range(1000))
    found = [difference(arm_of(x[~held], y[~held]), arm_of(x[held], y[held])) for held in splits]
    assert max(np.mean([(each.low > 0, each.high < 0) for each in found], axis=0)) < 0.03


def test_the_smallest_effect_is_found_four_times_in_five():
    draw, found = np.random.default_rng(0), []
    for _ in range(600):
        x, y = draw.normal(size=500) + draw.normal(size=(2, 500))
        control = arm_of(x[:100], y[:100])
        planted = least_detectable(arm_of(x[100:], y[100:]), control)
        found.append(difference(arm_of(x[100:], y[100:] + planted), control).low > 0)
    assert np.mean(found) == pytest.approx(0.8, abs=0.05)

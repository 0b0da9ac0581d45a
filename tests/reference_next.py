"""The recipe for `next` stated again in pandas and NumPy, for the small shop. It has no trees."""

import numpy as np
import pandas as pd
from scipy.special import expit, logsumexp

from tests.shop import ITEMS, START

WAYS = {"last": lambda age: 0.25**age, "recent": lambda age: 0.5 ** (age / 3), "all": lambda age: 1.0}


def _occasions(events):
    rows = events.assign(
        item=events.item.str[1:].astype(int), day=(events.time - START) / pd.Timedelta(days=1)
    )
    rows = rows.drop_duplicates(["user", "item", "time"])
    rows = rows.assign(age=rows.groupby("user").time.rank(method="dense", ascending=False) - 1)
    return rows.assign(size=rows.groupby(["user", "age"]).item.transform("size"))


def _first(strengths, n):
    places = np.argsort(np.argsort(-np.log(strengths + 1e-99).round(7), kind="stable"))
    return places < n


def links(events, has_horizon):
    """With so few items, only the hops and the walks are cut."""
    rows, found = _occasions(events), {name: np.zeros((24, 24)) for name in ("together", "follows", "near")}
    rows["fresh"] = 0.05 + 0.5 ** ((rows.day.max() - rows.day) / 40) if has_horizon else 1
    for _, own in rows.groupby("user"):
        latest = own.sort_values("age").drop_duplicates("item")
        found["together"][np.ix_(latest.item, latest.item)] += latest.fresh.to_numpy() / np.sqrt(
            len(latest) + 1
        )
        for one in own.itertuples():
            for other in own.itertuples():
                gap, share = one.age - other.age, other.fresh / np.sqrt(one.size * other.size)
                found["follows"][one.item, other.item] += share / gap if 1 <= gap <= 5 else 0
                found["near"][one.item, other.item] += share / max(abs(gap), 1) if abs(gap) <= 5 else 0
    sizes, others = np.sqrt(rows.groupby("item").user.nunique().to_numpy() + 5), 1 - np.eye(24)
    found = {name: others * sums / np.outer(sizes, sizes) for name, sums in found.items()}
    hops = found["near"] * _first(sum(found.values()), 10)
    hops /= hops.sum(1, keepdims=True)
    walks = others * (hops @ hops)
    words = ITEMS.title.str.lower().str.get_dummies(" ").to_numpy(float, copy=True)
    words *= np.log(24 / words.sum(0))
    words /= np.linalg.norm(words, axis=1, keepdims=True)
    return found | {
        "walk": walks * _first(walks, 15),
        "alike": others * (words @ words.T),
        "again": np.eye(24),
    }


def _of_items(events):
    rows, days = _occasions(events), (events.time - START) / pd.Timedelta(days=1)
    end, span = days.max(), days.max() - np.quantile(days, 0.1, method="inverted_cdf")
    pairs = rows.groupby(["item", "user"]).day.agg(["min", "max", "size"])
    counts = {"popular": pairs.groupby("item").size()}
    for name, first_timers, halvings in (("trending", "adopted", 10), ("rising", "newcomers", 50)):
        counts[name] = (0.5 ** (halvings * (end - days) / span)).groupby(events.item).sum()
        counts[first_timers] = (0.5 ** (halvings * (end - pairs["min"]) / span)).groupby("item").sum()
    repeated, gaps = pairs["size"] > 1, np.log1p((pairs["max"] - pairs["min"]) / (pairs["size"] - 1))

    def shrunk(values, usual):
        return ((values.groupby("item").sum() + 5 * usual) / (values.groupby("item").count() + 5)).to_numpy()

    own = {name: np.log1p(each.to_numpy()) for name, each in counts.items()}
    return (
        own,
        np.log(shrunk(repeated, (repeated.sum() + 1) / (len(pairs) + 2))),
        shrunk(gaps, gaps.mean()),
        end,
    )


def scores(events, user, fitted, has_horizon):
    """Each item's weighted sum, and its chance."""
    signals, item_repeats, item_gaps, end = _of_items(events)
    history = _occasions(events[events.user == user])
    now, occasions = end if has_horizon else history.day.max(), history.age.max() + 1
    for item, own in history.groupby("item"):
        gaps, since = len(own) - 1, np.log1p(now - own.day.max())
        usual = (gaps * np.log1p(np.ptp(own.day) / max(gaps, 1)) + item_gaps[item]) / (gaps + 1)
        habit = {
            "seen": 1,
            "had": 1,
            "times": np.log(len(own)),
            "occasions_since": np.log1p(own.age.min()),
            "days_since": since,
            "own_occasions": np.log(occasions),
            "share": np.log(0.002 + (0.9**own.age).sum() / (0.9 ** np.arange(occasions)).sum()),
            "item_repeats": item_repeats[item],
            "user_repeats": np.log((len(history) - history.item.nunique() + 1) / (len(history) + 2)),
            "early": max(usual - since, 0),
            "late": max(since - usual, 0),
            **{f"own_{name}": signals[name][item] for name in ("popular", "trending", "rising")},
        }
        for name, value in habit.items():
            signals.setdefault(name, np.zeros(24))[item] = value
    shares = {way: np.bincount(history.item, history.age.map(weigh), 24) for way, weigh in WAYS.items()}
    for name, table in links(events, has_horizon).items():
        for way, weights in shares.items():
            signals[f"{name}_{way}"] = np.log1p(
                weights / weights.sum() @ table / fitted[f"{name}_{way}_scale"]
            )
    for column in ("shelf", "margin"):
        sorts, users = pd.get_dummies(ITEMS[column]).to_numpy(float), np.expm1(signals["popular"])
        leanings = shares["all"] / shares["all"].sum() @ sorts / ((users @ sorts + 1) / (users.sum() + 1))
        signals[f"sort_{fitted[f'items.{column}']:.0f}"] = sorts @ np.log1p(leanings)
    totals = sum(fitted[f"{name}_weight"] * signal for name, signal in signals.items())

    competing = totals[signals["had"] <= fitted["learned_repeats"]]
    terms = {"intercept": 1, "cutoff": competing.min(), "mass": logsumexp(competing)}
    terms |= {"user_events": np.log(len(history)), "user_occasions": np.log(occasions)}
    terms |= {"idle_days": np.log1p(now - history.day.max())}
    knee, lead = (
        sum(fitted[f"calibration_{name}"] * term for name, term in terms.items()),
        totals - terms["cutoff"],
    )
    below = expit(knee) * np.exp(fitted["calibration_below"] * lead)
    return totals, np.where(lead > 0, expit(knee + fitted["calibration_above"] * lead), below)

"""A small seeded shop, and the recipe for `next` stated again in pandas and NumPy."""

import numpy as np
import pandas as pd

START = pd.Timestamp("2024-01-01")
ITEMS = pd.DataFrame(
    {
        "item": [f"i{n:02}" for n in range(24)],
        "title": [
            f"{('Red', 'Blue', 'Green')[n % 3]} {('pot', 'cup', 'mat', 'tin')[n // 6]} no{n}"
            for n in range(24)
        ],
        "shelf": [None if n % 11 == 10 else n % 4 for n in range(24)],
        "margin": [n % 5 / 4 for n in range(24)],
    }
)
WAYS = {"last": lambda age: 0.25**age, "recent": lambda age: 0.5 ** (age / 3), "all": lambda age: 1.0}


def orders(seed=0, users=45):
    """Each basket tends to start just after the last one's end."""
    draw, lines = np.random.default_rng(seed), []
    for user in range(users):
        item = draw.integers(24)
        for day in sorted(draw.choice(90, draw.integers(2, 7), replace=False)):
            time = START + pd.Timedelta(days=day, minutes=user)
            for _ in range(draw.integers(1, 4)):
                item = (item + draw.choice([1, 1, 1, 2, 7, -3])) % 24
                lines.append((f"u{user:02}", f"i{item:02}", time, f"b{user}-{day}"))
    return pd.DataFrame(lines, columns=["user", "item", "time", "basket"])


def stocked(rec, events=None, **options):
    rec.load_events(orders() if events is None else events)
    rec.load_items(ITEMS)
    return rec.fit(**options)[0]


def _steps(events):
    steps = events.assign(item=events.item.str[1:].astype(int)).drop_duplicates(["user", "item", "time"])
    steps["age"] = steps.groupby("user").time.rank(method="dense", ascending=False) - 1
    return steps.assign(size=steps.groupby(["user", "age"]).item.transform("size"))


def links(events):
    """With under 30 items, no list of links is cut."""
    steps, found = _steps(events), {name: np.zeros((24, 24)) for name in ("together", "follows", "near")}
    for _, own in steps.groupby("user"):
        taken = own.item.unique()
        found["together"][np.ix_(taken, taken)] += 1 / np.sqrt(len(taken) + 1)
        for one in own.itertuples():
            for other in own.itertuples():
                gap, share = one.age - other.age, 1 / np.sqrt(one.size * other.size)
                found["follows"][one.item, other.item] += share / gap if 1 <= gap <= 5 else 0
                found["near"][one.item, other.item] += share / max(abs(gap), 1) if abs(gap) <= 5 else 0
    sizes, others = np.sqrt(steps.groupby("item").user.nunique().to_numpy() + 5), 1 - np.eye(24)
    found = {name: others * sums / np.outer(sizes, sizes) for name, sums in found.items()}
    hops = found["near"] / found["near"].sum(1, keepdims=True)
    words = ITEMS.title.str.lower().str.get_dummies(" ").to_numpy(float, copy=True)
    words *= np.log(24 / words.sum(0))
    words /= np.linalg.norm(words, axis=1, keepdims=True)
    return found | {"walk": others * (hops @ hops), "alike": others * (words @ words.T), "again": np.eye(24)}


def log_scores(events, user, fitted):
    seconds = (events.time - START).dt.total_seconds()
    spans_ago = (seconds.max() - seconds) / (seconds.max() - np.quantile(seconds, 0.1, method="inverted_cdf"))
    own = {
        "popular": events.groupby("item").user.nunique(),
        "trending": (0.5 ** (10 * spans_ago)).groupby(events.item).sum(),
        "rising": (0.5 ** (50 * spans_ago)).groupby(events.item).sum(),
    }
    total = sum(fitted[f"{name}_weight"] * np.log1p(signal.to_numpy()) for name, signal in own.items())
    history = _steps(events[events.user == user])
    for way, weigh in WAYS.items():
        weights = np.bincount(history.item, history.age.map(weigh), 24)
        for name, table in links(events).items():
            x = weights / weights.sum() @ table
            total = total + fitted[f"{name}_{way}_weight"] * np.log1p(x / fitted[f"{name}_{way}_scale"])
    return total

"""Seeded ratings with the skew of real ones: a few items and users account for most of them."""

import numpy as np
import pandas as pd

_TASTES = 8
_RATINGS_PER_USER = 100
_EVENTS_PER_USER = 20
_AISLES = 50


def generate(ratings: int, seed: int = 0) -> pd.DataFrame:
    """Activity is log-normal and popularity Zipf-Mandelbrot; stars come from biases, tastes and noise."""
    draw = np.random.default_rng(seed)
    users, items = max(ratings // _RATINGS_PER_USER, 50), int(5 * ratings**0.5)
    activity = draw.lognormal(0, 1, users)
    popularity = 1 / (np.arange(items) + items / 100)
    pairs = np.empty(0, dtype=np.int64)
    while len(pairs) < ratings:
        user = draw.choice(users, ratings // 2, p=activity / activity.sum())
        item = draw.choice(items, ratings // 2, p=popularity / popularity.sum())
        pairs = np.union1d(pairs, user * items + item)
    user, item = np.divmod(draw.permutation(pairs)[:ratings], items)

    stars = (
        3.5
        + draw.normal(0, 0.4, users)[user]
        + draw.normal(0, 0.5, items)[item]
        + draw.normal(0, 0.7, ratings)
    )
    for _ in range(_TASTES):
        stars += draw.normal(0, 0.45, users)[user] * draw.normal(0, 0.45, items)[item]
    return pd.DataFrame({"user": user, "item": item, "rating": stars.round().clip(1, 5)})


def generate_events(events: int, seed: int = 0) -> pd.DataFrame:
    """A year of a shop's log: twenty events for the average user, who keeps mostly to two of fifty aisles."""
    draw = np.random.default_rng(seed)
    users, in_aisle = max(events // _EVENTS_PER_USER, 50), max(int(10 * events**0.5) // _AISLES, 2)
    activity, popularity = draw.lognormal(0, 1, users), 1 / (np.arange(in_aisle) + in_aisle / 100)
    user = draw.choice(users, events, p=activity / activity.sum())
    favourite = draw.integers(_AISLES, size=(users, 2))[user, draw.integers(2, size=events)]
    aisle = np.where(draw.random(events) < 0.8, favourite, draw.integers(_AISLES, size=events))
    item = aisle * in_aisle + draw.choice(in_aisle, events, p=popularity / popularity.sum())
    return pd.DataFrame(
        {"user": user, "item": item, "time": 1_700_000_000 + draw.integers(365 * 86400, size=events)}
    )


def generate_catalogue(items: int, seed: int = 0) -> pd.DataFrame:
    """Titles of five words, of which a few are common and most are rare; a brand; and a category."""
    draw, commonness = np.random.default_rng(seed), 1 / (np.arange(20_000) + 10)
    words = draw.choice(len(commonness), (items, 5), p=commonness / commonness.sum())
    return pd.DataFrame(
        {
            "item_id": np.arange(items),
            "title": [" ".join(f"word{word}" for word in title) for title in words],
            "brand": [f"brand{brand}" for brand in draw.integers(2000, size=items)],
            "category": [f"aisle{aisle}" for aisle in draw.integers(_AISLES, size=items)],
        }
    )

"""A small seeded shop, and a larger one with habits and segments."""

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


def grocer(seed=0, users=420):
    """Its lines, items and customers. Each buys a few staples at their own pace, and tries other things.

    A customer tries mostly their store's aisles. A third of them stop coming, and ten have never come.
    """
    draw, lines = np.random.default_rng(seed), []
    appeal = 1 / (np.arange(20) + 3)
    for user in range(users):
        aisles = 4 * (user % 2) + draw.choice(4, 2, replace=False)

        def tried(aisles=aisles):
            aisle = draw.choice(aisles) if draw.random() < 0.9 else draw.integers(8)
            return 20 * aisle + draw.choice(20, p=appeal / appeal.sum())

        staples = {tried(): draw.choice([14, 28, 42]) for _ in range(3)}
        bought = {item: -draw.integers(gap) for item, gap in staples.items()}
        last_day = draw.integers(30, 140) if user % 3 == 0 else 140
        for day in np.flatnonzero(draw.random(last_day) < 0.1):
            due = [
                item for item, gap in staples.items() if day - bought[item] >= gap * draw.uniform(0.8, 1.2)
            ]
            bought |= dict.fromkeys(due, day)
            time = START + pd.Timedelta(days=day, minutes=user)
            lines += [(f"u{user:03}", f"i{item:03}", time, f"b{user}-{day}") for item in {*due, tried()}]
    keys = np.arange(160)
    items = pd.DataFrame(
        {"item": [f"i{n:03}" for n in keys], "aisle": keys // 20, "price": 1 + keys * 7 % 59}
    )
    customers = {
        "user": [f"u{n:03}" for n in range(users + 10)],
        "store": ["north", "south"] * (users // 2 + 5),
    }
    return (
        pd.DataFrame(lines, columns=["user", "item", "time", "basket"]),
        items.assign(title=[f"Brand{n % 13} thing {n}" for n in keys]),
        pd.DataFrame(customers),
    )


def grocer_in(rec, until=None, **options):
    lines, items, customers = grocer()
    rec.load_events(lines if until is None else lines[lines.time < until])
    rec.load_items(items)
    rec.load_users(customers)
    return rec.fit(**options)[0]

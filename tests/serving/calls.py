"""A shop with stores, and the functions' answers beside the view's."""

import numpy as np
import pandas as pd

from tests.helpers import frame_of, random_matrix, rows, tuples
from tests.shop import grocer

COLUMNS = "rank, item_id, title, score, via_item_id, reason"
RULES = {
    "where": {"where": "price > 12"},
    "boost": {"boost": "1 + price / 30.0"},
    "caps": {"at_most": [2, 3], "per": ["aisle", "colour"]},
    "cap": {"at_most": 1, "per": "aisle"},
    "exclude": {"exclude": "{}.sent"},
    "only": {"only": "{}.stock"},
    "ignore": {"ignore": "price = 8"},
}


def is_of_functions(file):
    return file.path.startswith(("sql/serving/", "sql/shortcuts/one_target/"))


def shop_in(rec, of_ratings=False, users=80):
    """With the tables that the rules read."""
    lines, items, customers = grocer(users=users)
    if of_ratings:
        rec.load(frame_of(random_matrix(3, users=60, items=160, density=0.15)))
    else:
        rec.load_events(lines)
    rec.load_items(items.assign(colour=[None if n % 17 == 0 else f"c{n % 5}" for n in items.index]))
    rec.load_users(pd.concat([customers, pd.DataFrame({"user": ["storeless"]})]))
    stocked = "(store = 'north') = (price % 3 = 0) or price % 2 = 0"
    stores = "(select distinct store from rec.users where store is not null) as stores"
    rows(rec, f"create table rec.stock as select store, item_id from {stores}, rec.items where {stocked}")
    rows(
        rec, "create table rec.sent as select user_id, item_id from rec.users, rec.items where price % 7 = 1"
    )


def rules_named(rec, names):
    options = {name: value for each in names for name, value in RULES[each].items()}
    return {
        name: each.format(rec._engine.schema) if isinstance(each, str) else each
        for name, each in options.items()
    }


def mix_of_rules(seed):
    draw = np.random.default_rng(seed)
    return [name for name in RULES if draw.random() < 0.5]


def called(rec, call):
    return tuples(rec, f"select {COLUMNS} from rec.{call}")


def viewed(rec, user, n=10**6):
    return tuples(
        rec,
        f"select {COLUMNS} from rec.recommendations where user_id = '{user}' and rank <= {n} order by rank",
    )


def as_called(result):
    return [tuple(row[name] for name in COLUMNS.split(", ")) for row in result]


def array(items):
    return f"array{list(items)}"

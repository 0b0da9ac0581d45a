"""The demo's sample: made-up readers and books, generated from a seed."""

import random
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from sqlrec.demo.shop import orders, products
from sqlrec.engines import Engine
from sqlrec.engines.uploads import upload_rows
from sqlrec.errors import StateError
from sqlrec.messages import note
from sqlrec.migrations import migrate
from sqlrec.schema.data import count_users, drop
from sqlrec.schema.fits import scope_of_data
from sqlrec.schema.origin import read_origin, write_origin
from sqlrec.schema.public import name_taken
from sqlrec.sources.described import store_described
from sqlrec.sources.events import store_events
from sqlrec.sources.loading import store_ratings

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

FIRST_READER = "reader-001"
_BOOK = "sample-"
_USER = r"(reader|customer)-\d{3}"
_READERS = 400
_GENRES = {
    "mystery": (
        "Murder at, A Body in, The Last Clue at, Poison in",
        "the Old Mill, the Abbey, Gull Harbour, the Library, Platform Nine",
    ),
    "space": (
        "Signals from, The Fall of, Voyage to, Engines of",
        "Titan, the Outer Ring, Red Mars, the Ninth Moon, Andromeda",
    ),
    "cooking": ("Simple, Weeknight, The Art of, A Year of", "Bread, Soups, Noodles, Curries, Pies"),
    "history": (
        "The Rise of, Daily Life in, The Siege of, Merchants of",
        "Carthage, Venice, Samarkand, Babylon, Timbuktu",
    ),
    "romance": (
        "A Summer in, Letters from, One Night in, Meet Me in",
        "Lisbon, Provence, the Highlands, Verona, Havana",
    ),
    "nature": (
        "The Secret Life of, Walking with, A Field Guide to, In Search of",
        "Owls, Wolves, Whales, Bees, Otters",
    ),
}


def _books() -> list[tuple[str, str, str]]:
    titles = [
        (f"{opening} {subject}", genre)
        for genre, (openings, subjects) in _GENRES.items()
        for opening, subject in product(openings.split(", "), subjects.split(", "))
    ]
    return [(f"{_BOOK}{number:03}", *book) for number, book in enumerate(titles, 1)]


def _ratings() -> list[tuple[str, str, float, None]]:
    """Readers mostly choose, and mostly like, the genres that they lean to."""
    draw = random.Random(1)
    books = [(book, genre, draw.gauss(0, 0.4), draw.uniform(0.3, 1)) for book, _, genre in _books()]
    ratings = []
    for reader in range(1, _READERS + 1):
        favourites, generosity = draw.sample(list(_GENRES), 2), draw.gauss(0, 0.3)
        for book, genre, quality, fame in books:
            if draw.random() < fame * (0.6 if genre in favourites else 0.1):
                stars = (4.1 if genre in favourites else 2.6) + quality + generosity + draw.gauss(0, 0.5)
                ratings.append((f"reader-{reader:03}", book, float(min(max(round(stars), 1), 5)), None))
    return ratings


def _fingerprint(engine: Engine) -> list[float]:
    return [
        *engine.fetch(scope_of_data(engine).select("fingerprint"))[0],
        engine.count(engine.qualified("items")),
    ]


def _holds_only_the_sample(engine: Engine) -> bool:
    sample = read_origin(engine).sample
    return sample is not None and not count_users(engine) and sample == _fingerprint(engine)


def load_sample(engine: Engine, events: bool = False) -> None:
    if _holds_only_the_sample(engine):
        if bool(engine.count(engine.qualified("ratings"))) != events:
            return
        drop(engine, everything=True)
        migrate(engine)
    origin = read_origin(engine)
    if events and "events" in origin.foreign:
        raise name_taken(engine, "events")
    if origin.tables or any(engine.count(engine.qualified(name)) for name in origin.data()):
        raise StateError(
            f"The schema {engine.schema} holds your own data, which the demo leaves alone. "
            "Give it another, such as: sqlrec demo --schema demo"
        )
    ids = dict.fromkeys(("user_id", "item_id"), "varchar")
    if events:
        logged = ids | {
            "occurred_at": "timestamp",
            "kind": "varchar",
            "quantity": "double",
            "basket_id": "varchar",
            "amount": "double",
            **dict.fromkeys(("event_id", "row_mark"), "varchar"),
            "is_called_off": "boolean",
        }
        described = dict.fromkeys(("item_id", "title", "category"), "varchar") | {
            "price": "double",
            "in_stock": "boolean",
        }
        lines = ((*line, None, None, None, False) for line in orders())
        rows, items = upload_rows(engine, logged, lines), upload_rows(engine, described, products())
    else:
        rows = upload_rows(engine, ids | {"rating": "double", "rated_at": "timestamp"}, _ratings())
        items = upload_rows(engine, dict.fromkeys(("item_id", "title", "genre"), "varchar"), _books())
    with engine.transaction():
        (store_events if events else store_ratings)(engine, rows, discard=True)
        store_described(engine, "items", items)
        write_origin(engine, replace(read_origin(engine), sample=_fingerprint(engine)))


def make_way(engine: Engine, rows: "DuckDBPyRelation | None" = None) -> None:
    """Keep a user's first data from mixing with an untouched sample, unless it is about that sample."""
    if not _holds_only_the_sample(engine):
        return
    if rows is None or not _is_about_the_sample(rows):
        drop(engine, everything=True)
        migrate(engine)
        note("The demo's sample made way for your data.")


def _is_about_the_sample(rows: "DuckDBPyRelation") -> bool:
    if "item_id" in rows.columns:
        return bool(len(rows.filter(f"starts_with(item_id::varchar, '{_BOOK}')").limit(1)))
    return not len(rows.filter(f"user_id not similar to '{_USER}'").limit(1))

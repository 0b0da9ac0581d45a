"""What a column's name says that it holds."""

import re
from collections.abc import Sequence


def _with_ids(words: str) -> list[str]:
    suffixes = ("id", "key", "no", "nr", "number", "nummer", "code", "")
    return [word + suffix for suffix in suffixes for word in words.split()]


# The likeliest name first, as `plain` leaves it.
USUAL_NAMES = {
    "user": [
        *_with_ids("user customer member reviewer rater visitor client account person"),
        *"uid username".split(),
        *_with_ids("shopper buyer listener session visit kunde kunden nutzer benutzer cliente usuario"),
    ],
    "item": [
        *_with_ids("item movie product book film article song track game business anime joke artist"),
        *"isbn sku asin iid".split(),
        *_with_ids("stock venue video page artikel produkt produit producto"),
    ],
    "rating": (
        "rating bookrating movierating userrating ratings stars starrating score overall rate vote grade"
    ).split(),
    "time": (
        "ratedat timestamp time datetime date ratingdate reviewdate reviewedat unixreviewtime createdat "
        "updatedat eventtime ts when occurredat eventdate invoicedate orderdate orderedat purchasedate datum"
    ).split(),
    "kind": (
        "kind eventtype event eventname action actiontype behaviortype behavior behaviour interaction type"
    ).split(),
    "quantity": "quantity qty units menge anzahl".split(),
    "basket": _with_ids("basket order invoice transaction cart receipt bestell rechnungs"),
    "event_id": [],  # A wrong guess would replace rows, so the caller names it.
    "status": "linestatus status orderstatus orderstate poststatus".split(),
    "payment_status": ["financialstatus", "paymentstatus"],
    "title": (
        "title booktitle movietitle itemtitle producttitle name itemname productname moviename label"
    ).split(),
}

_MEASURES = "price cost revenue amount sales margin discount tax fee preis prix precio age year zip postcode"
_TIMES = "date time timestamp day month"
_FACETS = (
    "tag tags genre genres category categories keywords brand colour color size type status country city "
    "gender author url image"
)
# Words that rule a column out for a role that its name does not claim.
_OTHER_MEANINGS = {
    "user": f"{_MEASURES} {_TIMES} {_FACETS} rating quantity",
    "item": f"{_MEASURES} {_TIMES} rating quantity",
    "rating": f"{_MEASURES} {_TIMES} {_FACETS} id code sku rank position index",
    "title": f"{_MEASURES} {_TIMES} {_FACETS} id code sku rating quantity stock weight",
}
_SHORTEST_SUFFIX = 5
_FIELD_TYPE = re.compile(r":(token|float)(_seq)?$", re.IGNORECASE)


def untyped(name: str) -> str:
    """RecBole's files write `user_id:token`."""
    return _FIELD_TYPE.sub("", name)


def plain(name: str) -> str:
    return re.sub(r"[\W_]+", "", untyped(name).casefold())


def day_column(header: Sequence[str]) -> int | None:
    days = [name for name in USUAL_NAMES["time"] if name.endswith(("date", "datum"))]
    return next((place for place, name in enumerate(header) if plain(name) in days), None)


def words_of(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", untyped(name)).casefold())


def means_something_else(name: str, role: str) -> bool:
    words = words_of(name)
    if {"name", "title"} & set(words) if role == "title" else "rating" in words and role == "rating":
        return bool(set(words) & set(_FACETS.split()))  # category_name, but not stock_name.
    return any(
        other in words or (len(other) >= _SHORTEST_SUFFIX and plain(name).endswith(other))
        for other in _OTHER_MEANINGS[role].split()
    )

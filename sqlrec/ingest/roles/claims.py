"""How good a column's claim to each role is, by its name's words and by its values.

A claim is a tuple, and the lesser is the better. `Read` holds the columns of the roles that are settled.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from sqlrec.ingest.roles import words
from sqlrec.ingest.roles.samples import CLOCK, DATE, NUMBER, Column
from sqlrec.ingest.roles.words import ALL_NOUNS, IDS, NEUTRAL, NOUNS, NOUNS_OF, Name

Claim = tuple[int, ...] | None
Read = Mapping[str, Column]

# The first part of a claim. Only a PLAIN name is believed against its values, or makes a row a header.
PLAIN, QUALIFIED, BY_VALUES = range(3)

KIND_VALUES = (
    r"(\w+[ _-])*(view|pageview|pv|click|impression|purchase|buy|bought|order|sale|transaction|cart|addtocart"
    r"|checkout|wishlist|fav|favou?rite|like|dislike|refund|return)(s|d|ed)?([ _-]\w+)*"
)
_STATUS_VALUES = (
    r"(wc-)?(new|open|pending|processing|paid|shipped|completed?|closed|cancell?ed|refunded|failed)"
)
AMOUNT = r"\(?[-\u2212]?\D{0,4}\d[\d.,'\s]*(e[-+]?\d+)?\D{0,5}"
_NOT_IDS = (
    (words.MEASURES - {"sales"}) | words.FACETS | words.LABELS | words.BYSTANDERS | {*words.TIMES, "of", "to"}
)
_OF_A_LINE = NEUTRAL | NOUNS_OF["item"]
_OF_A_SALE = _OF_A_LINE | NOUNS_OF["basket"] | words.EVENTS | {"net", "gross", "unit", "paid", "in", "of"}
_UNSOLD = words.UNDOING | words.DISPATCH | words.FACETS | words.OTHER_TIMES | NOUNS_OF["user"]


def _place(name: Name, ranked: Sequence[str], otherwise: int = 0) -> int:
    return min((ranked.index(word) for word in name.words if word in ranked), default=otherwise)


def head_noun(name: Name) -> str:
    """What the name is of: `customer_order_id` is an order's, and `order_customer_id` a customer's."""
    return next((word for word in reversed(name.words) if word in ALL_NOUNS), "")


def _id(role: str, column: Column, read: Read) -> Claim:
    name = column.said
    noun, has_id = head_noun(name), name.has(IDS)
    if noun not in NOUNS_OF[role] or name.has(_NOT_IDS) or column.holds_booleans():
        return None
    line = next(number for number, nouns in enumerate(NOUNS[role]) if noun in nouns)
    others = name.without(IDS, ALL_NOUNS, NEUTRAL)
    is_code = has_id or noun in ("sku", "isbn", "asin", "email")
    if others and (not is_code or name.has(words.OTHER_TIMES) or column.most_are(DATE)):
        return None
    if role == "basket" and (name.has({"line", "lineitem"}) and name.words[0] != "lineitem"):
        return None
    if noun in ("anonymous", "distinct", "purchase", "sale", "trans", "bill") and not has_id:
        return None
    extras = len(set(name.without(IDS, {noun, "unique"}))) + name.has_aside
    return (
        QUALIFIED if others else PLAIN,
        line,
        extras,
        not name.has({"unique"}),  # Some shops give a customer a new id with each order, and one that lasts.
        _place(name, IDS, len(IDS)),
        # In an order from Shopify's API, the user is the member of staff who took it.
        noun == "user" and "item" in read and read["item"].in_list and read["item"].said.has({"lineitem"}),
        NOUNS[role][line].index(noun),
    )


def own_id(role: str, column: Column, read: Read) -> Claim:
    """In a table of items or of users, a bare `id` is theirs, and `stock` is how many there are."""
    if column.said.words == ("id",):
        return PLAIN, 2, 9
    is_other = column.said.words in (("stock",), ("page",)) or column.all_are("product|variant|image|video")
    return None if is_other else _id(role, column, read)


def _basket(column: Column, read: Read) -> Claim:
    if claim := _id("basket", column, read):
        return claim
    # Beside `Lineitem sku`, a bare `Name` or `id` is the order's. So it is if it looks like #1001.
    own = ("name", "number", "id")
    if len(column.said.words) != 1 or not column.said.has(set(own)) or column.in_list or "item" not in read:
        return None
    is_the_orders = read["item"].said.has({"lineitem"}) or column.all_are(r"#\w*\d+")
    return (BY_VALUES, _place(column.said, own)) if is_the_orders else None


def is_other_time(name: Name) -> bool:
    """Whether it is the time of something else: of the export, of a birth, or of a customer's own record."""
    of_a_record = name.has(NOUNS_OF["user"], NOUNS_OF["item"]) and name.has(words.CREATION, words.UPDATES)
    return of_a_record or name.has(words.EXPORTS, words.UNDOING, words.OTHER_TIMES)


def _time(column: Column, read: Read) -> Claim:
    name = column.said
    if is_other_time(name) or name.has(words.DISPATCH):
        return None
    is_named = name.has(words.TIMES) or (name.has(words.CREATION, words.UPDATES) and column.holds_times())
    others = name.without(words.TIMES, words.CLOCKS, words.EVENTS, words.CREATION, words.UPDATES, NEUTRAL)
    # `watch_time` may be a length, and `day` a weekday. A bare `time` that cannot be read is an error.
    is_bare = set(name.words) <= {"timestamp", "time", "datetime", "date", "ts", "when", "datum"}
    is_spelled = not column.values or (name.has({"date", "datum", "at"}) and not column.all_are(NUMBER))
    if is_named and not others and (is_bare or is_spelled or column.holds_times()):
        if name.has(words.UPDATES) or column.from_path:
            return BY_VALUES, _remoteness(column)
        whose = _place(name, words.RANKED_EVENTS, len(words.RANKED_EVENTS)) + 2
        return (
            PLAIN,
            name.has(words.CREATION),
            0 if name.has({"rated"}) else 1 if not name.has(words.EVENTS) else whose,
            name.has({"local"}),
            not name.has({"utc", "gmt"}),
            _place(name, words.TIMES),
        )
    if _describes_the_item(column, read):
        return None
    if (is_named and column.holds_times()) or (name.words and column.most_are(DATE)):
        return (QUALIFIED if is_named and not _remoteness(column) else BY_VALUES), _remoteness(column)
    return None


def _describes_the_item(column: Column, read: Read) -> bool:
    """Whether each item that comes again has the same value, and each a different one."""
    again = [cells for cells in column.by(read["item"]) if len(cells) > 1] if "item" in read else []
    return (
        len(again) > 2 and column.follows(read["item"]) and len({cells[0] for cells in again}) == len(again)
    )


def _remoteness(column: Column) -> int:
    """A folder's date may be that of the export, an order's later stages come after it, and updates last."""
    return max(column.from_path, 2 * column.said.has(words.STAGES), 3 * column.said.has(words.UPDATES))


def _clock(column: Column, read: Read) -> Claim:
    name = column.said
    hours = {"uhrzeit", "hour", "hora", "heure"}
    fits = column.all_are(CLOCK) and name.has(words.TIMES, hours)
    others = name.without(words.TIMES, words.CLOCKS, words.EVENTS, words.CREATION, hours)
    return (BY_VALUES, len(name.words)) if fits and not others else None


def _kind(column: Column, read: Read) -> Claim:
    name = column.said
    others = name.without(words.KINDS, {"name", "user", "code"})
    are_kinds = column.most_are(KIND_VALUES)
    if (column.in_list and not are_kinds) or column.most_are(DATE) or column.holds_lists():
        return None
    # Alone, these are as often a comment or a score.
    is_loose = name.words in (("feedback",), ("activity",)) and not column.all_are(r"[^\W\d]+")
    if name.has(words.KINDS) and not others and (are_kinds or not is_loose):
        is_event = not name.has({"user"}) or len(name.words) > 1
        return (PLAIN, not are_kinds, _place(name, words.KINDS), not name.has({"type"})) if is_event else None
    is_other = name.has(
        NOUNS_OF["item"], words.PLACES, words.LABELS, words.STATUSES, {"url", "path", "first", "last"}
    )
    if are_kinds and not is_other and not column.some_are(r".*\d.*") and not column.all_are(_STATUS_VALUES):
        return (QUALIFIED if name.has(words.KINDS) else BY_VALUES,)
    return None


def _is_outside_the_list(column: Column, read: Read) -> bool:
    """A record's own quantity or amount is that of all its elements."""
    return "item" in read and read["item"].in_list and not column.in_list


def _quantity(column: Column, read: Read) -> Claim:
    name = column.said
    if not name.has(words.QUANTITIES) or _is_outside_the_list(column, read):
        return None
    others = name.without(words.QUANTITIES, _OF_A_SALE, {"number", "num", "no"})
    if name.has(_UNSOLD, words.MONEY, {"stock", "available", "inventory", "hand", "per", "pack", "unit"}):
        return None
    if others:
        return (QUALIFIED, len(others)) if column.most_are(AMOUNT) else None
    of_the_order = name.has({"order", "basket", "cart", "invoice"}) and not name.has(_OF_A_LINE)
    return (
        PLAIN,
        of_the_order,
        not name.has({"ordered"}) and len(name.words) > 1,
        len(name.words),
        name.has_aside,
    )


def is_unit_price(name: Name) -> bool:
    if name.has({"unit", "each", "per", "einzelpreis", "rate"}):
        return True
    is_price = name.has(words.PRICES) or name.words == ("item", "cost")
    return is_price and not name.has(words.TOTALS, {"line", "row"})


def _money(is_unit: bool, column: Column, read: Read) -> Claim:
    name = column.said
    if is_unit_price(name) != is_unit or _is_outside_the_list(column, read):
        return None
    if column.values and (not column.most_are(AMOUNT) or column.most_are(DATE)):
        return None
    if name.words == ("item", "cost"):  # WooCommerce's name for the price.
        return PLAIN, 9
    is_named = name.has(words.PRICES, words.SUMS)
    others = name.without(words.MONEY, _OF_A_SALE, {"per", "each", "row", "usd", "eur", "gbp"})
    if name.has({"rate"}, words.OTHER_MONEY, _UNSOLD - {"row"}, words.QUANTITIES, words.BYSTANDERS, IDS):
        return None
    # Alone, a `value` may be a rating, and an event's value need not be money.
    is_implied = name.has(words.TOTALS, {"value"}) and not others and not name.has({"event"})
    if not (is_named or (is_implied and (len(name.words) > 1 or {"basket", "quantity"} & read.keys()))):
        return None
    if not (column.in_list or name.has(_OF_A_LINE)) and _is_the_orders(column, read):
        return None
    if others and "price" in read:  # It may be any part of the price.
        return None
    return (
        QUALIFIED if others else PLAIN,
        not name.has(_OF_A_LINE),
        name.has({"gross", "subtotal"}) - name.has({"net", "paid"}),
        not name.has({"unit"}),
        len(name.words),
        name.has_aside,
    )


def _is_the_orders(column: Column, read: Read) -> bool:
    """Whether it is the sum of a whole order, on its first line or on each."""
    name, keys = column.said, [read[role] for role in ("user", "time") if role in read]
    if is_unit_price(name):
        return False
    if name.has({"grand"}) or (name.has({"order", "basket", "cart", "invoice"}) and "basket" in read):
        return True
    if "item" in read and read["item"].said.has({"lineitem"}):
        return True
    keys = [read["basket"]] if "basket" in read else keys if len(keys) == 2 else []
    orders = [lines for lines in column.by(*keys) if len(lines) > 1]
    if not orders or not column.follows(*keys):
        return False
    stands_once = all(lines[0] and not any(lines[1:]) for lines in orders)
    is_likely = name.has(words.TOTALS, NOUNS_OF["basket"]) or "price" in read
    return stands_once or len({lines[0] for lines in orders}) >= (1 if is_likely else 3)


def _status(column: Column, read: Read) -> Claim:
    name, whose = column.said, ("line", "lineitem", "order", "post", "invoice", "transaction")
    if not name.has(words.STATUSES) or name.without(words.STATUSES, set(whose)):
        return None
    if name.words == ("state",):  # It is more often a part of the address.
        return (BY_VALUES,) if column.most_are(_STATUS_VALUES) else None
    return PLAIN, not name.has({"line", "lineitem"}), _place(name, whose), name.has({"state"})


def _named(*names: str) -> Callable[[Column, Read], Claim]:
    def claim(column: Column, read: Read) -> Claim:
        name = " ".join(word for word in column.said.words if word != "order")
        return (PLAIN, names.index(name)) if name in names else None

    return claim


def _cancelled_at(column: Column, read: Read) -> Claim:
    name = column.said
    is_named = name.has({"cancelled", "canceled", "cancellation"}) and name.has(words.TIMES)
    return (QUALIFIED, len(name.words)) if is_named and (not column.values or column.holds_times()) else None


def _rating(column: Column, read: Read) -> Claim:
    name = column.said
    others = name.without(words.RATINGS, NOUNS_OF["item"], {"user", "review", "value"})
    if others or not name.has(words.RATINGS):
        return None
    return PLAIN, _place(name, words.RATINGS), len(name.words), name.has_aside


def _title(column: Column, read: Read) -> Claim:
    name = column.said
    if not name.has(words.TITLES) or name.without(words.TITLES, NOUNS_OF["item"], {"post", "display"}):
        return None
    return PLAIN, name.has({"variant"}), _place(name, words.TITLES), len(name.words), name.has_aside


CLAIMS: dict[str, Callable[[Column, Read], Claim]] = {
    "item": partial(_id, "item"),
    "user": partial(_id, "user"),
    "rating": _rating,
    "clock": _clock,
    "time": _time,
    "basket": _basket,
    "kind": _kind,
    "quantity": _quantity,
    "price": partial(_money, True),
    "amount": partial(_money, False),
    "event_id": lambda *_: None,  # A wrong guess would replace rows, so the caller names it.
    "status": _status,
    "payment_status": _named("financial status", "payment status"),
    "cancelled_at": _cancelled_at,
    "title": _title,
}

"""Unread columns that could fill a role which no column claims: too doubtful to take, or to ignore."""

from sqlrec.ingest.roles import words
from sqlrec.ingest.roles.claims import AMOUNT, Read, head_noun, is_other_time
from sqlrec.ingest.roles.samples import DATE, NUMBER, Column
from sqlrec.ingest.roles.words import IDS, NOUNS_OF

_NO_IDS = words.MEASURES | words.FACETS | words.PLACES | words.BYSTANDERS | words.EXPORTS | set(words.TIMES)
# The likelihood of a column that is named as the id of something unknown.
AN_ID = 3
_CALLED_OFF = r"(wc-)?(cancell?ed|refunded|void|voided)"
_WHOLE = r"-?\d{1,3}(\.0+)?"
# The words that rule a column out as a rating or a title, though it is the only one left.
_NOT_LEFT_FOR = {
    "user": (_NO_IDS - words.PLACES) | {"title", "description"},
    "item": words.MONEY
    | words.QUANTITIES
    | {*words.TIMES, "rating", "age", "year", "month", "zip", "postcode"},
    "rating": (words.MONEY - {"value", "weight", "points"})
    | words.FACETS
    | {*words.TIMES, "id", "code", "sku"},
    "title": words.MEASURES | words.FACETS | {*words.TIMES, "id", "code", "sku", "stock", "handle"},
}


def is_left_for(role: str, column: Column) -> bool:
    """Whether the only column that is left may be taken for the only role that is left."""
    name = column.said
    if name.has({"name", "title"} if role == "title" else {"rating"} if role == "rating" else set()):
        return not name.has(words.FACETS)  # Not category_name, but stock_name.
    return not name.has(_NOT_LEFT_FOR[role]) and not column.holds_lists()


def likelihood(role: str, column: Column, read: Read) -> int:
    """0 if the column cannot fill the role. The likeliest is the one that a refusal suggests."""
    if not column.values or not column.said.words:
        return 0
    match role:
        case "user" | "item":
            return _as_id(role, column, read)
        case "basket":
            return _as_basket(column, read)
        case "time":
            return _as_time(column)
        case "quantity":
            return _as_quantity(column, read)
        case "rating":
            return column.all_are(NUMBER) and is_left_for(role, column)
        case "status":
            is_other = column.said.has(words.DISPATCH, words.LABELS, words.FACETS - words.STATUSES)
            return column.some_are(_CALLED_OFF) and not is_other and "payment_status" not in read
    return 0


def _as_id(role: str, column: Column, read: Read) -> int:
    name, noun = column.said, head_noun(column.said)
    is_line = role == "item" and name.has({"lineitem"})
    harmless = {"device", "campaign"} if name.has(IDS) else set()
    if name.has(_NO_IDS - harmless) or not column.could_hold_ids():
        return 0
    if role == "user" and "basket" in read and not column.follows(read["basket"]):
        return 0
    if noun in NOUNS_OF[role] or is_line:
        return AN_ID + 1 + name.has(IDS, words.LABELS)
    if noun or name.has({"line", "lineitem", "event"}) or (column.counts_lines() and len(column.values) > 2):
        return 0
    is_other = name.has({"description", "desc", "title"}, words.STAGES, words.DISPATCH, words.KINDS)
    if role == "user" and (is_other or name.words == ("id",)):
        return 0
    is_an_id = name.has(IDS, {"card"}) and name.without(IDS)
    return AN_ID if is_an_id else 2 if column.most_are(r".*\d.*") else 1


def _as_basket(column: Column, read: Read) -> int:
    """It must group a user's items at one time, and change between their visits."""
    name = column.said
    if (
        head_noun(name)
        or name.has(_NO_IDS)
        or not column.could_hold_ids()
        or not {"user", "time"} <= read.keys()
    ):
        return 0
    groups_items = (
        sum(len(set(items)) > 1 for items in read["item"].by(column)) > 1 if "item" in read else False
    )
    is_one_visit = read["user"].follows(column) and read["time"].follows(column)
    return groups_items and is_one_visit and not column.follows(read["user"]) and column.most_are(r".*\d.*")


def _as_time(column: Column) -> int:
    name = column.said
    if is_other_time(name):
        return 0
    if column.most_are(DATE) or (name.has(words.TIMES) and column.holds_times()):
        return 3
    if column.holds_epochs() and not name.has(IDS, words.ALL_NOUNS, _NO_IDS, {"phone"}):
        return 2
    return name.words in (("day",), ("day", "no"), ("day", "number")) and column.all_are(r"\d+")


def _as_quantity(column: Column, read: Read) -> int:
    name = column.said
    if name.has(words.QUANTITIES) and name.has(words.DISPATCH, {"total"}) and column.most_are(AMOUNT):
        return not ("item" in read and read["item"].in_list and not column.in_list)
    if not column.all_are(_WHOLE):
        return 0
    if name.has(words.COUNTS) and not name.without(words.COUNTS, {"item", "unit", "purchase", "order"}):
        return 1
    is_unknown = not name.has(_NO_IDS, IDS, words.ALL_NOUNS)
    # Returns, among counts.
    return is_unknown and column.some_are("-.*") and column.some_are(r"[2-9].*") and "basket" in read

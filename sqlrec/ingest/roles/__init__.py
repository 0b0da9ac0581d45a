"""The roles that an input's columns play, and how each column's is found."""

from sqlrec.ingest.roles.choice import Choice, Contests, Given, Roles
from sqlrec.ingest.roles.choosing import choose, in_header

RATINGS = Roles(("user", "item", "rating"), ("time", "clock"), fewest_cells=3)
IMPLICIT = Roles(("user", "item"), ("time", "clock"))
EVENTS = Roles(
    ("user", "item"),
    (
        *("time", "clock", "kind", "quantity", "basket", "amount", "price"),
        *("event_id", "status", "payment_status", "cancelled_at"),
    ),
    may_be_in_blocks=False,
    may_be_anonymous=True,
)
BASKETS = Roles(("item",), fewest_cells=0)
PAIRS = Roles(("user", "item"))
SEGMENT = Roles(("user",), fewest_cells=1)
ITEMS = Roles(("item",), ("title",), keeps_others=True)
USERS = Roles(("user",), fewest_cells=1, keeps_others=True)

__all__ = ["Choice", "Contests", "Given", "Roles", "choose", "in_header"]

"""The roles of one kind of input, the caller's word on them, and the columns that were chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlrec.errors import InputError
from sqlrec.ingest.roles.claims import CLAIMS, PLAIN, Claim, Read, own_id
from sqlrec.ingest.roles.samples import Column
from sqlrec.ingest.roles.words import plain
from sqlrec.messages import inform
from sqlrec.settings import flag

Given = Mapping[str, str | None]
# By role: the column that was read, and then those that it was preferred to.
Contests = Mapping[str, Sequence[str]]

NO_COLUMN = "none"
# The roles that have no option of their own, by the option that speaks for them.
OPTIONS = {"price": "amount", "payment_status": "status", "cancelled_at": "status", "clock": "time"}
_SHOWN = ("user", "item", "rating", "time", "clock", "kind", "quantity", "basket", "amount", "price")
_MOST_NAMED = 100


@dataclass(frozen=True)
class Roles:
    """The columns that one kind of input has, in their order where it has no header."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    # A separator is believed only if it cuts a line into so many.
    fewest_cells: int = 2
    may_be_in_blocks: bool = True
    may_be_anonymous: bool = False
    keeps_others: bool = False  # Every other column is stored too.

    @property
    def all(self) -> list[str]:
        """In the order in which they are settled, since a claim may rest on an earlier role's column."""
        return [role for role in CLAIMS if role in self.required + self.optional]

    def claim(self, role: str, column: Column, read: Read) -> Claim:
        return own_id(role, column, read) if self.required == (role,) else CLAIMS[role](column, read)

    def recognised(self, cells: Sequence[str], given: Given) -> dict[str, int]:
        """The roles that this row's cells plainly name, as a header's would."""
        found = {role: place_named(cells, wanted) for role, wanted in given.items() if wanted}
        places = {role: place for role, place in found.items() if place is not None}
        columns = [
            (place, Column(cell)) for place, cell in enumerate(cells) if cell[:1] and not _is_data(cell)
        ]
        for role in self.all:
            claims = [
                (claim, place)
                for place, column in columns
                if place not in places.values()
                and (claim := self.claim(role, column, {}))
                and claim[0] == PLAIN
            ]
            if claims and role not in places:
                places[role] = min(claims)[1]
        return places


@dataclass
class Choice:
    columns: Sequence[Column]
    places: dict[str, int] = field(default_factory=dict)
    blank: dict[str, int] = field(default_factory=dict)  # Named for a role, but with nothing in them.
    contests: dict[str, list[str]] = field(default_factory=dict)

    @property
    def read(self) -> dict[str, Column]:
        return {role: self.columns[place] for role, place in self.places.items()}

    @property
    def named(self) -> dict[str, int]:
        """Each role's place, whether or not its column is blank."""
        return self.places | self.blank

    @property
    def unread(self) -> list[int]:
        taken = set(self.places.values())
        return [place for place, column in enumerate(self.columns) if column.name and place not in taken]

    def say(self, label: str, keeps_others: bool = False) -> None:
        order = dict.fromkeys([*_SHOWN, *self.places])
        read = (
            f"{role.replace('_at', ' at')} = {self.read[role].name}" for role in order if role in self.places
        )
        inform(f"{label}: {', '.join(read)}")
        if (others := [self.columns[place].name for place in self.unread]) and not keeps_others:
            inform(f"{label}: not read: {listed(others)}")


def may_lack(roles: Roles, role: str) -> bool:
    return role in roles.optional or (role == "user" and roles.may_be_anonymous)


def position(wanted: str, role: str, width: int, label: str) -> int:
    if not wanted.isdecimal():
        raise InputError(
            f"{label} has no header that names {wanted!r}. Give {flag(role)} the column's number, from 1."
        )
    if not 1 <= int(wanted) <= width:
        raise InputError(f"{label} has {width} columns, so {flag(role)} {wanted} is not one of them.")
    return int(wanted) - 1


def place_named(header: Sequence[str], wanted: str) -> int | None:
    if wanted in header:
        return header.index(wanted)
    if wanted.isdigit() or wanted == NO_COLUMN or not plain(wanted):
        return None
    # A night with no lists has only the records' own fields: properties.sku for properties.products.sku.
    *path, _, leaf = ["", *wanted.split(".")]
    names = [plain(name) for name in header]
    spellings = [plain(wanted), *[plain(".".join([*path, leaf]))] * (len(path) > 1)]
    return next((names.index(spelling) for spelling in spellings if spelling in names), None)


def _is_data(cell: str) -> bool:
    """`user_17` is an id, though its word is that of a header."""
    return any(map(str.isdigit, cell)) or "@" in cell


def listed(names: Sequence[str]) -> str:
    more = f", and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
    return ", ".join(name or '""' for name in names[:_MOST_NAMED]) + more

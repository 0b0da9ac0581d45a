"""Which column is which: by the caller's word, or by names and values."""

from collections.abc import Mapping, Sequence

from sqlrec.errors import InputError
from sqlrec.ingest.roles import doubts, rivals
from sqlrec.ingest.roles.choice import (
    NO_COLUMN,
    OPTIONS,
    Choice,
    Contests,
    Given,
    Roles,
    listed,
    may_lack,
    place_named,
    position,
)
from sqlrec.ingest.roles.claims import CLAIMS, is_unit_price
from sqlrec.ingest.roles.refusals import require_certain
from sqlrec.ingest.roles.samples import Column, columns_of
from sqlrec.messages import note
from sqlrec.settings import flag


def choose(
    roles: Roles, columns: Sequence[Column], given: Given, label: str, earlier: Contests | None = None
) -> Choice:
    """`earlier` keeps a night's export from being read otherwise than the last, as its values drift."""
    choice, settled = _as_given(roles, columns, given, label)
    in_doubt: dict[str, list[int]] = {}
    for role in [role for role in roles.all if role not in settled]:
        read = choice.read
        claims = {
            place: claim for place in choice.unread if (claim := roles.claim(role, columns[place], read))
        }
        if role == "item":  # A list's field also stands for the records that name one item themselves.
            claims = {place: claims[place] for place in claims if columns[place].in_list} or claims
        if winners := _winners(roles, role, claims, choice, (earlier or {}).get(role, ())):
            choice.places[role] = winners[0]
            if winners[1:]:
                in_doubt[role] = winners
        elif claims:
            choice.blank[role] = min(claims, key=lambda place: claims[place])
    _note_contests(roles, choice)
    _settle_clock(choice)
    _settle_counts(choice, given, in_doubt)
    _settle_price(choice)
    _take_the_last_column(roles, choice, settled, label)
    if "user" in choice.blank and "user" in (earlier or {}):
        settled.add("user")  # It is a night of guests.
    require_certain(roles, choice, settled, in_doubt, label)
    return choice


def _as_given(roles: Roles, columns: Sequence[Column], given: Given, label: str) -> tuple[Choice, set[str]]:
    """What the caller's options choose, and the roles on which they leave nothing to decide."""
    header, choice, settled = [column.name for column in columns], Choice(columns), set()
    for role, wanted in given.items():
        if not wanted:
            continue
        place = place_named(header, wanted)
        if place is None and wanted == NO_COLUMN and may_lack(roles, role):
            settled |= {role, *(other for other, option in OPTIONS.items() if option == role)}
            continue
        if place is None and not wanted.isdigit():
            raise InputError(
                f"{label} has no column {wanted!r} for {flag(role)}. Its columns are: {listed(header)}."
            )
        place = position(wanted, role, len(header), label) if place is None else place
        if place in choice.places.values():
            raise InputError(
                f"{label}: one column was named for two purposes. Its columns are: {listed(header)}."
            )
        choice.places["price" if role == "amount" and is_unit_price(columns[place].said) else role] = place
        settled |= {role, *{"amount": ["price"], "time": ["clock"]}.get(role, [])}
    return choice, settled


def _winners(
    roles: Roles, role: str, claims: rivals.Claims, choice: Choice, earlier: Sequence[str]
) -> list[int]:
    by_name = {choice.columns[place].name: place for place in claims}
    if earlier and earlier[0] in by_name and by_name.keys() & earlier[1:]:
        return [by_name[earlier[0]]]
    filled = {place: claim for place, claim in claims.items() if choice.columns[place].filled}
    return rivals.best(role, filled, choice.columns, not roles.keeps_others) if filled else []


def _note_contests(roles: Roles, choice: Choice) -> None:
    for role, column in choice.read.items():
        others = (choice.columns[place] for place in choice.unread)
        beaten = [other.name for other in others if roles.claim(role, other, {})]
        if beaten or role == "user":
            choice.contests[role] = [column.name, *beaten]


def _settle_clock(choice: Choice) -> None:
    """A time of day goes with a date that has none. Alone, it is a time that cannot be read."""
    read = choice.read
    if "clock" in read and "time" not in read and CLAIMS["time"](read["clock"], {}):
        choice.places["time"] = choice.places.pop("clock")
    elif "clock" in read and ("time" not in read or read["time"].has_time_of_day()):
        del choice.places["clock"]


def _settle_counts(choice: Choice, given: Given, in_doubt: dict[str, list[int]]) -> None:
    """Beside a price, and with no quantity, an `amount` of small whole numbers may be how many."""
    read = choice.read
    if not {"amount", "price"} <= read.keys() or "quantity" in read or given.get("quantity"):
        return
    if read["amount"].said.words == ("amount",) and read["amount"].all_are(r"-?\d\d?"):
        in_doubt["quantity"] = [choice.places.pop("amount")]


def _settle_price(choice: Choice) -> None:
    """Some exports call a line's total its price. It then grows with the quantity of one item."""
    read = choice.read
    if (
        {"item", "quantity", "price"} <= read.keys()
        and "amount" not in read
        and read["price"].grows_with(read["quantity"], read["item"])
    ):
        choice.places["amount"] = choice.places.pop("price")


def _take_the_last_column(roles: Roles, choice: Choice, settled: set[str], label: str) -> None:
    wanted = [*roles.required, *["title"] * ("title" in roles.optional)]
    missing = [role for role in wanted if role not in {*choice.places, *choice.blank, *settled}]
    left = [place for place in choice.unread if choice.columns[place].filled]
    if len(missing) != 1 or len(left) != 1 or (missing == ["user"] and "basket" in choice.places):
        return
    [role], [place] = missing, left
    # A column after the titles is likelier a genre than an id.
    if place < choice.places.get("title", place + 1) and doubts.is_left_for(role, choice.columns[place]):
        choice.places[role] = place
        name = choice.columns[place].name
        note(f"{label}: {name!r} is the only column left, so it is the {role}. --{role} names another.")


def in_header(roles: Roles, header: Sequence[str], given: Given, label: str) -> Mapping[str, int]:
    """Each role's place, by the names alone."""
    return choose(roles, columns_of(header), given, label).places

"""Which column is which: by the caller's word, or by names and values. What stays in doubt is refused."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlrec.errors import ColumnsInDoubt, InputError
from sqlrec.ingest.roles import doubts, rivals
from sqlrec.ingest.roles.claims import CLAIMS, PLAIN, Claim, Read, is_unit_price, own_id
from sqlrec.ingest.roles.samples import Column, columns_of
from sqlrec.ingest.roles.words import plain
from sqlrec.messages import inform, note
from sqlrec.settings import flag

Given = Mapping[str, str | None]
# By role: the column that was read, and then those that it was preferred to.
Contests = Mapping[str, Sequence[str]]

NO_COLUMN = "none"
# The roles that have no option of their own, by the option that speaks for them.
_OPTIONS = {"price": "amount", "payment_status": "status", "cancelled_at": "status", "clock": "time"}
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
        found = {role: _named(cells, wanted) for role, wanted in given.items() if wanted}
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

    def in_header(self, header: Sequence[str], given: Given, label: str) -> Mapping[str, int]:
        """Each role's place, by the names alone."""
        return choose(self, columns_of(header), given, label).places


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
            inform(f"{label}: not read: {_listed(others)}")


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
    _require_certain(roles, choice, settled, in_doubt, label)
    return choice


def _as_given(roles: Roles, columns: Sequence[Column], given: Given, label: str) -> tuple[Choice, set[str]]:
    """What the caller's options choose, and the roles on which they leave nothing to decide."""
    header, choice, settled = [column.name for column in columns], Choice(columns), set()
    for role, wanted in given.items():
        if not wanted:
            continue
        place = _named(header, wanted)
        if place is None and wanted == NO_COLUMN and may_lack(roles, role):
            settled |= {role, *(other for other, option in _OPTIONS.items() if option == role)}
            continue
        if place is None and not wanted.isdigit():
            raise InputError(
                f"{label} has no column {wanted!r} for {flag(role)}. Its columns are: {_listed(header)}."
            )
        place = position(wanted, role, len(header), label) if place is None else place
        if place in choice.places.values():
            raise InputError(
                f"{label}: one column was named for two purposes. Its columns are: {_listed(header)}."
            )
        choice.places["price" if role == "amount" and is_unit_price(columns[place].said) else role] = place
        settled |= {role, *{"amount": ["price"], "time": ["clock"]}.get(role, [])}
    return choice, settled


def may_lack(roles: Roles, role: str) -> bool:
    return role in roles.optional or (role == "user" and roles.may_be_anonymous)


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
        if beaten := [other.name for other in others if roles.claim(role, other, {})]:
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


def _require_certain(
    roles: Roles, choice: Choice, settled: set[str], in_doubt: dict[str, list[int]], label: str
) -> None:
    header, read = [column.name for column in choice.columns], choice.read
    if "item" in choice.blank and choice.columns[choice.blank["item"]].is_nested:
        choice.places["item"] = choice.blank.pop(
            "item"
        )  # No record has an item, so there is nothing to doubt.
        return
    for role in dict.fromkeys([*roles.required, *roles.optional]):
        if role not in {*choice.places, *settled, *in_doubt} and (
            found := _could_fill(role, choice, in_doubt)
        ):
            in_doubt[role] = found
    known = {*choice.places, *choice.blank, *settled}
    is_anonymous = roles.may_be_anonymous and "basket" in read  # Baskets alone still say what goes together.
    lacking = [role for role in roles.required if role not in known and not (role == "user" and is_anonymous)]
    if in_doubt or lacking:
        raise _refusal(roles, header, in_doubt, lacking, label)
    for role in ("user", "item"):
        if role in read and read[role].holds_lists():
            raise InputError(
                f"{label}: {read[role].name!r} holds lists, such as {read[role].values[0][:60]}.\n"
                "Give each element a row. In a file, a list that is written as JSON is read too."
            )
    if "item" in read and "item" not in settled and _joins_items(read["item"]):
        raise ColumnsInDoubt(
            f"{label}: {read['item'].name!r} seems to hold several items in a cell.\n"
            "Give each a row, or name the column with --item if a cell is one item.",
            {"item": read["item"].name},
        )
    if roles.may_be_anonymous and "user" not in known:
        note(
            f"{label}: no column holds users, so every row is anonymous. If one does, load all your exports "
            "again in one command, with --replace --user COLUMN."
        )


def _joins_items(column: Column) -> bool:
    is_plural = plain(column.name).endswith(("items", "products", "ids", "skus")) and not column.is_nested
    return is_plural and column.some_are(".+[,;|].+")


def _could_fill(role: str, choice: Choice, in_doubt: Mapping[str, Sequence[int]]) -> list[int]:
    """The likeliest first. Beside a blank `customer`, only a name of that kind is a reason to doubt."""
    read, suggested = choice.read, [places[0] for places in in_doubt.values()]
    odds = {place: doubts.likelihood(role, choice.columns[place], read) for place in choice.unread}
    least = doubts.NAMED if role in choice.blank and role == "user" else 1
    places = [place for place in odds if odds[place] >= least and place not in suggested]
    return sorted(places, key=lambda place: -odds[place])


def _refusal(
    roles: Roles,
    header: Sequence[str],
    in_doubt: Mapping[str, Sequence[int]],
    lacking: Sequence[str],
    label: str,
) -> InputError:
    open_roles = list(dict.fromkeys([*lacking, *in_doubt]))
    options = {role: _OPTIONS.get(role, role) for role in open_roles}
    lines = [
        f"{label}: cannot tell which column is the {' or the '.join(dict.fromkeys(options.values()))}. "
        f"Its columns are: {_listed(header)}."
    ]
    for role, places in in_doubt.items():
        none = f" If there is none, pass {flag(options[role])} {NO_COLUMN}." * may_lack(roles, role)
        lines.append(
            f"The {options[role]} could be {' or '.join(repr(header[each]) for each in places[:5])}.{none}"
        )
    if lacking:
        events = " For events with no rating, pass --implicit." * ("rating" in lacking)
        nobody = f" If there are no users, pass --user {NO_COLUMN}." * (
            may_lack(roles, "user") and "user" in lacking and "user" not in in_doubt
        )
        lines.append(f"Name it with {' '.join(f'{flag(role)} COLUMN' for role in lacking)}.{events}{nobody}")
    if set(lacking) - in_doubt.keys():
        return InputError("\n".join(lines))
    # Of two columns with one name, only the number tells which.
    named = {role: (header[places[0]], places[0] + 1) for role, places in in_doubt.items()}
    guesses = {
        options[role]: name if header.count(name) == 1 else str(number)
        for role, (name, number) in named.items()
    }
    return ColumnsInDoubt("\n".join(lines), guesses)


def position(wanted: str, role: str, width: int, label: str) -> int:
    if not wanted.isdecimal():
        raise InputError(
            f"{label} has no header that names {wanted!r}. Give {flag(role)} the column's number, from 1."
        )
    if not 1 <= int(wanted) <= width:
        raise InputError(f"{label} has {width} columns, so {flag(role)} {wanted} is not one of them.")
    return int(wanted) - 1


def _named(header: Sequence[str], wanted: str) -> int | None:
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


def _listed(names: Sequence[str]) -> str:
    more = f", and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
    return ", ".join(name or '""' for name in names[:_MOST_NAMED]) + more

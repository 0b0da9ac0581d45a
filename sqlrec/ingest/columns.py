"""Which column is which: by the caller's word, by the usual names, or by position."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlrec.errors import InputError
from sqlrec.ingest.names import USUAL_NAMES, means_something_else, plain
from sqlrec.messages import inform, note
from sqlrec.settings import flag

Given = Mapping[str, str | None]


@dataclass(frozen=True)
class Roles:
    """The columns that one kind of input has, in their order where it has no header."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    # A separator is believed only if it cuts a line into so many.
    fewest_cells: int = 2
    may_be_in_blocks: bool = True

    def _names(self, role: str) -> list[str]:
        # A bare `id` is the item's only in a list of items; among ratings it numbers the rows.
        if self.required != (role,):
            return USUAL_NAMES[role]
        return [*(name for name in USUAL_NAMES[role] if name not in ("stock", "page")), "id"]

    def recognised(self, header: Sequence[str], given: Given) -> dict[str, int]:
        """The roles that this row's cells name."""
        cells, found = [plain(cell) for cell in header], dict[str, int]()
        for role in sorted(self.required + self.optional, key=lambda role: not given.get(role)):
            wanted = given.get(role)
            if wanted in header:
                found[role] = header.index(wanted)
                continue
            for name in [plain(wanted)] if wanted and not wanted.isdigit() else self._names(role):
                if name and name in cells and cells.index(name) not in found.values():
                    found[role] = cells.index(name)
                    break
        return found

    def in_header(self, header: Sequence[str], given: Given, label: str) -> dict[str, int]:
        """Each role's place."""
        listed = ", ".join(name or '""' for name in header[:30])
        found = self.recognised(header, given)
        for role, wanted in given.items():
            if wanted and wanted not in header and wanted.isdigit():
                found = {other: place for other, place in found.items() if place != int(wanted) - 1}
                found[role] = position(wanted, role, len(header), label)
            elif wanted and role not in found:
                raise InputError(
                    f"{label} has no column {wanted!r} for {flag(role)}. Its columns are: {listed}."
                )
        for role, place in found.items():
            if not given.get(role) and [plain(name) for name in header].count(plain(header[place])) > 1:
                raise InputError(
                    f"{label} has two columns named {header[place]!r}. Choose one with {flag(role)} NUMBER."
                )

        missing = [role for role in self.required if role not in found]
        if "basket" in found and missing == ["user"]:  # Baskets alone still say what goes together.
            note(
                f"{label}: no column holds users, so every row is anonymous. If one does, name it with "
                f"--user."
            )
            missing = []
        if self.optional == ("title",) and "title" not in found:
            missing.append("title")
        unclaimed = [place for place, name in enumerate(header) if name and place not in found.values()]
        # A column after the titles is likelier a genre than an id.
        if len(missing) == len(unclaimed) == 1 and unclaimed[0] < found.get("title", len(header)):
            [role], name = missing, header[unclaimed[0]]
            if not means_something_else(name, role):
                found[missing.pop()] = unclaimed[0]
                note(
                    f"{label}: {name!r} is the only column left, so it is the {role}. --{role} names another."
                )
        if lacking := [role for role in missing if role in self.required]:
            events = " For events with no rating, pass --implicit." if "rating" in lacking else ""
            raise InputError(
                f"{label}: cannot tell which column is the {' or the '.join(lacking)}. "
                f"Its columns are: {listed}.\n"
                f"Name it with {' '.join(f'--{role} COLUMN' for role in lacking)}.{events}"
            )
        if len(set(found.values())) < len(found):
            raise InputError(f"{label}: one column was named for two purposes. Its columns are: {listed}.")
        return found


def position(wanted: str, role: str, width: int, label: str) -> int:
    if not wanted.isdigit():
        raise InputError(
            f"{label} has no header that names {wanted!r}. Give {flag(role)} the column's number, from 1."
        )
    if not 1 <= int(wanted) <= width:
        raise InputError(f"{label} has {width} columns, so {flag(role)} {wanted} is not one of them.")
    return int(wanted) - 1


def say_columns(label: str, header: Sequence[str] | None, found: Mapping[str, int]) -> None:
    taken = (
        f"{role} = {header[found[role]] if header else f'column {found[role] + 1}'}"
        for role in USUAL_NAMES
        if role in found
    )
    inform(f"{label}: {', '.join(taken)}")


RATINGS = Roles(("user", "item", "rating"), ("time",), fewest_cells=3)
IMPLICIT = Roles(("user", "item"), ("time",))
EVENTS = Roles(
    ("user", "item"),
    ("time", "kind", "quantity", "basket", "event_id", "status", "payment_status"),
    may_be_in_blocks=False,
)
USERS = Roles(("user",), fewest_cells=1)
PAIRS = Roles(("user", "item"))
ITEMS = Roles(("item",), ("title",))

"""Refuses a choice that leaves a role unfilled or in doubt, and suggests the options that would settle it."""

import shlex
from collections.abc import Mapping, Sequence

from sqlrec.errors import ColumnsInDoubt, InputError
from sqlrec.ingest.roles import doubts
from sqlrec.ingest.roles.choice import NO_COLUMN, OPTIONS, Choice, Roles, listed, may_lack
from sqlrec.ingest.roles.samples import Column
from sqlrec.ingest.roles.words import plain
from sqlrec.messages import note
from sqlrec.settings import flag


def require_certain(
    roles: Roles, choice: Choice, settled: set[str], in_doubt: dict[str, list[int]], label: str
) -> None:
    header, read = [column.name for column in choice.columns], choice.read
    if "item" in choice.blank and choice.columns[choice.blank["item"]].is_nested:
        # No record has an item, so there is nothing to doubt.
        choice.places["item"] = choice.blank.pop("item")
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
    """The likeliest first. Beside a blank `customer`, only a name for an id is a reason to doubt."""
    read, suggested = choice.read, [places[0] for places in in_doubt.values()]
    odds = {place: doubts.likelihood(role, choice.columns[place], read) for place in choice.unread}
    least = doubts.AN_ID if role in choice.blank and role == "user" else 1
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
    options = {role: OPTIONS.get(role, role) for role in open_roles}
    lines = [
        f"{label}: cannot tell which column is the {' or the '.join(dict.fromkeys(options.values()))}. "
        f"Its columns are: {listed(header)}."
    ]
    guesses = {options[role]: _as_option(header, places[0]) for role, places in in_doubt.items()}
    for role, places in in_doubt.items():
        option, candidates = options[role], " or ".join(repr(header[place]) for place in places[:5])
        none = f", or {flag(option)} {NO_COLUMN} if there is none" * may_lack(roles, role)
        lines.append(
            f"The {option} could be {candidates}. Pass {flag(option)} {shlex.quote(guesses[option])}{none}."
        )
    if lacking:
        events = " For events with no rating, pass --implicit." * ("rating" in lacking)
        nobody = f" If there are no users, pass --user {NO_COLUMN}." * (
            may_lack(roles, "user") and "user" in lacking and "user" not in in_doubt
        )
        lines.append(f"Name it with {' '.join(f'{flag(role)} COLUMN' for role in lacking)}.{events}{nobody}")
    message = "\n".join(lines)
    return InputError(message) if set(lacking) - in_doubt.keys() else ColumnsInDoubt(message, guesses)


def _as_option(header: Sequence[str], place: int) -> str:
    """Of two columns with one name, only the number tells which."""
    return header[place] if header.count(header[place]) == 1 else str(place + 1)

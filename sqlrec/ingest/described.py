"""Items or users from a file or frame: an id, and whatever other columns there are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyRelation

from sqlrec.engines.dialects import DUCKDB
from sqlrec.errors import InputError
from sqlrec.ingest.ids import drop_incomplete, require_ids, tidy_ids
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import ITEMS, USERS, Given
from sqlrec.ingest.sheets import Sheet
from sqlrec.ingest.staging import Past, Staged, stage
from sqlrec.ingest.values import SKIP_BLANKS
from sqlrec.ingest.variants import share_products_fields
from sqlrec.messages import counted, note
from sqlrec.spellings import FORMULA, IdForm


@dataclass(frozen=True)
class Stored:
    """What the schema has of one side already."""

    ids: IdForm
    past: Past
    kinds: Mapping[str, str]  # Its columns' types, by their names in lower case.


@dataclass(frozen=True)
class Described:
    rows: DuckDBPyRelation
    skipped: int
    contest: Sequence[str] | None  # The id's column, and then those that it was preferred to.


def read_described(
    reader: Reader, source: Any, side: str, given: Given, stored: Stored, skip_incomplete: bool
) -> Described:
    """Each column gets a type that also holds what is stored in it."""
    staged = stage(reader, source, ITEMS if side == "item" else USERS, given, stored.past)
    sheet, others = staged.sheet, _other_columns(staged, side)
    if side == "item":
        share_products_fields(staged)
    cells = {role: staged.cell(role) for role in (side, "title")} | {
        f"c{place}": f"c{place}" for place in others
    }
    skipped = staged.fill_cells(cells) + _check_ids(reader, sheet, side, stored.ids, skip_incomplete)

    key = f'"{side}"::bigint' if stored.ids.integer else f'"{side}"'
    again = f"delete from cells where rowid not in (select max(rowid) from cells group by {key})"
    if repeated := reader.run(again)[0][0]:
        one = "an item" if side == "item" else "a user"
        note(f"{counted(repeated, 'row')} gave {one} that a later row gives again; the last one counts.")
    columns = [f"{key}::varchar as {side}_id"]
    if "title" in staged.choice.places:
        columns.append(f"{_text('title', sheet)} as title")
    elif side == "item" and not given.get("title"):
        other = f" The other columns are: {', '.join(list(others.values())[:30])}." if others else ""
        note(f"No column holds titles. If one does, name it with --title COLUMN.{other}")
    for place, name in others.items():
        value = _typed(reader, sheet, name, _text(f"c{place}", sheet), stored.kinds.get(name.lower()))
        columns.append(f"{value} as {DUCKDB.quote(name)}")
    return Described(
        reader.local.table("cells").select(", ".join(columns)), skipped, staged.choice.contests.get(side)
    )


def _check_ids(reader: Reader, sheet: Sheet, side: str, ids: IdForm, skip_incomplete: bool) -> int:
    reader.trim(side)
    tidy_ids(reader, sheet, side, ids)
    is_total = f"""lower("{side}") in ('total', 'grand total') and title is null"""
    if reader.run(f"delete from cells where {is_total} and line = (select max(line) from cells)")[0][0]:
        note(f"{sheet.label}: passed over a last row of totals.")
    skipped = drop_incomplete(reader, sheet, [side], side) if skip_incomplete else 0
    require_ids(reader, sheet, side, ids.integer, SKIP_BLANKS)
    if not reader.run("select count(*) from cells")[0][0]:
        raise InputError(f"{sheet.label}: there are no {side}s in it.")
    return skipped


def _text(column: str, sheet: Sheet) -> str:
    guarded = DUCKDB.literal(f"^'({FORMULA})")
    text = rf"regexp_replace({column}, {guarded}, '\1')" if sheet.is_text else column
    return f"nullif(trim({text}), '')"


def _typed(reader: Reader, sheet: Sheet, name: str, text: str, stored_kind: str | None) -> str:
    as_number = rf"regexp_replace({text}, '(\d)[\xa0\x{{202f}}](\d{{3}})', '\1\2', 'g')"  # As in 1 250,50.
    scope = reader.scope.bind(texts=f"(select {as_number} as text from cells)")
    scope = scope.with_values(has_semicolons=sheet.separator == ";")
    [found] = reader.run(scope.select("column_type"))
    if found.in_doubt:
        note(f"{name} is kept as text: its marks may be for decimals or thousands. Write 1234 or 1.2340.")
    elif found.kind == "varchar" and found.not_a_number:
        note(f"{name} is kept as text, since it holds {found.not_a_number[:80]!r}.")
    kinds = {found.kind, stored_kind} - {None}
    kind = "double" if kinds == {"bigint", "double"} else kinds.pop() if len(kinds) == 1 else "varchar"
    text = text if kind == "varchar" else as_number
    if kind == "double":
        without_groups = f"replace({text}, '{'.' if found.decimal_comma else ','}', '')"
        text = f"replace({without_groups}, ',', '.')"
    return f"cast({text} as {kind})"


def _other_columns(staged: Staged, side: str) -> dict[int, str]:
    """A distinct name for each remaining column. An unnamed first one is a row index, and is left out."""
    taken, names = {"item_id", "title"} if side == "item" else {"user_id"}, {}
    read = set(staged.choice.named.values())
    for place, column in enumerate(staged.choice.columns):
        name = column.name if staged.has_header or column.from_path else ""
        if place in read or (staged.has_header and place == 0 and not name):
            continue
        name = name or f"column{place + 1}"
        while name.lower() in taken:
            name = f"{name}_{place + 1}"
        taken.add(name.lower())
        names[place] = name
    return names

"""Items from a file or frame: an id, a title, and whatever other columns there are."""

from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyRelation

from sqlrec.engines.dialects import DUCKDB
from sqlrec.errors import InputError
from sqlrec.ingest.columns import ITEMS, Given
from sqlrec.ingest.ids import require_ids, tidy_ids
from sqlrec.ingest.layout import Layout
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.sheets import Sheet
from sqlrec.messages import counted, note
from sqlrec.spellings import FORMULA, IdForm

MOST_ITEM_COLUMNS = 1000


def read_items(
    reader: Reader, source: Any, given: Given, ids: IdForm, stored_kinds: Mapping[str, str]
) -> DuckDBPyRelation:
    """Each column gets a type that also holds what is stored under its name, in lower case."""
    sheet = reader.open(source, ITEMS)
    layout = reader.layout(sheet, ITEMS, given)
    if layout.width > MOST_ITEM_COLUMNS:
        raise InputError(f"{sheet.label} has more than the limit of {MOST_ITEM_COLUMNS:,} item columns.")
    others = _other_columns(layout)
    places = {"item": layout.places["item"], "title": layout.places.get("title")}
    reader.stage(sheet, layout, places | {f"c{place}": place for place in others}, ragged=True)
    tidy_ids(reader, sheet, "item", ids)
    totals = (
        "lower(item) in ('total', 'grand total') and title is null and line = (select max(line) from cells)"
    )
    if reader.run(f"delete from cells where {totals}")[0][0]:
        note(f"{sheet.label}: passed over a last row of totals.")
    require_ids(reader, sheet, "item", ids.integer)
    if not reader.run("select count(*) from cells")[0][0]:
        raise InputError(f"{sheet.label}: there are no items in it.")

    item = "item::bigint" if ids.integer else "item"
    if repeated := reader.run(
        f"delete from cells where line not in (select max(line) from cells group by {item})"
    )[0][0]:
        note(f"{counted(repeated, 'row')} gave an item that a later row gives again; the last one counts.")
    columns = [f"{item}::varchar as item_id"]
    if "title" in layout.places:
        columns.append(f"{_text('title', sheet)} as title")
    else:
        other = f" The other columns are: {', '.join(list(others.values())[:30])}." if others else ""
        note(f"No column holds titles. If one does, name it with --title COLUMN.{other}")
    for place, name in others.items():
        value = _typed(reader, sheet, name, _text(f"c{place}", sheet), stored_kinds.get(name.lower()))
        columns.append(f"{value} as {DUCKDB.quote(name)}")
    return reader.local.table("cells").select(", ".join(columns))


def _text(column: str, sheet: Sheet) -> str:
    guarded = DUCKDB.literal(f"^'({FORMULA})")
    text = rf"regexp_replace({column}, {guarded}, '\1')" if sheet.is_text else column
    return f"nullif(trim({text}), '')"


def _typed(reader: Reader, sheet: Sheet, name: str, text: str, stored_kind: str | None) -> str:
    scope = reader.scope.bind(texts=f"(select {text} as text from cells)").with_values(is_text=sheet.is_text)
    [found] = reader.run(scope.select("column_type"))
    if found.in_doubt:
        note(f"{name} is kept as text: its commas may mark decimals or thousands. Write 1234 or 1.234.")
    elif found.kind == "varchar" and found.not_a_number:
        note(f"{name} is kept as text, since it holds {found.not_a_number[:80]!r}.")
    kinds = {found.kind, stored_kind} - {None}
    kind = "double" if kinds == {"bigint", "double"} else kinds.pop() if len(kinds) == 1 else "varchar"
    if kind == "double":
        without_groups = f"replace({text}, '{'.' if found.decimal_comma else ','}', '')"
        text = f"replace({without_groups}, ',', '.')"
    return f"cast({text} as {kind})"


def _other_columns(layout: Layout) -> dict[int, str]:
    """A distinct name for each remaining column. An unnamed first one is a row index, and is left out."""
    taken, names = {"item_id", "title"}, {}
    for place in range(layout.width):
        name = layout.header[place] if layout.header else ""
        if place in layout.places.values() or (layout.header and place == 0 and not name):
            continue
        name = name or f"column{place + 1}"
        while name.lower() in taken:
            name = f"{name}_{place + 1}"
        taken.add(name.lower())
        names[place] = name
    return names

"""Items from a file or frame: an id, a title, and whatever other columns there are."""

from typing import Any

from duckdb import DuckDBPyRelation

from sqlrec.engines.dialects import DUCKDB
from sqlrec.errors import InputError
from sqlrec.ingest.columns import ITEMS, Given
from sqlrec.ingest.layout import Layout
from sqlrec.ingest.reader import Reader
from sqlrec.messages import counted, note

MOST_ITEM_COLUMNS = 1000


def read_items(reader: Reader, source: Any, given: Given, integer_ids: bool) -> DuckDBPyRelation:
    sheet = reader.open(source, ITEMS)
    layout = reader.layout(sheet, ITEMS, given)
    if layout.width > MOST_ITEM_COLUMNS:
        raise InputError(f"{sheet.label} has more than the limit of {MOST_ITEM_COLUMNS:,} item columns.")
    others = _other_columns(layout)
    places = {"item": layout.places["item"], "title": layout.places.get("title")}
    reader.stage(sheet, layout, places | {f"c{place}": place for place in others}, ragged=True)
    reader.require_ids(sheet, "item", integer_ids)
    if not reader.run("select count(*) from cells")[0][0]:
        raise InputError(f"{sheet.label}: there are no items in it.")

    item = """trim(item, e' \\t')""" + ("::bigint" if integer_ids else "")
    if repeated := reader.run(
        f"delete from cells where line not in (select max(line) from cells group by {item})"
    )[0][0]:
        note(f"{counted(repeated, 'row')} gave an item that a later row gives again; the last one counts.")
    columns = [f"{item}::varchar as item_id"]
    if "title" in layout.places:
        columns.append("nullif(trim(title), '') as title")
    else:
        note("No column holds titles. If one does, name it with --title.")
    for place, name in others.items():
        text = f"nullif(trim(c{place}), '')"
        kind = reader.run(
            reader.scope.bind(texts=f"(select {text} as text from cells)").select("column_type")
        )[0][0]
        columns.append(f"cast({text} as {kind}) as {DUCKDB.quote(name)}")
    return reader.local.table("cells").select(", ".join(columns))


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

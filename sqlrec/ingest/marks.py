"""Marks a row by the columns that are not read, so that two tills' like sales are not taken for one."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlrec.engines.dialects import Dialect
from sqlrec.ingest.layout import Layout, is_date
from sqlrec.ingest.names import plain, words_of
from sqlrec.ingest.sheets import Sheet

# These change between two exports of one event.
_UPDATES = set("updated update modified changed edited".split())
_BOOKKEEPING = _UPDATES | set(
    "exported export extracted extract synced sync loaded load ingested imported import inserted snapshot "
    "batch run job file filename etl dbt fivetran airbyte sdc row rownum rowid index version status "
    "shipped shipment delivered delivery paid payment fulfilled fulfillment refunded refund cancelled "
    "tracking".split()
)
# These may, and say more about the item or the user than about the event.
_DESCRIPTIONS = set(
    "item product article title description category brand stock inventory customer user member lifetime "
    "total count balance points segment tier rank note notes comment comments".split()
)
_PLACES = set(
    "store shop till register terminal pos lane branch outlet site location channel source "
    "platform device session cashier filiale kasse magasin tienda".split()
)
_IDS = set("id uuid guid no nr number ref reference".split())
_LINE_IDS = _IDS | {"line", "event", "order"}
_MOST_COLUMNS = 100
# $1,250.50 in a CSV file is 1250.5 in a workbook, and 1.250,5 in a German one.
_SPELLINGS = {",": ".", r"[^\pL\pN.-]": "", r"\.(\d{3}\.)": r"\1", r"\.0*$|(\.\d*[1-9])0+$": r"\1"}


@dataclass(frozen=True)
class Marks:
    """Columns' positions by their names: those that name a place or an id, and all that may mark a row."""

    narrow: Mapping[str, int]
    wide: Mapping[str, int]

    def cells(self) -> dict[str, int | None]:
        return {f"other_{place}": place for place in self.wide.values()}

    def constants(self) -> dict[str, Callable[[Dialect], str]]:
        return {"narrow_mark": lambda _: _mark(self.narrow), "wide_mark": lambda _: _mark(self.wide)}


def marks_of(sheet: Sheet, layout: Layout) -> Marks:
    header = layout.header or [f"column {place}" for place in range(layout.width)]
    narrow, wide = {}, {}
    for place, name in enumerate(header[:_MOST_COLUMNS]):
        words = set(words_of(name))
        is_read = place in (*layout.places.values(), layout.clock)
        if is_read or not words or words & _BOOKKEEPING or _is_stamp(sheet, layout, place):
            continue
        # An order's other numbers, such as its invoice's, may be filled in later.
        is_id = (
            words <= _LINE_IDS if "basket" in layout.places else words & _IDS and not words & _DESCRIPTIONS
        )
        if words & _PLACES or is_id:
            narrow[plain(name)] = wide[plain(name)] = place
        elif not words & _DESCRIPTIONS:
            wide[plain(name)] = place
    return Marks(narrow, wide)


def is_time_of_update(layout: Layout) -> bool:
    place = layout.places.get("time")
    return bool(layout.header and place is not None and _UPDATES & set(words_of(layout.header[place])))


def _is_stamp(sheet: Sheet, layout: Layout, place: int) -> bool:
    """One time in every row is that of the export, whatever its column is called."""
    values = {cells[place] for _, cells in sheet.head[layout.rows_above :] if place < len(cells)}
    return len(values) == 1 and is_date(values.pop())


def _mark(columns: Mapping[str, int]) -> str:
    if not columns:
        return "null::varchar"
    names = sorted(columns)
    values = ", ".join(_canonical(f"other_{columns[name]}") for name in names)
    signature = hashlib.sha256(" ".join(names).encode()).hexdigest()[:6]
    return f"'{signature}:' || md5(concat_ws(chr(31), {values}))[:12]"


def _canonical(cell: str) -> str:
    text = f"lower(coalesce({cell}, ''))"
    for pattern, replacement in _SPELLINGS.items():
        text = f"regexp_replace({text}, '{pattern}', '{replacement}', 'g')"
    return text

"""Marks a row by the columns that are not read, so that two tills' like sales are not taken for one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from sqlrec.engines.dialects import DUCKDB, Dialect
from sqlrec.ingest.roles import Choice
from sqlrec.ingest.roles.samples import DATE, Column
from sqlrec.ingest.roles.words import EXPORTS, PLACES, UPDATES, plain, words_of

# These describe the export, the item or the user, and may change between two exports of one event.
_CHANGING = (
    UPDATES
    | EXPORTS
    | set(
        "row rownum rowid index version status item product article title description category brand stock "
        "inventory customer user member lifetime total count balance points segment tier rank note notes "
        "comment comments".split()
    )
)
# These are filled in as an order goes on, unless they name a place.
_PROGRESS = set(
    "shipped shipment delivered delivery paid payment fulfilled fulfillment refunded refund cancelled "
    "tracking".split()
)
# These change when an order's line is corrected.
_MEASURES = set(
    "price amount value revenue sales subtotal cost margin discount tax vat net gross weight".split()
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

    def cells(self) -> dict[str, str]:
        return {f"other_{place}": f"c{place}" for place in self.wide.values()}

    def constants(self) -> dict[str, Callable[[Dialect], str]]:
        return {
            "narrow_mark": lambda _: _mark(self.narrow, False),
            "wide_mark": lambda _: _mark(self.wide, True),
        }


def marks_of(choice: Choice) -> Marks:
    """Money marks a row as an unread column does, whether or not it is read."""
    read = {place for role, place in choice.named.items() if role not in ("amount", "price")}
    # An order's other numbers, such as its invoice's, may be filled in later.
    has_orders = "basket" in choice.named
    unsteady = _PROGRESS | (_MEASURES | _IDS if has_orders else set())
    narrow, wide = {}, {}
    for place, column in enumerate(choice.columns[:_MOST_COLUMNS]):
        name, words = column.name, set(words_of(column.name))
        if place in read or not words or words & _CHANGING or _is_stamp(column):
            continue
        is_id = words <= _LINE_IDS if has_orders else words & _IDS and not words & _PROGRESS
        if words & PLACES or is_id:
            narrow[plain(name)] = wide[plain(name)] = place
        elif not words & unsteady:
            wide[plain(name)] = place
    return Marks(narrow, wide)


def is_time_of_update(choice: Choice) -> bool:
    return "time" in choice.places and choice.read["time"].said.has(UPDATES)


def _is_stamp(column: Column) -> bool:
    """A folder's date, or one time in every row, is that of the export, whatever its column is called."""
    return (column.from_path or len(column.values) == 1) and column.all_are(DATE)


def _mark(columns: Mapping[str, int], blanks_count: bool) -> str:
    """Only marks with one first part are compared. Unless `blanks_count`, it names the filled columns."""
    if not columns:
        return "null::varchar"
    cells = {name: f"other_{columns[name]}" for name in sorted(columns)}
    names = (
        DUCKDB.literal(name) if blanks_count else f"if(trim({cell}) <> '', {DUCKDB.literal(name)}, '')"
        for name, cell in cells.items()
    )
    values = map(_canonical, cells.values())
    return (
        f"md5(concat_ws(' ', {', '.join(names)}))[:6] || ':' || md5(concat_ws('|', {', '.join(values)}))[:12]"
    )


def _canonical(cell: str) -> str:
    text = f"lower(coalesce({cell}, ''))"
    for pattern, replacement in _SPELLINGS.items():
        text = f"regexp_replace({text}, '{pattern}', '{replacement}', 'g')"
    return text

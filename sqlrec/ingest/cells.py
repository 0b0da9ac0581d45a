"""The wanted cells of a sheet's data: in bulk if all rows are regular, else one by one, to name a fault."""

import csv
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from operator import itemgetter

import duckdb

from sqlrec.engines.duck import explained, without_wildcards
from sqlrec.errors import InputError
from sqlrec.ingest.layout import Layout, filled_width
from sqlrec.ingest.roles import PAIRS
from sqlrec.ingest.roles.words import plain
from sqlrec.ingest.sheets import Sheet
from sqlrec.messages import counted, inform

_READ = """
    create or replace table cells as
    select $skip + row_number() over () as line, {columns}
    from read_csv(
        $path, columns = $columns, delim = $separator, skip = $skip, max_line_size = $longest,
        compression = $packing, quote = '"', escape = '"',
        header = false, auto_detect = false, hive_partitioning = false
    )
"""


def read_in_bulk(
    local: duckdb.DuckDBPyConnection, sheet: Sheet, layout: Layout, places: Sequence[int]
) -> bool:
    """Fill `cells` straight from the file. False unless each line proves to be one whole row of data."""
    file = sheet.file
    if not (file and file.regular_lines and layout.rows_above < len(sheet.head)):
        return False
    skip, columns = sheet.head[layout.rows_above][0] - 1, [f"c{place}" for place in places]
    settings = {
        **{"path": without_wildcards(file.path), "separator": file.separator, "skip": skip},
        "columns": {f"c{place}": "varchar" for place in range(layout.width)},
        "longest": csv.field_size_limit(),
        "packing": "gzip" if file.path.suffix.lower() == ".gz" else "none",
    }
    with explained():
        try:
            [(rows,)] = local.execute(_READ.format(columns=", ".join(columns)), settings).fetchall()
        except (duckdb.InvalidInputException, duckdb.ConversionException, duckdb.NotImplementedException):
            return False
        if skip + rows != file.regular_lines:
            return False
        # Ids are rarely blank, and seldom without a digit, so few rows need a closer look.
        probe, header = f"c{_probe(layout)}", [*(layout.header or ()), ""]
        odd = local.execute(
            f"select cell from (select distinct coalesce({probe}, '') as cell from cells) "
            r"where not regexp_matches(cell, '\d') or list_contains(?, trim(cell))",
            [header],
        )
        is_word, has_blanks = _word_test(layout), False
        for (cell,) in iter(odd.fetchone, None):
            has_blanks |= not cell.strip()
            if is_word(cell):
                return False
        if has_blanks:
            blank = (rf"coalesce({each}, '') similar to '\s*'" for each in dict.fromkeys([probe, *columns]))
            local.execute(f"delete from cells where {' and '.join(blank)}")
        return True


def picked(sheet: Sheet, layout: Layout, places: Sequence[int], ragged: bool) -> Iterator[Sequence[object]]:
    """The wanted cells of each data row. A row of another width may have slipped, so it is an error."""
    width = layout.width
    pick = itemgetter(-1, *places)
    is_header = _header_test(sheet, layout)
    for line, cells in islice(sheet.rows, layout.rows_above, None):
        if is_header(line, cells):
            inform(f"{sheet.place(line)}: passed over a header, as where two files were joined")
            continue
        if len(cells) != width:
            if filled_width(cells) > width or (len(cells) < width and not ragged):
                baskets = "\nIf each line is a basket, use `load-events --basket-per-line`." * (
                    not layout.header
                )
                raise InputError(
                    f"{sheet.place(line)}: found {counted(filled_width(cells), 'value')} where {width} were "
                    f"expected: {', '.join(cells)[:80]!r}. A value that holds the separator needs quotes."
                    + baskets
                )
            cells = cells + [""] * (width - len(cells))
        yield pick([*cells, line])


def _header_test(sheet: Sheet, layout: Layout) -> Callable[[int, list[str]], bool]:
    """Knows a header among the data, by the first header's words or by the usual names of ids."""
    header, ids = [plain(name) for name in layout.header or ()], _id_places(layout)
    probe, is_word = _probe(layout), lru_cache(2**16)(_word_test(layout))

    def is_header(line: int, cells: list[str]) -> bool:
        if probe >= len(cells) or not is_word(cells[probe]):
            return False
        named = PAIRS.recognised(cells, {})
        again = list(map(plain, cells[: layout.width]))
        if again == header or (named == ids and len(ids) > 1 and sorted(again) != sorted(header)):
            return True
        if sorted(again) == sorted(header) or (len(named) > 1 and header):
            raise InputError(
                f"{sheet.place(line)}: this looks like a second header, with its columns in another order.\n"
                "Give the two parts as two files."
            )
        return False

    return is_header


def _id_places(layout: Layout) -> dict[str, int]:
    return {role: place for role, place in layout.places.items() if role in ("user", "item")}


def _probe(layout: Layout) -> int:
    """The column in which a header among the data is looked for."""
    return max(_id_places(layout).values(), default=0)


def _word_test(layout: Layout) -> Callable[[str], bool]:
    header = set(map(plain, layout.header or ())) - {""}
    return lambda cell: plain(cell) in header or bool(PAIRS.recognised([cell], {}))

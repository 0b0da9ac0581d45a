"""The wanted cells of a sheet's data: in bulk if all rows are regular, else one by one, to name a fault."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from operator import itemgetter

import duckdb

from sqlrec.engines.dialects import DUCKDB
from sqlrec.engines.duck import explained, without_wildcards
from sqlrec.errors import InputError
from sqlrec.ingest.columns import PAIRS
from sqlrec.ingest.layout import Layout, filled_width
from sqlrec.ingest.names import USUAL_NAMES, plain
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
    local: duckdb.DuckDBPyConnection, sheet: Sheet, layout: Layout, places: Mapping[str, int | None]
) -> bool:
    """Fill `cells` straight from the file. False unless each line proves to be one whole row of data."""
    file, named = sheet.file, {place: name for name, place in places.items()}
    if not (
        file and file.regular_lines and layout.rows_above < len(sheet.head) and places.get("item") is not None
    ):
        return False
    skip = sheet.head[layout.rows_above][0] - 1
    columns = (
        f"{'null::varchar' if place is None else f'c{place}'} as {DUCKDB.quote(name)}"
        for name, place in places.items()
    )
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
        distinct = 'select cell from (select distinct "{}" as cell from cells) where {}'.format
        blanks = local.execute(distinct("item", r"coalesce(cell, '') similar to '\s*'")).fetchall()
        if blanks or skip + rows != file.regular_lines:
            return False
        words = _header_words(layout)
        suspects = local.execute(
            distinct(named[max(_id_places(layout).values())], r"cell not similar to '\d+'")
        )
        return not any(plain(cell) in words for (cell,) in iter(suspects.fetchone, None))


def picked(
    sheet: Sheet, layout: Layout, places: Sequence[int | None], ragged: bool
) -> Iterator[Sequence[object]]:
    """The wanted cells of each data row. A row of another width may have slipped, so it is an error."""
    width = layout.width
    pick = itemgetter(-1, *(-2 if place is None else place for place in places))
    is_header = _header_test(sheet, layout)
    for line, cells in islice(sheet.rows, layout.rows_above, None):
        if is_header(line, cells):
            inform(f"{sheet.place(line)}: passed over a header, as where two files were joined")
            continue
        if len(cells) != width:
            if filled_width(cells) > width or (len(cells) < width and not ragged):
                raise InputError(
                    f"{sheet.place(line)}: found {counted(filled_width(cells), 'value')} where {width} were "
                    f"expected: {', '.join(cells)[:80]!r}. A value that holds the separator needs quotes."
                )
            cells = cells + [""] * (width - len(cells))
        yield pick([*cells, "", line])


def _header_test(sheet: Sheet, layout: Layout) -> Callable[[int, list[str]], bool]:
    """Knows a header among the data, by the first header's words or by the usual names of ids."""
    header, ids, words = (
        [plain(name) for name in layout.header or ()],
        _id_places(layout),
        _header_words(layout),
    )
    probe, is_word = max(ids.values()), lru_cache(2**16)(lambda cell: plain(cell) in words)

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


def _header_words(layout: Layout) -> set[str]:
    usual = (name for role in _id_places(layout) for name in USUAL_NAMES[role])
    return {*map(plain, layout.header or ()), *usual} - {""}

"""A catalogue with a row for each variant, in which a product's own fields stand only once."""

from collections.abc import Sequence

from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import Choice
from sqlrec.ingest.roles.samples import Column
from sqlrec.ingest.roles.words import IDS
from sqlrec.ingest.staging import Staged
from sqlrec.messages import counted, inform, note

_FILLED = "nullif(trim(c{}), '')".format
_OF_A_VARIANT = {"variant", "sku", "barcode"}


def share_products_fields(staged: Staged) -> None:
    """Give each variant in `written` its product's fields, and drop the rows that only add a picture."""
    reader, choice = staged.reader, staged.choice
    # With no sign of variants, a repeated id is a correction, and its last row counts.
    if not any(column.said.has(_OF_A_VARIANT, {"handle"}) for column in choice.columns):
        return
    for product in [place for place in range(len(choice.columns)) if _names_products(choice, place)]:
        rows = _in_products(choice, product)
        shared = _of_the_product(reader, choice, rows, product)
        if shared and (choice.columns[product].said.has({"handle"}) or choice.places.get("title") in shared):
            passed = _share(reader, choice, rows, product, shared)
            others = f", and passed over {counted(passed, 'row')} with no id of its own" * bool(passed)
            name = choice.columns[product].name
            inform(f"{staged.sheet.label}: rows with one {name} share their product's fields{others}")
            _note_untitled(staged, product)
            return


def _note_untitled(staged: Staged, product: int) -> None:
    untitled = (
        f"select count(*), min(c{product}) from written where coalesce({staged.cell('title')}, '') = ''"
    )
    [(rows, example)] = staged.reader.run(untitled)
    if rows and "title" in staged.choice.places:
        note(f"{counted(rows, 'variant')} had no titled row to go with, as under {example!r}.")


def _names_products(choice: Choice, place: int) -> bool:
    """It is filled on every row, or else on just those that have a title."""
    column = choice.columns[place]
    words = set(column.said.without(IDS, {"url", "item"}))
    is_named = bool(words) and words <= {"handle", "slug", "product", "parent", "group"}
    return is_named and (column.filled == 1 or _has_like_blanks(column, choice.read.get("title")))


def _has_like_blanks(column: Column, title: Column | None) -> bool:
    return title is not None and list(map(bool, column.cells)) == list(map(bool, title.cells))


def _in_products(choice: Choice, product: int) -> str:
    """`written` with each row's `product` and its `turn` in it. The row with the title comes first."""
    untitled = f"{_FILLED(choice.places['title'])} is null, " if "title" in choice.places else ""
    as_meant = f"rtrim(nfc_normalize({_FILLED(product)}), '.')"
    if choice.columns[product].said.has({"handle"}):  # It is part of a web address, and has no case.
        as_meant = f"lower({as_meant})"
    key = f"last_value({as_meant} ignore nulls) over (order by rowid)"
    return (
        f"(select *, row_number() over (partition by product order by {untitled}place) as turn "
        f"from (select *, rowid as place, {key} as product from written))"
    )


def _of_the_product(reader: Reader, choice: Choice, rows: str, product: int) -> list[int]:
    """The columns that first rows fill, and most later variants do not. A picture's row is no variant."""
    item = choice.named["item"]
    places = [place for place, column in enumerate(choice.columns) if not column.said.has(_OF_A_VARIANT)]
    is_later = "turn > 1" if item == product else f"turn > 1 and {_FILLED(item)} is not null"
    later = f"filter ({is_later})"
    cells = map(_FILLED, places)
    tests = ", ".join(
        f"count({cell}) > 0 and 2 * count({cell}) {later} <= count(*) {later}" for cell in cells
    )
    several = f"select * from {rows} qualify count(*) over (partition by product) > 1"
    [found] = reader.run(f"select {tests} from ({several})")
    return [place for place, is_shared in zip(places, found, strict=True) if is_shared]


def _share(reader: Reader, choice: Choice, rows: str, product: int, shared: Sequence[int]) -> int:
    """Returns how many rows it drops. Where the product itself is the item, its first row stays."""
    item = choice.named["item"]
    columns = (
        f"coalesce({_FILLED(place)}, first(c{place}) over (own order by turn))"
        if place in shared and place != item
        else f"c{place}"
        for place in range(len(choice.columns))
    )
    listed = ", ".join(f"{sql} as c{place}" for place, sql in enumerate(columns))
    has_id = f"{_FILLED(item)} is not null"
    stays = (
        "turn = min(turn) over own"
        if item == product
        else f"if(bool_or({has_id}) over own, {has_id}, turn = 1)"
    )
    [(before,)] = reader.run("select count(*) from written")
    [(after,)] = reader.run(
        f"create or replace table written as select line, {listed} from {rows} "
        f"window own as (partition by product) qualify {stays} order by place"
    )
    return int(before - after)

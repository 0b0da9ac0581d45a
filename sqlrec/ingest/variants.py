"""A catalogue with a row for each variant, in which a product's own fields stand only once."""

from collections.abc import Sequence

from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import Choice
from sqlrec.ingest.roles.claims import head_noun
from sqlrec.ingest.roles.samples import Column
from sqlrec.ingest.roles.words import FACETS, LABELS, MEASURES, NOUNS_OF
from sqlrec.ingest.staging import Staged
from sqlrec.messages import counted, inform

_FILLED = "nullif(trim(c{}), '')".format


def share_products_fields(staged: Staged) -> None:
    """Give each variant in `written` its product's fields, and drop the rows that only add a picture."""
    reader, choice = staged.reader, staged.choice
    for product in filter(lambda place: _names_a_product(choice.columns[place]), range(len(choice.columns))):
        is_handle = choice.columns[product].said.words == ("handle",)
        # Otherwise a repeated id is a correction, and its last row counts.
        has_variants = any(choice.columns[place].said.has({"variant", "sku"}) for place in choice.unread)
        once = (
            _standing_once(reader, choice, product)
            if is_handle or has_variants or product != choice.places.get("item")
            else []
        )
        if once and (is_handle or choice.places.get("title") in once):
            _share(reader, choice, product, once, staged.sheet.label)
            return


def _names_a_product(column: Column) -> bool:
    name = column.said
    is_named = head_noun(name) in NOUNS_OF["item"] or name.has({"parent", "slug", "style", "model"})
    return is_named and column.filled == 1 and not name.has(FACETS - {"group"}, LABELS, MEASURES, {"variant"})


def _standing_once(reader: Reader, choice: Choice, product: int) -> list[int]:
    """The columns that only a product's first row fills. There are none if no product has two rows."""
    places = [place for place, column in enumerate(choice.columns) if not column.said.has({"variant", "sku"})]
    tests = (
        f"count({_FILLED(place)}) > 0 and count({_FILLED(place)}) filter (where turn > 1) = 0"
        for place in places
    )
    [found] = reader.run(
        f"select {', '.join(tests)} from (select *, {_turn(choice, product)} as turn from written "
        f"qualify count(*) over (partition by c{product}) > 1)"
    )
    return [place for place, stands_once in zip(places, found, strict=True) if stands_once]


def _turn(choice: Choice, product: int) -> str:
    """A sorted sheet may have the row with the title anywhere."""
    untitled = f"{_FILLED(choice.places['title'])} is null, " if "title" in choice.places else ""
    return f"row_number() over (partition by c{product} order by {untitled}rowid)"


def _share(reader: Reader, choice: Choice, product: int, once: Sequence[int], label: str) -> None:
    item = (choice.places | choice.blank)["item"]
    shared = ", ".join(f"max({_FILLED(place)}) over product as c{place}" for place in once if place != item)
    # Where the product itself is the item, its first row has the first variant's price.
    stays = f"if(count({_FILLED(item)}) over product > 0 and {item != product}, {_FILLED(item)} is not null, "
    stays += f"{_turn(choice, product)} = 1)"
    [(before,)] = reader.run("select count(*) from written")
    [(after,)] = reader.run(
        f"create or replace table written as select * {f'replace ({shared})' * bool(shared)} from written "
        f"window product as (partition by c{product}) qualify {stays} order by rowid"
    )
    passed = f", and passed over {counted(before - after, 'row')} with no id of its own" * (before > after)
    inform(f"{label}: rows with one {choice.columns[product].name} share their product's fields{passed}")

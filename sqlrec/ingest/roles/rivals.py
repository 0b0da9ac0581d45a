"""Chooses among the columns that claim one role."""

from collections.abc import Callable, Mapping, Sequence

from sqlrec.ingest.roles import words
from sqlrec.ingest.roles.claims import AMOUNT, PLAIN, head_noun
from sqlrec.ingest.roles.samples import Column

Claims = Mapping[int, tuple[int, ...]]  # By the columns' places.


def best(role: str, claims: Claims, columns: Sequence[Column], in_log: bool) -> list[int]:
    """The winner's place, or those of several if nothing tells them apart."""
    ranked = sorted(claims, key=lambda place: claims[place])

    def prefer(test: Callable[[Column], bool]) -> None:
        ranked[:] = [place for place in ranked if test(columns[place])] or ranked

    prefer(lambda column: not column.holds_lists() and not (role == "user" and column.holds_flags()))
    if in_log and columns[ranked[0]].known:  # The stored events were read from it.
        return ranked[:1]
    if not in_log:
        most_known = max(columns[place].known for place in ranked)
        prefer(lambda column: column.known >= most_known / 2)
    if role == "item" and in_log:
        rivals = [columns[place] for place in ranked]
        prefer(lambda column: not _numbers_lines(column, rivals))
    if role in ("user", "item", "time", "basket"):
        rivals = [columns[place] for place in ranked]
        prefer(lambda column: not any(_is_outdone(role, column, rival) for rival in rivals))
    if role == "user":
        prefer(lambda column: not _lumps_guests(column, columns))
    if role == "quantity":
        prefer(lambda column: column.most_are(AMOUNT))
    if role == "time":
        prefer(Column.holds_times)  # Beside a date, a `time` of 1030 is no epoch.
        if not (day := columns[ranked[0]]).has_time_of_day():
            ranked = [place for place in ranked if _refines(columns[place], claims[place], day)] or ranked
    first, *others = (place for place in ranked if claims[place] == claims[ranked[0]])
    return [first, *(place for place in others if not _is_copy(columns[place], columns[first]))]


def _is_outdone(role: str, column: Column, rival: Column) -> bool:
    """By one that is filled twice as often, unless that one is a spare code, or lumps users together."""
    if rival.said.has(words.SPARE_CODES) or (role == "user" and len(rival.values) < len(column.values)):
        return False
    return column.coverage < rival.coverage / 2


def _numbers_lines(column: Column, rivals: Sequence[Column]) -> bool:
    """Some shops call an order's line an item, and number the lines beside the product's own id."""
    products = [
        rival for rival in rivals if head_noun(rival.said) in ("product", "sku", "variant", "article")
    ]
    if head_noun(column.said) != "item" or not products:
        return False
    return column.counts_lines() or (column.only_rises() and any(rival.repeats() for rival in products))


def _is_copy(column: Column, other: Column) -> bool:
    return bool(column.cells) and column.cells == other.cells and column.filled == other.filled


def _lumps_guests(column: Column, columns: Sequence[Column]) -> bool:
    """WooCommerce gives every guest the id 0. Their addresses tell them apart."""
    return any(
        len({address for cell, address in zip(column.cells, other.cells, strict=False) if cell == "0"} - {""})
        > 1
        for other in columns
        if other.said.has({"email"})
    )


def _refines(column: Column, claim: tuple[int, ...], day: Column) -> bool:
    """Whether it is the event's time too, and finer than the day."""
    if not column.has_time_of_day() or column.said.has(words.UPDATES, words.STAGES):
        return False
    is_the_events = claim[0] == PLAIN and not column.said.has(words.CREATION)
    return is_the_events or day.from_path or column.shares_days_with(day)

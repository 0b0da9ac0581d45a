"""Chooses among the columns that claim one role."""

from collections.abc import Mapping, Sequence

from sqlrec.ingest.roles import words
from sqlrec.ingest.roles.claims import PLAIN
from sqlrec.ingest.roles.samples import Column

Claims = Mapping[int, tuple[int, ...]]  # By the columns' places.


def best(role: str, claims: Claims, columns: Sequence[Column]) -> list[int]:
    """The winner's place, or those of several if nothing tells them apart."""
    ranked = sorted(claims, key=lambda place: claims[place])
    most_known = max(columns[place].known_ids for place in ranked)
    ranked = [place for place in ranked if columns[place].known_ids >= most_known / 2]
    if role in ("user", "item", "time", "basket"):
        # A handle also stands in the rows that only add a picture.
        fullest = max(
            columns[place].coverage * ("handle" not in columns[place].said.words) for place in ranked
        )
        ranked = [place for place in ranked if columns[place].coverage >= fullest / 2]
    if role == "time":  # Beside a date, a `time` of 1030 is no epoch.
        ranked = [place for place in ranked if columns[place].holds_times()] or ranked
    if role == "user":
        ranked = [place for place in ranked if not _lumps_guests(columns[place], columns)] or ranked
    if role == "time" and not columns[ranked[0]].has_time_of_day():
        day = columns[ranked[0]]
        ranked = [place for place in ranked if _refines(columns[place], claims[place], day)] or ranked
    first, *others = (place for place in ranked if claims[place] == claims[ranked[0]])
    return [first, *(place for place in others if not _repeats(columns[place], columns[first]))]


def _repeats(column: Column, other: Column) -> bool:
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

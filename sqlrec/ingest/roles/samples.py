"""What a column's values show: its first cells, and how much of the whole column is filled."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise

from sqlrec.ingest.roles.words import Name, parsed

SAMPLED_ROWS = 1000
# What exports write where they have nothing.
NOTHING = ("null", "\\n", "nan", "nat", "none", "na", "n/a", "#n/a", "(not set)", "undefined")

NUMBER = r"[-+\u2212]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?"
CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[AP]M)?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"(19|20)\d\d[-/.][01]?\d[-/.][0-3]?\d|[0-3]?\d[-/.][0-3]?\d[-/.](19|20)?\d\d"
    rf"|[0-3]?\d[- ]{_MONTH}[- ]\d\d(\d\d)?|{_MONTH} [0-3]?\d,? \d{{4}}"
)
DATE = rf"(\w{{3}},? )?({_DAY})([ T,].*)?"
# 20240131 and its longer forms, or the epoch from 1995 to 2033 in any unit.
_TIME_IN_DIGITS = r"(19|20)\d\d[01]\d[0-3]\d(T?\d{2,9}Z?)?|([89]\d{8}|1\d{9})(\d{3}){0,3}(\.\d+)?"
_SPREADSHEET_DAY = r"[2-7]\d{4}(\.\d+)?"
_LIST = r"\[.*\]|\{.*\}"
_LONGEST_LABEL = 200


@dataclass(frozen=True)
class Column:
    """With only a name, it is taken to be filled with whatever that name says."""

    name: str
    cells: Sequence[str] = ()  # Those of the first rows.
    filled: float = 1  # The share of all rows.
    example: str = ""  # From anywhere, since the first rows may be blank.
    is_nested: bool = False
    in_list: bool = False  # It is a field of a list's elements.
    from_path: bool = False  # A folder's name gave it.
    known: float = 0  # The share of its values that the schema has as ids already.

    @cached_property
    def said(self) -> Name:
        return parsed(self.name)

    @cached_property
    def values(self) -> list[str]:
        """The distinct ones."""
        cells = dict.fromkeys([*self.cells, self.example])
        return [cell for cell in cells if cell and cell.lower() not in NOTHING]

    @cached_property
    def coverage(self) -> float:
        """The share of rows that hold a value, and no mere word for none."""
        cells = [cell.lower() in NOTHING for cell in self.cells if cell]
        return self.filled * (1 - sum(cells) / len(cells)) if cells else self.filled

    def some_are(self, pattern: str) -> bool:
        return any(map(re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch, self.values))

    def all_are(self, pattern: str) -> bool:
        return self._share(pattern) == 1

    def most_are(self, pattern: str) -> bool:
        return self._share(pattern) > 0.5

    def _share(self, pattern: str) -> float:
        matches = map(re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch, self.values)
        return sum(map(bool, matches)) / max(len(self.values), 1)

    def holds_times(self) -> bool:
        return self.most_are(f"{DATE}|{_TIME_IN_DIGITS}|{_SPREADSHEET_DAY}")

    def holds_epochs(self) -> bool:
        return self.all_are(_TIME_IN_DIGITS)

    def holds_booleans(self) -> bool:
        return self.all_are("true|false")

    def holds_flags(self) -> bool:
        """These could be ids too, so they only lose to a rival."""
        return self.all_are("true|false|yes|no|y|n")

    def holds_lists(self) -> bool:
        """A GUID has braces too, but no commas or quotes."""
        return self.some_are(r"""\[(['"{].*)?\]""") or (
            self.all_are(_LIST) and self.some_are(r""".*[,'"].*""")
        )

    def holds_prose(self) -> bool:
        return any(len(value) > _LONGEST_LABEL for value in self.values)

    def could_hold_ids(self) -> bool:
        is_measure = self.all_are(NUMBER) and self.some_are(r"-.*|\d+[.,]\d?[1-9]0?")
        is_flag = self.holds_flags() or set(self.values) in ({"0"}, {"0", "1"})
        is_other = is_measure or is_flag or self.holds_prose() or self.most_are(f"{DATE}|{CLOCK}|{_LIST}")
        return bool(self.values) and not is_other

    def has_time_of_day(self) -> bool:
        return any(not moment.endswith("T00:00:00") for moment in map(_moment, self.values))

    def counts_lines(self) -> bool:
        """Whether it runs 1, 2, 3, 1, 2, as the places of an order's lines do."""
        if not self.cells or not all(cell.isdecimal() for cell in self.cells):
            return False
        return all(number in (1, before + 1) for before, number in pairwise([0, *map(int, self.cells)]))

    def only_rises(self) -> bool:
        are_numbers = len(self.cells) > 2 and all(cell.isdecimal() for cell in self.cells)
        return are_numbers and all(before < number for before, number in pairwise(map(int, self.cells)))

    def repeats(self) -> bool:
        return len(set(self.cells) - {""}) < sum(map(bool, self.cells))

    def shares_days_with(self, other: "Column") -> bool:
        pairs = [pair for pair in zip(self.cells, other.cells, strict=False) if all(pair)]
        alike = sum(_moment(one).split("T")[0] == _moment(another).split("T")[0] for one, another in pairs)
        return alike >= len(pairs) / 2  # The two may be of different zones.

    def grows_with(self, quantity: "Column", item: "Column") -> bool:
        """Whether, for most items that were taken in several quantities, it is in proportion to them."""
        votes = []
        for cells, counts in zip(self.by(item), quantity.by(item), strict=True):
            lines = {
                (float(cell), float(count))
                for cell, count in zip(cells, counts, strict=True)
                if re.fullmatch(r"\d+(\.\d+)? [1-9]\d*(\.0+)?", f"{cell} {count}") and float(cell)
            }
            if len({count for _, count in lines}) > 1:
                votes.append(len({round(total / count, 2) for total, count in lines}) == 1)
        return sum(votes) > len(votes) / 2

    def by(self, *keys: "Column") -> list[list[str]]:
        """Its cells, in the groups of rows that share these keys. Rows with none are left out."""
        groups = defaultdict(list)
        for cell, *key in zip(self.cells, *(each.cells for each in keys), strict=False):
            if any(key):
                groups[tuple(key)].append(cell)
        return list(groups.values())

    def follows(self, *keys: "Column") -> bool:
        """Whether rows that share these keys never differ in it, blanks aside."""
        return all(len(set(group) - {""}) <= 1 for group in self.by(*keys))


def columns_of(header: Sequence[str], rows: Iterable[Sequence[object]] = ()) -> list[Column]:
    """From the first rows alone."""
    texts = [["" if cell is None else str(cell).strip() for cell in row] for row in rows]
    cells = ([row[place] if place < len(row) else "" for row in texts] for place in range(len(header)))
    return [
        Column(name, own, sum(map(bool, own)) / len(own) if own else 1)
        for name, own in zip(header, cells, strict=True)
    ]


def _moment(text: str) -> str:
    """Roughly as ISO writes it, to compare two columns. What is stored comes from `time_values.sql`."""
    if packed := re.fullmatch(r"((?:19|20)\d\d)([01]\d)([0-3]\d)T?(\d{2}|\d{4}|\d{6}|\d{9})?Z?", text):
        return f"{packed[1]}-{packed[2]}-{packed[3]}T{(packed[4] or '').strip('0') or '00:00:00'}"
    if re.fullmatch(_TIME_IN_DIGITS, text) and text[:9].isdecimal():
        return f"{datetime.fromtimestamp(int(text[: 10 if text[0] == '1' else 9]), UTC):%Y-%m-%dT%H:%M:%S}"
    if re.fullmatch(_SPREADSHEET_DAY, text):
        return f"{text[:5]}T{text[6:].strip('0') or '00:00:00'}"
    day, *clock = re.split(r",?[ T](\d\d?:[\d:]+)", text, maxsplit=1)
    return f"{day}T{clock[0] if clock and clock[0].strip('0:') else '00:00:00'}"

"""How ids come back changed from data frames and spreadsheets. Python and DuckDB both read the patterns."""

import numbers
import re
from dataclasses import dataclass
from typing import Any

# An id that surely fits a bigint.
BIGINT_ID = r"[+-]?\d{1,18}"
# pandas writes a column of whole numbers so, once it has a gap.
FLOAT_ID = r"(-?(?:0|[1-9]\d*))\.0+"
# Text that a spreadsheet would run, or that would lose an apostrophe of its own on the way back.
FORMULA = r"'*(?:[\t\r]|\s*[-+=@])"
_WIDEST_PADDING = 14


@dataclass(frozen=True)
class IdForm:
    """How the schema stores one side's ids."""

    integer: bool = False
    with_decimals: bool = False  # As 17850.0.


def id_text(given: Any) -> str:
    """Data frames turn whole numbers into floats, and 196.0 is still the user 196."""
    is_float = isinstance(given, numbers.Real) and not isinstance(given, numbers.Integral)
    return str(int(given) if is_float and given % 1 == 0 else given)


def without_decimals(text: str) -> str:
    return whole[1] if (whole := re.fullmatch(FLOAT_ID, text)) else text


def other_spellings(text: str) -> list[str]:
    bare = without_decimals(text.strip().removeprefix("'"))
    found = [bare, bare.lower(), bare.upper(), f"'{bare}"]
    if bare.isdecimal():
        number = bare.lstrip("0") or "0"
        found += [f"{number}.0", f"{number}.00", *map(number.zfill, range(_WIDEST_PADDING))]
    return [each for each in dict.fromkeys(found) if each != text]

"""Figures, as a campaign's sentences give them."""

import math

from sqlrec.messages import DAY, counted


def figure(value: float) -> str:
    """Three digits, and never an exponent."""
    places = 2 - math.floor(math.log10(abs(value))) if abs(value) > 1e-9 else 0
    return f"{round(value, places) + 0:,.{max(places, 0)}f}"


def in_days(seconds: float) -> str:
    for unit, length in (("day", DAY), ("hour", 3600), ("minute", 60)):
        if seconds % length == 0:
            return counted(int(seconds // length), unit)
    return f"{seconds:g} seconds"

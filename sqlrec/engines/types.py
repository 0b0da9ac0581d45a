"""What kind of value a column holds, from the whole name that its engine gives the type."""

import re

_INTEGER = r"u?(tiny|small|big|huge)?int(eger)?"
_SIZE = r"(\([\d, ]+\))?"
_COLLATION = r"( collate .*)?"


def is_integer(kind: str) -> bool:
    return bool(re.fullmatch(_INTEGER, kind))


def is_float(kind: str) -> bool:
    return kind in ("double", "double precision", "real", "float")


def is_decimal(kind: str) -> bool:
    return bool(re.fullmatch(rf"(numeric|decimal){_SIZE}", kind))


def is_number(kind: str) -> bool:
    return is_integer(kind) or is_float(kind) or is_decimal(kind)


def is_text(kind: str) -> bool:
    return bool(re.fullmatch(rf"(text|string|(bp|var)?char|character( varying)?){_SIZE}{_COLLATION}", kind))


def compares_loosely(kind: str) -> bool:
    """Whether texts that differ, if only in their padding, can be equal."""
    return bool(re.fullmatch(rf"(bpchar|char|character){_SIZE}{_COLLATION}|.* nondeterministic", kind))


def family(kind: str) -> str:
    """Types of one family can be compared, and put in one column."""
    return "text" if is_text(kind) else "integer" if is_integer(kind) else kind

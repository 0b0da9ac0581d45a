"""Where the words of `item_words.sql` end."""

import string
import unicodedata
from functools import cache
from itertools import groupby

from sqlrec.engines.dialects import Dialect

_LAST_SCRIPT = 0x1FFFF
_ZERO_WIDTH_SPACE = "\u200b"  # Thai and Khmer divide words by it. Other unseen marks stand inside words.


def word_breaks(dialect: Dialect) -> str:
    """A regular expression for spaces and punctuation in any script. The engines' own classes differ."""

    def spelled(code: int) -> str:
        if code < 0x80:
            return rf"\{chr(code)}" if chr(code) in string.punctuation else chr(code)
        # A database that is not in UTF-8 would refuse the character itself.
        return rf"\U{code:08x}" if dialect.name == "postgres" else chr(code)

    ranges = (spelled(first) + f"-{spelled(last)}" * (last > first) for first, last in _ranges())
    return dialect.literal(f"[{''.join(ranges)}]+")


@cache
def _ranges() -> list[tuple[int, int]]:
    runs = (list(codes) for breaks, codes in groupby(range(ord("\t"), _LAST_SCRIPT), _is_break) if breaks)
    return [(codes[0], codes[-1]) for codes in runs]


def _is_break(code: int) -> bool:
    character = chr(code)
    category = unicodedata.category(character)
    if category[0] == "S":  # Such as + and |, in their wide forms too.
        return unicodedata.normalize("NFKC", character) in set(string.punctuation)
    return category[0] in "PZ" or character.isspace() or character == _ZERO_WIDTH_SPACE

"""How the ratings are split for an evaluation, and how lists are measured."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any, Self

from sqlrec.errors import SettingsError
from sqlrec.settings import Option, Settings, flag, option

DEFAULT_FOLDS = 5


@dataclass(frozen=True)
class Splitting(Settings):
    folds: int | None = option(None, int, f"Cross-validate in this many folds ({DEFAULT_FOLDS}).", at_least=2)
    train_users: int | None = option(None, int, "Users to train on under --given (half).", at_least=1)
    item_ratings_below: int | None = option(None, int, "Train on fewer ratings of each item.", at_least=2)
    seed: int = option(0, int, "Decides every random split.")
    repeats: int = option(1, int, "Split this many times, with the seeds that follow.", at_least=1)
    n: int = option(10, int, "How long the measured lists are; 0 measures none.", at_least=0)
    ranked_users: int | None = option(None, int, "Measure the lists of at most this many users.", at_least=1)
    windows: int | None = option(None, int, "Cut this many times, a --horizon apart.", at_least=1)
    last: bool = False
    test: Any = None
    given: Any = None
    after: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        ways = [flag(way) for way in ("folds", "test", "given", "after") if getattr(self, way) is not None]
        ways += ["--last"] * bool(self.last)
        if self.windows and set(ways) - {"--after"}:
            raise SettingsError(f"--windows cuts in time, which {ways[0]} does not.")
        if len(ways) > 1:
            raise SettingsError(f"{' and '.join(ways)} are different ways to split. Choose one.")
        if self.train_users and self.given is None:
            raise SettingsError("--train-users belongs to Given-N. Add --given.")
        if self.repeats > 1 and not (self.test is self.after is None or self.item_ratings_below):
            raise SettingsError(f"{ways[0]} always splits alike, so --repeats would add nothing.")

    @classmethod
    def apart_from(cls, options: Mapping[str, Any]) -> tuple[Self, dict[str, Any]]:
        """The splitting in these options, and the options that are left."""
        own = {each.name for each in fields(cls)}
        return cls.taken_from(options), {name: value for name, value in options.items() if name not in own}

    def given_counts(self) -> list[int]:
        counts = self.given if isinstance(self.given, list | tuple) else str(self.given).split(",")
        return list(dict.fromkeys(Option(int, at_least=1).check("given", count) for count in counts))

    def cut_time(self) -> str:
        """`after` in UTC, as every engine reads it."""
        text = str(self.after)
        try:
            if re.fullmatch(r"(19|20)\d{6}(\d\d){1,3}", text):
                text = f"{text[:8]}T{text[8:]}"
            is_epoch = text.isdigit() and len(text) > len("20240131")
            moment = datetime.fromtimestamp(int(text), UTC) if is_epoch else datetime.fromisoformat(text)
        except (ValueError, OverflowError, OSError):
            raise SettingsError(
                f"--after takes a time such as 2024-01-31, or epoch seconds; not {text!r}."
            ) from None
        return str(moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment)

    def cut_seconds(self) -> float:
        return datetime.fromisoformat(self.cut_time()).replace(tzinfo=UTC).timestamp()

    def of_ratings(self) -> list[str]:
        """The options given that only ratings can be split by."""
        given = [
            name
            for name in ("folds", "test", "given", "item_ratings_below")
            if getattr(self, name) is not None
        ]
        return list(map(flag, given))

    def seeds(self) -> Iterable[int]:
        return range(self.seed, self.seed + self.repeats)

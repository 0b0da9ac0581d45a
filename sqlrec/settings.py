"""Frozen settings that validate themselves, and describe themselves to the command line."""

import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from datetime import timedelta
from functools import cache
from typing import Any, Self

from sqlrec.errors import SettingsError

Scale = tuple[float, float]


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@dataclass(frozen=True)
class Option:
    """The values that one option takes: a kind of number, any text, or some words."""

    kind: type | tuple[str, ...]
    help: str = ""
    at_least: float = -math.inf
    above: float = -math.inf
    at_most: float = math.inf
    metavar: str = ""
    # Makes one value of several, where the option may be repeated.
    joined: Callable[[str, list[Any]], Any] | None = None

    def check(self, name: str, value: Any) -> Any:
        if self.joined and isinstance(value, list | tuple):
            values = [self.check(name, each) for each in value]
            return self.joined(name, values) if len(values) > 1 else next(iter(values), None)
        if isinstance(self.kind, tuple):
            if value not in self.kind:
                raise SettingsError(f"{flag(name)} is one of {', '.join(self.kind)}; not {value!r}.")
            return value
        if self.kind is str:
            return _as_text(name, value)
        try:
            number = float(value) if isinstance(value, str | numbers.Real) else math.nan
        except ValueError:
            number = math.nan
        in_range = self.at_least <= number <= self.at_most and number > self.above and abs(number) < 1e18
        if not in_range or (self.kind is int and not number.is_integer()):
            raise SettingsError(f"{flag(name)} takes {self._wanted()}; not {value!r}.")
        return self.kind(number)

    def _wanted(self) -> str:
        bounds = {"at least": self.at_least, "above": self.above, "at most": self.at_most}
        limits = [f"{words} {bound:g}" for words, bound in bounds.items() if math.isfinite(bound)]
        return ", ".join(["a whole number" if self.kind is int else "a number", *limits])


def _as_text(name: str, value: Any) -> str:
    """In Python, an option that is written `a=1,b=2`, `a,b` or `30d` may be a dict, a list or a timedelta."""
    if isinstance(value, timedelta):
        return f"{value.total_seconds():.0f}s"
    if isinstance(value, Mapping):
        return ",".join(f"{key}={each}" for key, each in value.items())
    if hasattr(value, "columns"):
        raise SettingsError(
            f"{flag(name)} takes text, not a data frame. Put the rows in a table, and name that."
        )
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    if not text.strip():
        raise SettingsError(f"{flag(name)} cannot be empty.")
    return text


def with_commas(name: str, values: list[Any]) -> str:
    return ",".join(values)


def all_kept(name: str, values: list[Any]) -> tuple[Any, ...]:
    return tuple(values)


def only_one(name: str, values: list[Any]) -> Any:
    if len(set(values)) > 1:
        raise SettingsError(f"{flag(name)} takes one value, and was given {' and '.join(map(repr, values))}.")
    return values[0]


def checked_scale(scale: Sequence[float] | None) -> Scale | None:
    if scale is None:
        return None
    ends = [Option(float).check("scale", end) for end in scale]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise SettingsError("--scale takes the lowest rating and then the highest, such as 1 5.")
    return ends[0], ends[1]


def option(default: Any, kind: type | tuple[str, ...], help: str, **bounds: Any) -> Any:
    """Declare a field of `Settings`. A default of None leaves the choice to the data."""
    return field(default=default, metadata={"option": Option(kind, help, **bounds)})


@dataclass(frozen=True)
class Settings:
    def __post_init__(self) -> None:
        for name, declared in self.options().items():
            if getattr(self, name) is not None:
                object.__setattr__(self, name, declared.check(name, getattr(self, name)))

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        """A subclass that only gives a field another default keeps its option."""
        declared = (each for kind in reversed(cls.__mro__) if is_dataclass(kind) for each in fields(kind))
        return {each.name: each.metadata["option"] for each in declared if each.metadata}

    @classmethod
    def taken_from(cls, options: Mapping[str, Any]) -> Self:
        """Build from those options that are this class's; None means the default."""
        own = {each.name for each in fields(cls)}
        return cls(**{name: value for name, value in options.items() if name in own and value is not None})

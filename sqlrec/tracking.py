"""Says how far long work has come. Inside a fit, all loops count towards one percentage."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import TypeVar

from sqlrec.messages import inform

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 2.0


@dataclass
class _Clock:
    reported: float = field(default_factory=time.monotonic)

    def is_due(self) -> bool:
        if is_due := time.monotonic() - self.reported > _SECONDS_BETWEEN_REPORTS:
            self.reported = time.monotonic()
        return is_due


@dataclass
class _Whole(_Clock):
    phase: str = ""
    # The part of the whole that the work in hand stands for.
    span: tuple[float, float] = (0, 1)


_whole: ContextVar[_Whole | None] = ContextVar("whole", default=None)


@contextmanager
def as_one_fit() -> Iterator[None]:
    token = _whole.set(_Whole())
    try:
        yield
    finally:
        _whole.reset(token)


def begin_phase(name: str) -> str:
    """Returns the name of the phase that it ends."""
    whole = _whole.get() or _Whole()
    ended, whole.phase = whole.phase, name
    return ended


def divided(work: Sequence[T], efforts: Sequence[float]) -> Iterator[T]:
    """Yield the work. Inside a fit, each piece stands for its share of the part that is in hand."""
    if not (whole := _whole.get()):
        yield from work
        return
    first, last = whole.span
    marks = (first + (last - first) * done / (sum(efforts) or 1) for done in accumulate(efforts, initial=0))
    for piece, whole.span, effort in zip(work, pairwise(marks), efforts, strict=True):
        if effort and whole.phase and whole.is_due():
            inform("%s (%d%% of the fit)", whole.phase, 100 * whole.span[0])
        yield piece


def tracked(work: Sequence[T], label: str) -> Iterator[T]:
    """Yield pieces of equal size. Outside a fit, they are counted under the label once they prove slow."""
    clock = _Clock()
    for number, piece in enumerate(divided(work, [1] * len(work)), 1):
        if not _whole.get() and clock.is_due():
            inform("%s: %d of %d", label, number, len(work))
        yield piece

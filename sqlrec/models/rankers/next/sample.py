"""The rows of `next_sample.sql`, from one cut or two, and what the stages need to know of their users."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from sqlrec.estimators.newton import Array
from sqlrec.estimators.trees import rounded
from sqlrec.execution.steps import Arrays

SHORTLIST = 50  # As `shortlist()` in SQL.
_PLACES = 10
_GAINS = 1 / np.log2(2 + np.arange(_PLACES))


def compact(rows: Arrays) -> Arrays:
    """In one order and at one precision, whichever engine gave them."""
    order = np.argsort(rows["target"] * 2.0**23 + rows["item_key"])
    return {name: rounded(np.asarray(column))[order] for name, column in rows.items()}


class Sample:
    """Rows are sorted by `user`, which counts a user once for each cut."""

    def __init__(self, columns: Arrays, rows: Any = slice(None)) -> None:
        self._columns, self._rows = columns, rows

    @classmethod
    def of(cls, cuts: Sequence[Arrays]) -> "Sample":
        columns = {name: np.concatenate([cut[name] for cut in cuts]) for name in cuts[0]}
        is_first = np.concatenate([np.diff(cut["target"], prepend=0) != 0 for cut in cuts])
        # Users who share a time would share its bursts, so each cut is judged by the other.
        if len(cuts) > 1:
            columns["fold"] = np.repeat(range(len(cuts)), [len(cut["fold"]) for cut in cuts])
        return cls(columns | {"user": np.cumsum(is_first)})

    def __getitem__(self, name: str) -> Array:
        return np.asarray(self._columns[name][self._rows], float)

    def __len__(self) -> int:
        return len(self.user_of)

    def where(self, is_kept: Any) -> "Sample":
        return self.at(is_kept > 0)

    def at(self, places: Any) -> "Sample":
        return Sample(self._columns, np.arange(len(self._columns["user"]))[self._rows][places])

    @cached_property
    def user_of(self) -> Any:
        """Each row's user, counted from 0."""
        return np.cumsum(np.diff(self["user"], prepend=-1) != 0) - 1

    @cached_property
    def starts(self) -> Any:
        return np.flatnonzero(np.diff(self.user_of, prepend=-1))

    def over_user(self, reduction: Any, values: Array) -> Array:
        return np.asarray(reduction.reduceat(values, self.starts)[self.user_of]) if len(self) else values

    def has_a_hit(self) -> Array:
        return self.over_user(np.maximum, self["is_hit"])

    def places(self, scores: Array) -> Array:
        """From 1, counting the candidates that each row stands for."""
        order = np.argsort(self.user_of * (np.ptp(scores) + 1) - scores, kind="stable")
        counts = self["stands_for"][order]
        before, places = np.cumsum(counts) - counts, np.empty(len(self))
        places[order] = 1 + before - before[self.starts][self.user_of]
        return places

    def cutoff(self, totals: Array) -> Array:
        return self.over_user(np.minimum, np.where(self.places(totals) <= SHORTLIST, totals, np.inf))

    def mass(self, totals: Array) -> Array:
        return self.over_user(np.logaddexp, totals + np.log(self["stands_for"]))

    def ndcg(self, places: Array, wanted: Array) -> float:
        """Of the first ten, against so many `wanted` items. A place of 0 is no place."""
        is_listed = (self["is_hit"] > 0) & (places >= 1) & (places <= _PLACES)
        gains = np.add.reduceat(is_listed / np.log2(1 + np.maximum(places, 1)), self.starts)
        counts = wanted[self.starts].astype(int)
        best = np.cumsum(_GAINS)[np.minimum(counts, _PLACES) - 1]
        return round(float(np.average(gains / best, weights=self["users"][self.starts])), 6)

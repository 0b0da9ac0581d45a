"""The mean, plus the user's bias, plus the item's."""

from dataclasses import dataclass

from sqlrec.methods.base import Method


@dataclass(frozen=True)
class Baseline(Method):
    name = "baseline"
    folder = "4_methods/baseline"

"""What the runner needs of a kind of split."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from sqlrec.engines import Engine
from sqlrec.evaluation.splitting import Splitting
from sqlrec.execution.build import Build
from sqlrec.models import phases
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model, Sources
from sqlrec.models.predictors.base import Grid
from sqlrec.schema.fits import data_tables


@dataclass(frozen=True)
class Exam:
    """Some users' held-out rows. Their `known` rows count in their answers, though in no fit."""

    label: Mapping[str, Any]
    held_out: str
    known: str | None = None
    plain_lists: Mapping[str, str] = field(default_factory=dict)
    # Rows of all whom the exam asks about, even if they took nothing; and the seconds that it covers, if any.
    everybody: str | None = None
    horizon: float | None = None


@dataclass(frozen=True)
class Split:
    training: str
    exams: Sequence[Exam]


# Each makes its scratch tables when it is called.
Splits = Sequence[Callable[[], Split]]


@dataclass(frozen=True)
class Splitter(ABC):
    """Cuts the `rows` for the fits that are to be compared."""

    engine: Engine
    rows: str
    splitting: Splitting
    fits: Sequence[Fit]

    predicts: ClassVar[bool]
    measures: ClassVar[tuple[str, ...]]
    plain_lists: ClassVar[tuple[str, ...]]
    # The figures that `evaluate` shows, and those that `compare` shows beside the measures.
    evaluated: ClassVar[list[str]]
    compared: ClassVar[list[str]]

    @abstractmethod
    def splits(self) -> Splits: ...

    @abstractmethod
    def data(self, rows: str) -> Sources:
        """A part of the rows, as a model's data."""

    @abstractmethod
    def sitting(self, model: Model, exam: Exam) -> Model:
        """The model as it answers for the exam's users."""

    @abstractmethod
    def wanted_items(self, model: Model, exam: Exam) -> str:
        """A table of the items that each user's list should hold."""

    @abstractmethod
    def rivals(self, lists: Build[Fit], exam: Exam) -> Mapping[str, str]:
        """The plain lists' places, for the targets of `lists`."""

    @abstractmethod
    def search(self, measure: str | None) -> tuple[str, Grid]:
        """What `tune` goes by, and what it tries if it is given no grid."""

    @abstractmethod
    def validation(self, held_back: Split, measure: str) -> tuple[Self, Splits]:
        """Splits of the training part alone."""

    def described(self) -> Sources:
        """The users' columns are read only where --only is matched on them."""
        names = ["items", *["users"] * any(fit.has_ranges for fit in self.fits)]
        return {name: table for name, table in data_tables(self.engine).items() if name in names}

    def tests_chances(self, fit: Fit, exam: Exam) -> bool:
        """Whether the fit's scores are chances of just what the exam holds."""
        ranking = fit.method.ranking
        are_chances = fit.ranker.gives_chances and not ranking.boost
        is_as_long = math.isclose(exam.horizon or 0, ranking.horizon_seconds() or 0, abs_tol=1e-3)
        return are_chances and is_as_long and bool(exam.everybody)

    def prepared(self, split: Split) -> Split:
        """With what depends on all the fits that are compared."""
        return split

    def fitted(self, fit: Fit, training: str) -> Model:
        model = Model(self.engine, fit, self.data(training), {})
        return model.fitted(model.build(), phases.OF_A_TRIAL)

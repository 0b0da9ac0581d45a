"""The aspect model (Hofmann, 2004) and the flexible mixture model (Si and Jin, 2003), fitted by EM."""

from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.estimators import Fitted
from sqlrec.execution.steps import Estimate, FoldIn, Iterate, Step, Table
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Grid, LightlyShrunk, Traits, passes_option
from sqlrec.result import Result
from sqlrec.settings import option

_FOLD_IN_PASSES = 10


def _recorded(likelihood: Result, fit: Fit) -> Fitted:
    return Fitted("classes", {}, likelihood.to_dicts(), converged=False)


@dataclass(frozen=True)
class Aspect(LightlyShrunk):
    name = "aspect"
    suits_dbt = False
    grid: ClassVar[Grid] = {"classes": (3, 5, 10)}

    classes: int = option(5, int, "How many classes each user is a mixture of.", at_least=1, at_most=100)
    passes: int = passes_option(30)

    def steps(self, fit: Fit) -> list[Step]:
        start = [Table("class_ratings"), Table("starting_mixtures", serves_as=["mixtures"])]
        e_step, users = Table("posterior_sums"), Table("next_mixtures", serves_as=["mixtures"])
        em: list[Step] = [
            e_step,
            Table("level_counts"),
            Estimate("class_likelihood", _recorded),
            users,
            *self._m_step_of_items(),
        ]
        return [
            Table("rating_levels"),
            *start,
            *self._start_of_items(),
            Iterate(em, self.passes, "EM, pass"),
            Table("user_classes"),
            Table("item_chances"),
            FoldIn(
                [*start, Iterate([e_step, users], _FOLD_IN_PASSES, "Folding in, pass"), Table("user_classes")]
            ),
        ]

    def _start_of_items(self) -> list[Table]:
        return [Table("starting_chances", serves_as=["chances"])]

    def _m_step_of_items(self) -> list[Table]:
        return [Table("aspect_chances", serves_as=["chances"])]

    def traits(self, fit: Fit) -> Traits:
        return Traits(latent="classes")

    def constants(self, fit: Fit) -> dict[str, Any]:
        return {"width": self.classes}


@dataclass(frozen=True)
class FlexibleMixture(Aspect):
    name = "fmm"

    classes: int = 10
    passes: int = 50
    item_classes: int = option(
        20, int, "How many classes each item is a mixture of.", at_least=1, at_most=100
    )

    def _start_of_items(self) -> list[Table]:
        return _mixed("starting_item_mixtures", "starting_blocks")

    def _m_step_of_items(self) -> list[Table]:
        return [Table("block_counts"), *_mixed("next_item_mixtures", "next_blocks")]


def _mixed(item_mixtures: str, block_chances: str) -> list[Table]:
    return [
        Table(item_mixtures, serves_as=["item_mixtures"]),
        Table(block_chances, serves_as=["block_chances"]),
        Table("fmm_chances", serves_as=["chances"]),
    ]

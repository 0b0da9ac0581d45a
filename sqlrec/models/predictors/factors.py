"""Matrix factorisation by variational alternating least squares. The driver only orders the passes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.execution.draws import share_of_draws
from sqlrec.execution.steps import Estimate, FoldIn, Iterate, Step, Table
from sqlrec.facts import SIDES
from sqlrec.models.fit import Fit
from sqlrec.models.predictors.base import Grid, LightlyShrunk, Traits, passes_option
from sqlrec.settings import option

_FOLD_IN_UPDATES = 12
# The first three sweeps ease the variances in; a fold-in has them from its start.
_FIRST_SETTLED_SWEEP = 4
_RATINGS_FOR_MORE_FACTORS = 300_000


def factors_option(at_least: int) -> Any:
    help = "How many factors each user and item has. Under blend, 0 turns their term off."
    return option(None, int, help, at_least=at_least, at_most=100)


def factor_constants(fit: Fit) -> dict[str, Any]:
    return {"width": fit.traits.factors + 2, "holding_out": False, "tenth": share_of_draws(0.1)}


@dataclass(frozen=True)
class Factorisation:
    """The steps of one fit. `implicit_sides` are those whose priors follow from who rated what."""

    implicit_sides: Collection[str]

    def start(self, factors: int) -> list[Step]:
        return [Estimate(None, lambda *_: {"factors": factors}), *map(self._start, SIDES)]

    def sweeps(
        self, times: int, first: int = 1, holding_out: bool = False, checking: Sequence[Step] = ()
    ) -> list[Step]:
        """`checking` follows each, and may end them early."""
        return [
            Table("factor_ratings", given={"holding_out": holding_out}),
            Iterate([*self._sweep(), *checking], times, "Factors, sweep", first),
        ]

    def last_sweeps(self, times: int, first: int) -> list[Step]:
        """Nothing would read the y that the very last half sweep gives for the items' priors."""
        last = [*self._half_sweep("user"), self._implied("item"), *self._update("item")]
        return [*self.sweeps(times - 1, first), Iterate(last, 1, "Factors, last sweep", first + times - 1)]

    def finish(self) -> list[Step]:
        updating = Iterate(self._update("user"), _FOLD_IN_UPDATES, "Folding in, update", _FIRST_SETTLED_SWEEP)
        newcomers: list[Step] = [
            Table("factor_ratings"),
            self._start("user"),
            self._implied("user"),
            updating,
        ]
        return [
            Table("user_vectors"),
            Table("item_vectors"),
            self._implied("user"),
            Table("user_prior"),
            *([Table("item_signs")] if "user" in self.implicit_sides else []),
            FoldIn([*newcomers, Table("user_vectors")]),
        ]

    def _sweep(self) -> list[Table]:
        return [step for side in SIDES for step in self._half_sweep(side)]

    def _half_sweep(self, side: str) -> list[Table]:
        implicit = [
            self._of(side, "implicit_gradients"),
            self._of(side, "implicit_update", f"weights_for_{side}s"),
        ]
        return [self._implied(side), *self._update(side), *(implicit if side in self.implicit_sides else [])]

    def _start(self, side: str) -> Table:
        return self._of(side, "starting_factors", f"{side}_state")

    def _implied(self, side: str) -> Table:
        return self._of(side, "implied_means")

    def _update(self, side: str) -> list[Table]:
        return [self._of(side, "factor_gradients"), self._of(side, "factor_update", f"{side}_state")]

    def _of(self, side: str, relation: str, *serves_as: str) -> Table:
        given = {"side": side, "with_implicit": side in self.implicit_sides}
        return Table(relation, serves_as=serves_as, given=given)


@dataclass(frozen=True)
class Svd(LightlyShrunk):
    name = "svd"
    grid: ClassVar[Grid] = {"factors": (8, 16, 32)}
    factorisation: ClassVar[Factorisation] = Factorisation(())

    factors: int | None = factors_option(at_least=1)
    passes: int = passes_option(20)

    def steps(self, fit: Fit) -> list[Step]:
        passes = self.factorisation
        return [*passes.start(fit.traits.factors), *passes.sweeps(self.passes), *passes.finish()]

    def traits(self, fit: Fit) -> Traits:
        factors = 16 if fit.facts.ratings < _RATINGS_FOR_MORE_FACTORS else 24
        return Traits(latent="factors", factors=factors, user_nearness="factors", item_nearness="factors")

    def constants(self, fit: Fit) -> dict[str, Any]:
        return factor_constants(fit)


@dataclass(frozen=True)
class SvdPlusPlus(Svd):
    name = "svd++"
    factorisation = Factorisation(["user"])

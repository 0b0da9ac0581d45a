"""What the relevance models and fusion share: both sides' nearest neighbours by raw ratings."""

from dataclasses import dataclass

from sqlrec.methods import pairs
from sqlrec.methods.base import Method, item_reg_option, user_reg_option
from sqlrec.pipeline.build import Build
from sqlrec.pipeline.scope import Scope
from sqlrec.settings import option


@dataclass(frozen=True)
class Neighbourhoods(Method):
    user_reg: float | None = user_reg_option(5.0)
    item_reg: float | None = item_reg_option(5.0)
    neighbours: int = option(50, int, "How many nearest others each user and each item keeps.", at_least=1)
    max_raters: int = pairs.max_raters_option(0)

    def sides(self) -> tuple[str, ...]:
        return ("user", "item")

    def fit(self, build: Build) -> None:
        self.link_users(build, build.scope)
        self._link(build, build.scope, "item")

    def link_users(self, build: Build, scope: Scope) -> None:
        self._link(build, scope, "user")

    def _link(self, build: Build, scope: Scope, side: str) -> None:
        pairs.link_nearest(build, scope.with_values(compared="rating", damping=0.0), side, self.neighbours)

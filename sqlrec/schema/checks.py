"""What a `fit` or a `refresh` must pass before it may replace the live model."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from sqlrec.compiler import Source, Subquery
from sqlrec.errors import StateError
from sqlrec.execution.build import Build
from sqlrec.execution.steps import Step
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.models.model import Model
from sqlrec.models.phases import OF_A_FIT, Phases

_COPIES = ("current_ratings", "interactions", "taken_interactions")
_SAMPLED_USERS = 300
# With less, a share of the past that is gone may be one customer's correction.
_FEWEST_USERS, _FEWEST_PAIRS = 200, 1000
_STANDARD_ERRORS = 3
_MOST_LISTS_SAMPLED = 2400
_LEAST_EXPLAINED = 0.1


@dataclass(frozen=True)
class Checks:
    live: Model
    # If not, what is found is only noted.
    are_binding: bool

    def between_phases(self, build: Build[Fit]) -> Phases:
        """Those of a fit. Each check comes as early as it can, and reads the fit's own copy of the data."""

        def of_data(_: Fit) -> list[Step]:
            self.of_data({name: table for name, table in build.base.bound.items() if name in _COPIES})
            return []

        def of_quality(fit: Fit) -> list[Step]:
            self._judge([*_ranking_faults(self.live.fit, fit), *_prediction_faults(self.live.fit, fit)])
            return []

        counting, learning, serving = OF_A_FIT.items()
        return dict([counting, (of_data, 0), learning, (of_quality, 0), serving])

    def of_data(self, copies: Mapping[str, Source]) -> bool:
        """Whether it passes."""
        return self._judge(_data_faults(self.live, copies))

    def _judge(self, faults: Iterable[str]) -> bool:
        found = "\n".join(faults)
        if found and self.are_binding:
            raise StateError(
                "The data seems to have gone wrong since the live fit, so the model stays as it was.\n"
                f"{found}\n"
                "Mend the data, and try again. If it is right as it is, pass --force."
            )
        if found:
            note(f"The data is unlike that of the live fit.\n{found}")
        return not found


def _data_faults(live: Model, copies: Mapping[str, Source]) -> Iterator[str]:
    engine, scope = live.engine, live.scope().bind(**copies, expected_sizes=live.tables["data_sizes"])
    yield from (row.fault for row in engine.fetch(scope.select("data_faults")))

    sampled = f"select * from {scope.read('user_keys')} where user_key <= {_SAMPLED_USERS}"
    scope = scope.narrowed("interactions", f"user_id in (select user_id from ({sampled}) as sampled)")
    [past] = engine.fetch(scope.select("shared_past", sampled_keys=Subquery(sampled)))
    if past.users >= _FEWEST_USERS and past.possible >= _FEWEST_PAIRS and past.shared < past.possible / 2:
        yield (
            f"Only {past.shared / past.possible:.0%} of what {past.users:,} users had taken is still in "
            "their past, as if the ids of items or users were scrambled."
        )


def _ranking_faults(live: Fit, new: Fit) -> Iterator[str]:
    """nDCG has collapsed if it has halved, and by more than the luck of so many lists would explain."""
    both = [each.parameters for each in (live, new) if "held_out_ndcg" in each.parameters]
    if len(both) < 2:
        return
    was, now = (each["held_out_ndcg"] for each in both)
    lists = (min(each["held_out_users"], _MOST_LISTS_SAMPLED) for each in both)
    # No figure from 0 to 1 varies more than one that is always either.
    error = math.sqrt((was + now) / 2 * (1 - (was + now) / 2) * sum(1 / max(each, 1) for each in lists))
    if now < was / 2 and was - now > _STANDARD_ERRORS * error:
        yield f"The held-out quality, nDCG@10, fell from {was:.4f} to {now:.4f}."


def _prediction_faults(live: Fit, new: Fit) -> Iterator[str]:
    """RMSE has collapsed if it explains under half as much of the ratings' variance."""
    both = [each for each in (live, new) if "held_out_rmse" in each.parameters]
    if len(both) < 2:
        return
    was, now = (each.parameters["held_out_rmse"] for each in both)
    explained, left = 1 - (was / live.unit) ** 2, 1 - (now / new.unit) ** 2
    error = math.sqrt(sum(2 / each.parameters["held_out_ratings"] for each in both))
    if left < explained / 2 and explained - left > max(_STANDARD_ERRORS * error, _LEAST_EXPLAINED):
        yield (
            f"The held-out quality fell: RMSE went from {was:.4f} to {now:.4f}, which explains "
            f"{max(left, 0):.0%} of the ratings' variance in place of {explained:.0%}."
        )

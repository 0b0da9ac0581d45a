"""How `next` learns: it cuts the log, ranks from what came before each cut, and samples what came after."""

from dataclasses import dataclass, field

from sqlrec.estimators import Fitted
from sqlrec.execution.steps import Answer, Arrays, Estimate, GiveUp, Held, Let, Phase, Step, Table, Trial
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import linking

_USERS_OF_A_CUT = {1: 2400, 2: 2000}  # Whose hits might be candidates, by the number of cuts.
_MOST_GIVERS = 8000
_USERS_OF_A_ROUGH_SUM = 300
_FEWEST_USERS = 5
_FEWEST_EVENTS_FOR_TWO_CUTS = 1000
_SHORTLIST = 50


def learning(fit: Fit) -> Trial:
    """The second cut is made in what the first one left."""
    samples, cuts = _Samples(), _cuts(fit)
    # Which candidates are sampled depends on their sums, so a few users give rough weights first.
    roughly = _sampling(fit, _USERS_OF_A_ROUGH_SUM, Estimate("next_sample", _rough_sum, as_arrays=True))
    steps: list[Step] = [Estimate(None, _require_enough)]
    for cut in range(1, cuts + 1):
        steps += [
            Phase("Learning from held-out events" + f", cut {cut} of {cuts}" * (cuts > 1)),
            *_cutting(fit, cut),
        ]
        steps += [Table("item_activity", serves_as=["trends"]), *linking.of_the_log(fit)]
        steps += [roughly] if cut == 1 and fit.facts.event_items > _SHORTLIST else []
        steps += [_sampling(fit, _USERS_OF_A_CUT[cuts], Estimate("next_sample", samples.add, as_arrays=True))]
    fitting: list[Step] = [
        Phase("Fitting the sum, the trees and the calibration"),
        Estimate(None, samples.fitted, True),
    ]
    return Trial([*steps, *fitting], keeps=None, otherwise=_unfitted)


def _cutting(fit: Fit, cut: int) -> list[Step]:
    facts, split = fit.facts, _split(fit)
    where = {
        "split": split,
        # One second later, so that a horizon of whole days takes as many days of a log that has only dates.
        "cut": facts.latest - cut * (fit.method.ranking.horizon_seconds() or 0) + 1,
        "until": 1e18,
        "salt": "weights:",
        "live_occasions": 0,
        "most_users": _givers(fit),
    }
    return [
        Let(where),
        Table("event_split"),
        Table("held_out_items"),
        Table("training_events", serves_as=["interactions"]),
        Table("taken_interactions"),
        Table("time_span"),
    ]


def _sampling(fit: Fit, users: int, reading: Estimate) -> Trial:
    return Trial(
        [
            Table("sampled_users", given={"most_users": users}),
            fit.targets("sampled_users"),
            Held("target_history"),
            Held("habits"),
            Let({"is_sample": True}),
            Answer("next_sample", linking.candidates_per_target(fit)),
            reading,
        ],
        keeps=None,
    )


def _split(fit: Fit) -> str:
    facts, horizon = fit.facts, fit.method.ranking.horizon_seconds()
    if horizon and horizon < (facts.latest - facts.earliest) * 2 / 3:
        return "after"
    return "last" if facts.latest and facts.returning_users >= max(facts.event_users / 20, 1) else "random"


def _givers(fit: Fit) -> int:
    """How many users give up their last occasion, or some items. The links need the others'."""
    return min(_MOST_GIVERS, fit.facts.event_users // 3)


def _cuts(fit: Fit) -> int:
    """Two, so that one burst cannot set the weights, if enough is left before the earlier one.

    Under `last`, each user has a cut of their own, so a second round is needed only to fill the sample.
    """
    facts, horizon = fit.facts, fit.method.ranking.horizon_seconds() or 0
    allows_two = {
        "after": 3 * horizon < facts.latest - facts.earliest,
        "last": _givers(fit) < _MOST_GIVERS / 2,
    }
    return 2 if allows_two.get(_split(fit)) and facts.events >= _FEWEST_EVENTS_FOR_TWO_CUTS else 1


@dataclass
class _Samples:
    cuts: list[Arrays] = field(default_factory=list)

    def add(self, rows: Arrays, fit: Fit) -> None:
        from sqlrec.models.rankers.next.sample import compact

        self.cuts.append(compact(rows))

    def fitted(self, _: None, fit: Fit) -> Fitted:
        from sqlrec.models.rankers.next.sample import Sample
        from sqlrec.models.rankers.next.stages import all_stages

        sample = Sample.of(self.cuts)
        self.cuts.clear()
        if len(sample.where(sample["is_hit"] * sample["competes"]).starts) < _FEWEST_USERS:
            raise GiveUp
        return all_stages(sample, fit)


def _rough_sum(rows: Arrays, fit: Fit) -> dict[str, float]:
    from sqlrec.models.rankers.next.sample import Sample, compact
    from sqlrec.models.rankers.next.stages import rough_sum

    return rough_sum(Sample.of([compact(rows)]), fit)


def _require_enough(_: None, fit: Fit) -> None:
    if fit.method.ranking.horizon and _split(fit) != "after":
        note("The events span too little time for that --horizon, so the weights are fitted without it.")
    if (fit.facts.event_users if _split(fit) == "after" else _givers(fit)) < _FEWEST_USERS:
        raise GiveUp


def _unfitted() -> None:
    note(
        "There are too few users' events to hold some out, so the signals keep their starting weights, "
        "and the scores are only guesses at chances."
    )

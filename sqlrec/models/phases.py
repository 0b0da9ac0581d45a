"""The steps of a fit, in three phases. Each depends on what the one before has found."""

from collections.abc import Callable, Sequence

from sqlrec.execution.steps import Estimate, Held, Step, Table
from sqlrec.models import events, profiles
from sqlrec.models.fit import Fit


def counting(fit: Fit) -> list[Step]:
    """The keys, the profiles and the facts."""
    return [
        Held("current_ratings", by_target=False),  # One consistent copy.
        *(events.COUNTING if fit.method.reads_events else []),
        *fit.method.predictor.profiling(),
        Estimate("pair_totals"),
    ]


def learning(fit: Fit) -> list[Step]:
    """All that the scores need."""
    panel = [Table("user_panel")] if fit.has_panel else []
    return [
        Estimate("panel_work", profiles.check),
        *panel,
        *fit.method.predictor.steps(fit),
        *fit.ranker.steps(fit),
    ]


def serving(fit: Fit) -> list[Step]:
    """What only the answers, their reasons and `refresh` need."""
    n = fit.method.ranking.store_top
    lists = [fit.targets(), *fit.listing(n)] if n else [Table("no_lists")]
    return [*(events.serving(fit) if fit.method.reads_events else []), *fit.ranker.serving(fit), *lists]


Phases = Sequence[Callable[[Fit], list[Step]]]
OF_A_FIT: Phases = (counting, learning, serving)
OF_A_TRIAL: Phases = (counting, learning)


def steps_of(fit: Fit, phases: Phases = OF_A_FIT) -> list[Step]:
    """Of a fit whose facts are known."""
    return [step for phase in phases for step in phase(fit)]

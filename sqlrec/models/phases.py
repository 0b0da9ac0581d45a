"""The steps of a fit, in three phases. Each depends on what the one before has found."""

from collections.abc import Callable, Mapping

from sqlrec.execution.steps import Estimate, Held, Phase, Step, Table
from sqlrec.models import events, profiles, related, stored_lists
from sqlrec.models.fit import Fit


def counting(fit: Fit) -> list[Step]:
    """The keys, the profiles and the facts."""
    return [
        Phase("Counting the data"),
        *([Table("ignored_items")] if fit.method.ranking.ignore else []),
        Held("current_ratings", by_target=False),  # One consistent copy.
        *(events.COUNTING if fit.method.reads_events else []),
        *fit.method.predictor.profiling(),
        Estimate("pair_totals"),
        *fit.method.ranker.counting(fit),
    ]


def learning(fit: Fit) -> list[Step]:
    """All that the scores need."""
    panel = [Table("user_panel")] if fit.has_panel else []
    return [
        Estimate("panel_work", profiles.check),
        Phase("Learning to predict ratings"),
        *panel,
        *fit.method.predictor.steps(fit),
        Phase("Linking items"),
        *fit.ranker.steps(fit),
    ]


def serving(fit: Fit) -> list[Step]:
    """What only the answers, their reasons, `refresh` and the next fit's checks need."""
    return [
        Table("data_sizes"),
        Phase("Counting baskets"),
        *(events.serving(fit) if fit.method.reads_events else []),
        Phase("Gathering reasons"),
        *fit.ranker.serving(fit),
        *related.neighbouring(fit),
        Phase("Finding substitutes"),
        *related.substituting(fit, fit.ranker.reads_words),
        Phase("Storing the lists"),
        *stored_lists.storing(fit),
    ]


# Each with its usual share of the time.
Phases = Mapping[Callable[[Fit], list[Step]], float]
OF_A_TRIAL: Phases = {counting: 0.1, learning: 0.55}
OF_A_FIT: Phases = {**OF_A_TRIAL, serving: 0.35}


def steps_of(fit: Fit, phases: Phases = OF_A_FIT) -> list[Step]:
    """Of a fit whose facts are known."""
    return [step for phase in phases for step in phase(fit)]

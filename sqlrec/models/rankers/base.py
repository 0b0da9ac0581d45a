"""What every ranker is. The plainest sorts by the predicted rating."""

from sqlrec.execution.steps import Step, Values


class Ranker:
    name = "prediction"
    # Whether it ranks from the events themselves, with their times and repeats.
    by_events = False
    # Whether a file of its own supplies `linked_items`, so that its reasons may speak of other users.
    has_links = False
    # The options of `Ranking` that it reads, beyond the rules.
    reads: tuple[str, ...] = ()

    def steps(self, values: Values, items_are_linked: bool) -> list[Step]:
        return []

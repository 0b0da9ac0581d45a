"""What every ranker is: its steps, how its lists are blocked, and what the commands may say of it."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from sqlrec.execution.steps import Answer, Constants, Held, Step, Table
from sqlrec.models.fit import Fit


class Ranker:
    name: ClassVar[str]
    # The options of `Ranking` that it reads, beyond the rules.
    options: ClassVar[tuple[str, ...]] = ()
    # Whether it ranks from the events themselves, and so for every item in `items` and every user in `users`.
    of_events = False
    needs_predictor = False
    # Whether a score is the chance that the user takes the item.
    gives_chances = False
    # Whether a target with no history gets the scores of a visitor.
    scores_visitors = False
    offers_only_repeats = False
    # Whether only a user's latest items lead to others.
    cuts_histories = False
    # Whether its own steps leave the `alike_links`.
    reads_words = False
    # Whose pairs it compares.
    sides: ClassVar[tuple[str, ...]] = ()
    # The signals that its scores add up, each with its label in the report.
    signals: ClassVar[Mapping[str, str]] = {}
    visitors_list = "the popular items"
    # What `recommend --basket` should say, and `similar` of an item that nobody has taken.
    basket_note: ClassVar[str | None] = None
    untaken_note: ClassVar[str | None] = None

    def constants(self, fit: Fit) -> Constants:
        # A product with a chance may be very small without being noise.
        return {"signal": self.name, "resolution": 1e-250, "has_segments": False}

    def counting(self, fit: Fit) -> list[Step]:
        """The sizes that it must know before it can say what its steps are."""
        return []

    def steps(self, fit: Fit) -> list[Step]:
        """What its scores need, beyond the catalogue."""
        return []

    def serving(self, fit: Fit) -> list[Step]:
        """What its reasons need, and what it has to say of the fit."""
        return []

    def additions(self, fit: Fit) -> Mapping[str, tuple[Table, str | None]]:
        """By stored table: the step that gives the `new_items` their rows, and what identifies those.

        With nothing to identify them, the rows replace the table. Each step sees those before it.
        """
        return {}

    def meeting_new_items(self, fit: Fit) -> list[Step]:
        """They give `led_to_new_items`, if a full list can change for a new item."""
        return []

    def has_a_first_part(self, fit: Fit) -> bool:
        """Whether a function can find the top of one target's ranking for less than the whole."""
        return False

    def holding(self, fit: Fit) -> list[Step]:
        return [Held("target_history"), *([] if self.of_events else fit.method.predictor.holding())]

    def placing(self, fit: Fit, n: int) -> list[Step]:
        """They give `list_places`. This way scores every item."""
        return [Answer("list_places", self.rows_per_target(fit, fit.facts.catalogue_items))]

    def rows_per_target(self, fit: Fit, pairs: float) -> float:
        """About how many rows it holds in memory to score so many items for one user."""
        return pairs if self.of_events else fit.method.predictor.rows_per_user(fit, pairs)

    def rows_for_reasons(self, fit: Fit, n: int) -> float:
        """A reason takes a row for each of the user's items that leads to a listed one."""
        return n * fit.facts.rows_per_user / 4

    def item_columns(self, fit: Fit) -> Sequence[str]:
        """The columns of `items` that its scores read, beyond their words."""
        return []

    def figures(self, fit: Fit) -> Mapping[str, float | None]:
        """What `fit` shows of how it did on held-out items."""
        return {}

    def note_rules(self, fit: Fit) -> None:
        """Say where a rule would not do what it seems to."""

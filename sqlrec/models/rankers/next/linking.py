"""The steps that give `next` its tables, and about how many rows each holds in memory."""

from sqlrec.execution.steps import Table
from sqlrec.models import events
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.next import attributes

_CANDIDATES = 70
_MANY_EVENTS = 50_000
_SHORT_HISTORY = 20
_PULL_IN_SHORT, _PULL_IN_LONG = 0.3, 0.17  # In a long history, many weak links add up.


def of_the_log(fit: Fit) -> list[Table]:
    facts = fit.facts
    lines = min(facts.rows_per_user, events.LONGEST_HISTORY)
    pairs = min(facts.event_items, 2 * lines**2 * facts.events / facts.rows_per_user / facts.catalogue_items)
    return [
        Table("item_signals"),
        Table("item_sorts", given={"attribute_number": attributes.numbering(fit, "items")}),
        Table("segment_links", given={"attribute_number": attributes.numbering(fit, "users")}),
        Table("link_histories"),
        Table("history_links", blocks=events.by_item(pairs)),
        Table("walk_links", blocks=events.by_item(80 * facts.event_items / facts.catalogue_items)),
        Table("links", blocks=events.by_item(10 + 60 * facts.event_items / facts.catalogue_items)),
    ]


def least_pull(fit: Fit) -> float:
    """It leaves out half or more of the links that a history reaches. A small log can afford them all."""
    if fit.facts.events < _MANY_EVENTS:
        return 0
    return _PULL_IN_SHORT if fit.facts.rows_per_user < _SHORT_HISTORY else _PULL_IN_LONG


def candidates_per_target(fit: Fit) -> float:
    leading = min(fit.facts.rows_per_user, events.LONGEST_HISTORY)
    per_item = 4 if least_pull(fit) == _PULL_IN_SHORT else 12
    return min(fit.facts.catalogue_items, _CANDIDATES + per_item * leading)

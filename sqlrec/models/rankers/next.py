"""`next`: links between items, summed over a user's history, with weights fitted to held-out events."""

from collections.abc import Iterator, Mapping, Sized
from dataclasses import dataclass
from typing import Any, ClassVar

from sqlrec.estimators import Fitted
from sqlrec.execution.steps import (
    Answer,
    Arrays,
    Constants,
    Estimate,
    GiveUp,
    Held,
    Let,
    Redo,
    Rows,
    Step,
    Table,
    Trial,
)
from sqlrec.messages import note
from sqlrec.models import events
from sqlrec.models.fit import Fit
from sqlrec.models.rankers.plain import HEADS, EventRanker
from sqlrec.models.rankers.words import word_constants


@dataclass(frozen=True)
class Signal:
    name: str
    label: str
    # The $links_from under which a file supplies its `link_weights`, if it has stored links.
    links_from: str | None = None
    start: float = 0.1


LINK_SIGNALS = (
    Signal("together", "Taken by the same people", "history"),
    Signal("follows", "Taken soon after", "history", start=0.3),
    Signal("near", "Taken around the same time", "history"),
    Signal("walk", "Two links away", "walk"),
    Signal("alike", "Alike in words", "alike"),
    Signal("again", "Taken before"),
)
# The arms of item_signals.sql.
ITEM_SIGNALS = (
    Signal("popular", "Many users"),
    Signal("trending", "Many events lately"),
    Signal("rising", "Many events just now"),
)
WAYS = ("last", "recent", "all")

# What the file of each $links_from reads, computed once for all its blocks.
_PREPARED = {"history": "link_histories", "walk": "hops", "alike": "item_words"}
_OF_A_SIGNAL = ("weight", *(f"{way}_{number}" for way in WAYS for number in ("weight", "scale")))
_START = {
    **{f"{each.name}_{way}_weight": each.start for each in LINK_SIGNALS for way in WAYS},
    **{f"{each.name}_{way}_scale": 0.01 for each in LINK_SIGNALS for way in WAYS},
    **{f"{each.name}_weight": each.start for each in ITEM_SIGNALS},
}
_SAMPLED_USERS = 3000
_FEWEST_SAMPLED_USERS = 5
_RANDOM_ITEMS = 100


class Next(EventRanker):
    name = "next"
    options = (*EventRanker.options, "horizon", "item_features")
    cuts_histories = True
    signals: ClassVar[Mapping[str, str]] = {each.name: each.label for each in (*LINK_SIGNALS, *ITEM_SIGNALS)}
    untaken_note = "No user has taken that item yet, so these are the nearest by their words."

    def constants(self, fit: Fit) -> Constants:
        words = word_constants(fit.method.ranking.features(fit.schema.text_columns))
        return {
            **super().constants(fit),
            **words,
            "links_repeats": fit.offer == "any" or fit.facts.lesser_events > 0,
        }

    def steps(self, fit: Fit) -> list[Step]:
        learning = [
            Let(_holding_out(fit)),
            Table("event_split"),
            Table("held_out_items"),
            Table("training_events", serves_as=["interactions"]),
            Table("taken_interactions"),
            Table("sampled_users"),
            Estimate("sampled_users", _require_enough),
            Table("catalogue"),
            *_linking(fit),
            fit.targets("sampled_users"),
            Held("target_history"),
            Answer("weight_sample", self.rows_per_target(fit, 0)),
            Estimate("weight_sample", _weights, as_arrays=True),
        ]
        return [Estimate(None, lambda *_: _START), Trial(learning, list(_START), _unfitted), *_linking(fit)]

    def serving(self, fit: Fit) -> list[Step]:
        return events.witnessing(fit)

    def cataloguing(self, fit: Fit) -> list[Table]:
        return [Table("item_signals"), *_links_from("alike", fit)]

    def holding(self, fit: Fit) -> list[Step]:
        return [*super().holding(fit), Held("next_standings", by_target=False)]

    def placing(self, fit: Fit, n: int) -> list[Step]:
        """Only linked items, and the first few of the rest, can reach a list."""
        return [HEADS, Answer("list_places", self.rows_per_target(fit, n), shared="next_candidates")]

    def scoring_one_item(self, fit: Fit) -> list[Step]:
        again = [
            fit.targets("untotalled_users"),
            *self.holding(fit),
            Answer("fresh_totals", self.rows_per_target(fit, 1)),
        ]
        return [
            Answer("kept_totals", serves_as=["softmax_totals"]),
            Table("untotalled_users"),
            Redo(
                "untotalled_users",
                again,
                "fresh_totals",
                Answer("settled_totals", serves_as=["softmax_totals"]),
            ),
        ]

    def rows_per_target(self, fit: Fit, pairs: float) -> float:
        return min(fit.facts.event_items, 100 * fit.facts.rows_per_user)


def _weight_rows(fit: Fit) -> Iterator[tuple[Any, ...]]:
    for key, name in enumerate(Next.signals, 1):
        yield key, name, *(fit.weight(f"{name}_{number}") for number in _OF_A_SIGNAL)


WEIGHING: list[Step] = [
    Rows(
        "signal_weights",
        {"signal_key": "int", "signal": "string"} | dict.fromkeys(_OF_A_SIGNAL, "double"),
        _weight_rows,
    ),
    Table("item_signals"),
]


def _linking(fit: Fit) -> list[Step]:
    files = dict.fromkeys(each.links_from for each in LINK_SIGNALS if each.links_from)
    return [*WEIGHING, *(step for file in files for step in _links_from(file, fit))]


def _links_from(file: str, fit: Fit) -> list[Table]:
    items, facts = fit.facts.event_items, fit.facts
    rows = 300 if file in ("walk", "alike") else min(items, 3 * facts.rows_per_user * facts.events / items)
    links = Table("links", given={"links_from": file}, blocks=events.by_item(rows), adds_by="signal_key")
    return [Table(_PREPARED[file]), links] if file in _PREPARED else [links]


def _split(fit: Fit) -> str:
    facts, horizon = fit.facts, fit.method.ranking.horizon_seconds()
    if horizon and horizon < (facts.latest - facts.earliest) * 2 / 3:
        return "after"
    return "last" if facts.latest and facts.returning_users >= max(facts.event_users / 20, 1) else "random"


def _holding_out(fit: Fit) -> Constants:
    return {
        "split": _split(fit),
        # One second later, so that a horizon of whole days takes as many days of a log that has only dates.
        "cut": fit.facts.latest - (fit.method.ranking.horizon_seconds() or 0) + 1,
        "until": 1e18,
        "salt": "weights:",
        "live_occasions": 0,
        "most_users": min(_SAMPLED_USERS, fit.facts.event_users // 3),
        "stride": max(fit.facts.event_items // _RANDOM_ITEMS, 1),
    }


def _require_enough(users: Sized, fit: Fit) -> None:
    if fit.method.ranking.horizon and _split(fit) != "after":
        note("The events span too little time for that --horizon, so the weights are fitted without it.")
    if len(users) < _FEWEST_SAMPLED_USERS:
        raise GiveUp


def _weights(rows: Arrays, fit: Fit) -> Fitted:
    import numpy

    from sqlrec.estimators.softmax import fit_signals

    if not rows["is_hit"].any():
        raise GiveUp
    keys = rows["item_key"].astype(int)
    sample = {name: column[rows["target"] > 0] for name, column in rows.items()}
    for signal_key, signal in enumerate(ITEM_SIGNALS, len(LINK_SIGNALS) + 1):
        by_item, is_its = numpy.zeros(keys.max() + 1), rows["signal_key"] == signal_key
        by_item[keys[is_its]] = rows["of_all"][is_its]
        sample[signal.name] = by_item[sample["item_key"].astype(int)]
    own = {each.name: each.name for each in ITEM_SIGNALS}
    return fit_signals(sample, [each.name for each in LINK_SIGNALS], WAYS, own, _START)


def _unfitted() -> None:
    note("There are too few users' events to hold some out, so the signals keep their starting weights.")

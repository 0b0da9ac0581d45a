"""`next`: links between items, summed over a user's history, with weights fitted to held-out events."""

from collections.abc import Mapping, Sized

from sqlrec.estimators import Fitted
from sqlrec.execution.steps import Answer, Arrays, Estimate, Step, Table, TooFewRows, Trial, Values
from sqlrec.messages import note
from sqlrec.models.rankers.plain import Popular

# In the order of their numbers in signal_weights.sql.
LINKS = ("together", "follows", "near", "walk", "alike", "again")
WAYS = ("last", "recent", "all")
OWN_SIGNALS = {"popular": "n", "trending": "lately", "rising": "just_now"}

_START = {
    **{f"{link}_{way}_weight": 0.3 if link == "follows" else 0.1 for link in LINKS for way in WAYS},
    **{f"{link}_{way}_scale": 0.01 for link in LINKS for way in WAYS},
    **{f"{signal}_weight": 0.1 for signal in OWN_SIGNALS},
}
_SAMPLED_USERS = 3000
_FEWEST_SAMPLED_USERS = 5
_RANDOM_ITEMS = 100


class Next(Popular):
    name = "next"
    has_links = True
    reads = (*Popular.reads, "horizon", "item_features")

    def steps(self, values: Values, items_are_linked: bool) -> list[Step]:
        learning = [
            Table("event_split"),
            Table("held_out_items"),
            Table("training_events", serves_as=["interactions"]),
            Table("taken_events"),
            Table("aged_events"),
            Table("sampled_users"),
            Estimate("sampled_users", _require_enough),
            *_linking(values),
            Answer("weight_sample", users="sampled_users"),
            Estimate("weight_sample", _weights, as_arrays=True),
        ]
        start = Estimate(None, lambda *_: _START)
        return [start, Trial(learning, list(_START), _holding_out(values), _unfitted), *_linking(values)]


def _linking(values: Values) -> list[Step]:
    def by_item(rows_per_item: float) -> tuple[str, str, int]:
        return "via_items", "item_key", max(int(rows_per_item), 1)

    items, history = values["event_items"], values["events"] / max(values["event_users"], 1)
    return [
        Table("catalogue"),
        Table("link_histories"),
        Table("link_sizes"),
        Table("history_links", in_blocks_of=by_item(min(items, 3 * history * values["events"] / items))),
        Table("hops"),
        Table("walk_links", in_blocks_of=by_item(300)),
        Table("item_words", for_new_items=True),
        Table("alike_links", in_blocks_of=by_item(300), for_new_items=True),
    ]


def _holding_out(values: Values) -> dict[str, object]:
    users, horizon = int(values["event_users"]), values["horizon_seconds"]
    if horizon and horizon < (values["latest"] - values["earliest"]) * 2 / 3:
        split = "after"
    else:
        split = "last" if values["latest"] and values["returning_users"] >= max(users / 20, 1) else "random"
    return {
        "split": split,
        # One second later, so that a horizon of whole days takes as many days of a log that has only dates.
        "cut": values["latest"] - (horizon or 0) + 1,
        "until": 1e18,
        "salt": "weights:",
        "live_steps": 0,
        "most_users": min(_SAMPLED_USERS, users // 3),
        "most_sampled_users": _SAMPLED_USERS,
        "stride": max(int(values["event_items"]) // _RANDOM_ITEMS, 1),
        "has_item_rules": False,
    }


def _require_enough(users: Sized, values: Values) -> Mapping[str, float]:
    if values["horizon_seconds"] and values["split"] != "after":
        note("The events span too little time for that --horizon, so the weights are fitted without it.")
    if len(users) < _FEWEST_SAMPLED_USERS:
        raise TooFewRows
    return {}


def _weights(sample: Arrays, values: Values) -> Fitted:
    from sqlrec.estimators.softmax import fit_signals

    if not sample["is_true"].any():
        raise TooFewRows
    return fit_signals(sample, LINKS, WAYS, OWN_SIGNALS, _START)


def _unfitted() -> Mapping[str, float]:
    note("There are too few users' events to hold some out, so the signals keep their starting weights.")
    return {}

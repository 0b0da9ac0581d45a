"""The options of lists, which hold under every predictor, and the constants that they come to in SQL."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlrec.engines.dialects import Dialect
from sqlrec.errors import SettingsError
from sqlrec.facts import SchemaFacts
from sqlrec.models import caps, ranges
from sqlrec.models.fit import OFFERS
from sqlrec.models.rankers import RANKERS
from sqlrec.models.word_breaks import word_breaks
from sqlrec.settings import Settings, all_kept, only_one, option, with_commas

RULES = ("where", "at_most", "per", "boost", "exclude", "only", "ignore")
STORED_PLACES = 10  # Of each list, where some must be stored and nobody has said how many.
_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400, "w": 7 * 86400}


def seconds_in(horizon: str) -> float:
    written = re.fullmatch(r"(\d+\.?\d*) ?(s|min|h|d|w)(?:ec|econd|ute|our|ay|eek)?s?", horizon.lower())
    if not written or not float(written[1]):
        raise SettingsError(f"--horizon takes a time such as 30d, 2w, 12h or 15min; not {horizon!r}.")
    return float(written[1]) * _SECONDS[written[2]]


def _sql(text: str) -> Callable[[Dialect], str]:
    """The user's own SQL, which is trusted as `sqlrec sql` is. It may end in a comment."""
    return lambda _: f"\n{text}\n"


def _all_of(_: str, conditions: list[str]) -> str:
    return " and ".join(map(_bracketed, conditions))


def _any_of(_: str, conditions: list[str]) -> str:
    return " or ".join(map(_bracketed, conditions))


def _product_of(_: str, factors: list[str]) -> str:
    return " * ".join(map(_bracketed, factors))


def _bracketed(sql: str) -> str:
    return f"({sql}\n)" if "--" in sql else f"({sql})"


@dataclass(frozen=True)
class Ranking(Settings):
    ranker: str = option("auto", ("auto", *RANKERS), "What lists are sorted by.")
    liked: float | None = option(None, float, "The lowest rating that means a user liked an item.")
    ease_items: int = option(
        4000, int, "How many of the most-rated items EASE's matrix holds.", at_least=1, at_most=30_000
    )
    min_overlap: int | None = option(
        None, int, "Raters that two items must share to be linked by blend or a ranker.", at_least=1
    )
    store_top: int = option(
        0, int, "Places of every list to keep in top_recommendations; with events, 10.", at_least=0
    )
    max_pair_work: float | None = option(
        None, float, "Refuse a fit whose pair pass would join more rows than this.", above=0
    )
    offer: str | None = option(
        None,
        tuple(OFFERS),
        "List what is new to a user, what they have had, or any.",
        joined=only_one,
    )
    horizon: str | None = option(None, str, "Foresee this much time to come, such as 30d.", metavar="TIME")
    kinds: str | None = option(
        None,
        str,
        "What each kind of event weighs: view=1,purchase=5,dislike=-1.",
        metavar="KIND=N,...",
        joined=with_commas,
    )
    goal: str | None = option(
        None, str, "The kinds to foresee, which count as had.", metavar="KIND,...", joined=with_commas
    )
    item_features: str | None = option(
        None,
        str,
        "The columns of items that say what one is about, or none.",
        metavar="COLUMN,...",
        joined=with_commas,
    )
    where: str | None = option(
        None, str, "Offer only items for which this SQL holds.", metavar="CONDITION", joined=_all_of
    )
    at_most: int | tuple[int, ...] | None = option(
        None, int, "List at most this many items with one value of --per.", at_least=1, joined=all_kept
    )
    per: str | tuple[str, ...] | None = option(
        None, str, "The column of items that --at-most counts by.", metavar="COLUMN", joined=all_kept
    )
    boost: str | None = option(
        None, str, "Multiply scores by this SQL on item columns.", metavar="EXPRESSION", joined=_product_of
    )
    exclude: str | None = option(
        None, str, "Never list this table's (user, item) pairs.", metavar="TABLE", joined=with_commas
    )
    only: str | None = option(
        None,
        str,
        "Offer only this table's items: to all, or to the users whom a row matches.",
        metavar="TABLE",
        joined=with_commas,
    )
    ignore: str | None = option(
        None,
        str,
        "Leave out of everything the items for which this SQL holds, such as postage.",
        metavar="CONDITION",
        joined=_any_of,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, value in caps.as_options(self.caps).items():
            object.__setattr__(self, name, value)
        if self.offer == "new" and self.ranker in RANKERS and RANKERS[self.ranker].offers_only_repeats:
            raise SettingsError(
                f"{self.ranker} lists only what a user has had, so it cannot take --offer new."
            )
        self.horizon_seconds()
        self.kind_weights()

    def horizon_seconds(self) -> float | None:
        return None if self.horizon is None else seconds_in(self.horizon)

    def kind_weights(self) -> dict[str, float]:
        try:
            weights = {
                kind.strip(): float(weight)
                for kind, weight in (each.rsplit("=", 1) for each in _listed(self.kinds))
            }
        except ValueError:
            weights = {"": math.nan}
        if not all(abs(weight) < 1e9 for weight in weights.values()):
            raise SettingsError(
                f"--kinds takes weights, as in view=1,purchase=5,dislike=-1; not {self.kinds!r}."
            )
        return weights

    def goal_kinds(self) -> list[str]:
        return _listed(self.goal)

    def features(self, text_columns: Sequence[str]) -> Sequence[str]:
        return [] if self.item_features == "none" else _listed(self.item_features) or text_columns

    def excluded_tables(self) -> list[str]:
        return _tables(self.exclude)

    def only_tables(self) -> list[str]:
        return _tables(self.only)

    @property
    def caps(self) -> caps.Caps:
        return caps.paired(self.at_most, self.per)

    @property
    def has_item_rules(self) -> bool:
        return bool(self.where or self.boost or self.per or self.only)

    def with_rules(self, more: Self) -> Self:
        """A command's rules hold beside the stored ones."""
        both: dict[str, Any] = {
            name: [each for each in (getattr(self, name), getattr(more, name)) if each]
            for name in ("where", "boost", "only")
        }
        both |= {"at_most": [*self.caps.values(), *more.caps.values()], "per": [*self.caps, *more.caps]}
        return replace(self, **both, offer=more.offer or self.offer)

    def constants(self, schema: SchemaFacts) -> dict[str, Any]:
        goals, id_type = self.goal_kinds(), schema.other_id_type

        def where(sql: Dialect) -> str:
            return " and ".join([f"(\n{self.where or 'true'}\n)", *ranges.in_every_table(schema.ranges, sql)])

        return {
            "kind_weight": _by_kind(dict.fromkeys(goals, 1.0) | self.kind_weights()),
            "kind_is_goal": _by_kind(dict.fromkeys(goals, 1), otherwise=0),
            "items_share_ids": not id_type,
            "id_as_in_items": lambda _: f"cast(item_id as {id_type})" if id_type else "item_id",
            "to_shared_type": lambda sql: f"::{sql.type('string')}" if id_type else "",
            "text_columns": list(self.features(schema.text_columns)),
            "word_breaks": word_breaks,
            "has_exclusions": bool(schema.exclusions),
            "has_item_rules": self.has_item_rules,
            "where_sql": where,
            "boost_sql": _sql(self.boost or "1"),
            "ignore_sql": _sql(self.ignore or "false"),
            **caps.constants(self.caps),
            **ranges.constants(schema.ranges),
        }


def _by_kind(values: dict[str, Any], otherwise: int | None = None) -> Callable[[Dialect], str]:
    """A CASE on `kind`, or NULL if the user has named none."""

    def written(sql: Dialect) -> str:
        cases = (f"when {sql.literal(kind)} then {sql.literal(value)}" for kind, value in values.items())
        return f"case kind {' '.join(cases)} else {sql.literal(otherwise)} end" if values else "null"

    return written


def _tables(text: str | None) -> list[str]:
    return [name.strip() for name in re.findall(r'(?:"[^"]*"|`[^`]*`|[^,])+', text or "")]


def _listed(text: str | None) -> list[str]:
    return [each.strip() for each in text.split(",")] if text else []

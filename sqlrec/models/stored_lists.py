"""The steps that store the lists, and with them what `refresh` needs to tell whose list a change can move."""

import shlex
from dataclasses import replace

from sqlrec.execution.steps import Answer, Estimate, Let, Redo, Step, Table
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.result import Result

_RESERVED_PER_PLACE = 4


def reserve_of(fit: Fit) -> int:
    return _RESERVED_PER_PLACE * fit.method.ranking.store_top


def has_pair_rules(fit: Fit) -> bool:
    return bool(fit.schema.exclusions) or fit.has_ranges


def storing(fit: Fit) -> list[Step]:
    if not fit.method.ranking.store_top:
        return [Table("no_lists")]
    seeing = [Table("seen_items"), *([Table("seen_pairs")] if has_pair_rules(fit) else [])]
    advising = (
        [Estimate("crowding_categories", _suggest_a_cap)]
        if fit.has_words and not fit.method.ranking.per
        else []
    )
    if not fit.method.ranking.has_item_rules:
        return [*seeing, *listing(fit), *advising, Table("no_reserves")]
    return [*seeing, *reserving(fit), *listing(fit), *advising]


def _suggest_a_cap(crowding: Result, fit: Fit) -> None:
    if crowding:
        name, value, share, places = crowding[0]
        rule = f"--at-most {2 if places > 3 else 1} --per {shlex.quote(name)}"
        note(
            f"{share:.0%} of the lists have two or more items whose {name} is {value!r} among their "
            f"first ten. For more variety, fit with {rule}."
        )


def reserving(fit: Fit, users: str | None = None) -> list[Step]:
    """They give `reserves`, for the users in a relation or for all."""
    unruled = fit.ranked(where=None, boost=None, at_most=None, per=None, only=None)
    unruled = replace(unruled, schema=replace(fit.schema, ranges=()))
    off, on = (Let(each.method.ranking.constants(each.schema)) for each in (unruled, fit))
    return [off, fit.targets(users), *unruled.placing(reserve_of(fit)), Table("reserves"), on]


def listing(fit: Fit, users: str | None = None) -> list[Step]:
    """They give `top_lists`. Under rules on items, they start from the stored `reserves`."""
    n, reserve = fit.method.ranking.store_top, reserve_of(fit)
    if not fit.method.ranking.has_item_rules:
        return [fit.targets(users), *fit.listing(n)]
    scoring = [fit.targets("exhausted_reserves"), *fit.placing(n)]
    return [
        fit.targets(users),
        Let({"n": n, "reserve": reserve}),
        *fit.holding(),
        Answer("places_from_reserves", 10 * reserve, ["list_places"]),
        Table("exhausted_reserves", serves_as=["unsettled_users"]),
        Redo(
            "exhausted_reserves", scoring, "list_places", Answer("settled_places", serves_as=["list_places"])
        ),
        *fit.explaining(n),
    ]

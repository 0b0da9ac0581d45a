"""The steps that store the lists, and with them what `refresh` needs to tell whose list a change can move."""

from dataclasses import replace

from sqlrec.execution.steps import Answer, Let, Step, Table
from sqlrec.models.fit import Fit

TABLES = ("top_lists", "reserves")
_RESERVED_PER_PLACE = 4


def reserve_of(fit: Fit) -> int:
    return _RESERVED_PER_PLACE * fit.method.ranking.store_top


def has_pair_rules(fit: Fit) -> bool:
    return bool(fit.schema.exclusions) or fit.has_ranges


def storing(fit: Fit) -> list[Step]:
    if not fit.method.ranking.store_top:
        return [Table("no_lists")]
    seeing = [Table("seen_items"), *([Table("seen_pairs")] if has_pair_rules(fit) else [])]
    return [*seeing, *listing(fit)]


def listing(fit: Fit, users: str | None = None) -> list[Step]:
    """They give `top_lists` and `reserves`, for the users in a relation or for all."""
    lists = [fit.targets(users), *fit.listing(fit.method.ranking.store_top)]
    if not fit.method.ranking.has_item_rules:
        return [*lists, Table("no_reserves")]
    unruled = fit.ranked(where=None, boost=None, at_most=None, per=None, only=None)
    unruled = replace(unruled, schema=replace(fit.schema, ranges=()))
    ruleless = Let(unruled.method.ranking.constants(unruled.schema))
    return [*lists, ruleless, fit.targets(users), *unruled.placing(reserve_of(fit)), Answer("reserves")]

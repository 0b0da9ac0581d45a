"""`--only TABLE`, as the queries and constants that `range_terms.sql` and `range_items.sql` read."""

from collections.abc import Sequence
from typing import Any

from sqlrec.compiler import Subquery, macro
from sqlrec.engines.dialects import Dialect
from sqlrec.facts import Range


def of_users(ranges: Sequence[Range]) -> list[Range]:
    """The others hold for everybody, as --where does."""
    return [each for each in ranges if each.keys]


def in_every_table(ranges: Sequence[Range], sql: Dialect) -> list[str]:
    """Conditions on `item_id`. They are all that holds where a question names no user."""
    return [
        f"{sql.as_text('item_id')} in (select {each.text(sql, each.item)} from {each.table(sql)})"
        for each in ranges
    ]


def rows(ranges: Sequence[Range], sql: Dialect) -> Subquery:
    def select(number: int, table: Range) -> str:
        term = sql.joined_texts(table.text(sql, column) for column in table.keys)
        listed = f"{number} as rule, {term} as term, {table.text(sql, table.item)} as item_text"
        return f"select {listed} from {table.table(sql)}"

    return Subquery("\nunion all\n".join(select(*each) for each in enumerate(of_users(ranges), 1)))


def constants(ranges: Sequence[Range]) -> dict[str, Any]:
    tables = of_users(ranges)

    def terms(sql: Dialect) -> list[str]:
        def value(name: str) -> str:
            return "user_text" if name == "user_id" else macro(sql, "cell", "cells", sql.literal(name))

        return [sql.joined_texts(map(value, each.keys.values())) for each in tables]

    return {
        "ranges": len(tables),
        "term_of_rule": lambda sql: sql.by_number("rule", terms(sql)),
        "all_terms": lambda sql: sql.joined_texts(f"coalesce('=' || {each}, '')" for each in terms(sql)),
        "rule_names_users": lambda sql: sql.by_number(
            "rule", (sql.literal("user_id" in each.keys.values()) for each in tables)
        ),
    }

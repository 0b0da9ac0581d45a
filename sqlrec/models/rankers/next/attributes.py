"""Which columns of `items` and `users` give signals. `parameters` numbers them, as in `users.store` = 1."""

from collections.abc import Callable

from sqlrec.engines.dialects import Dialect
from sqlrec.messages import note
from sqlrec.models.fit import Fit
from sqlrec.result import Result

# What each side's signals are called.
SIDES = {"items": "sort", "users": "segment"}
_MOST_COLUMNS = 12
_MOST_VALUES = 5000
_LEAST_ROWS_PER_VALUE = 4


def chosen(sizes: Result, fit: Fit) -> dict[str, float]:
    """Those with few values. Of the items' columns, --item-features may name the only ones to read."""
    readable, found = fit.method.ranking.features(fit.schema.item_columns), dict[str, float]()
    for side in SIDES:
        few = sorted(
            (-row.filled, row.different, row.name)
            for row in sizes
            if row.side == side
            and (side == "users" or row.name in readable)
            and 1 < row.different <= min(row.filled / _LEAST_ROWS_PER_VALUE, _MOST_VALUES)
        )
        names = [name for *_, name in few]
        if left_out := names[_MOST_COLUMNS:]:
            note(f"Only {_MOST_COLUMNS} columns of {side} give signals. These do not: {', '.join(left_out)}.")
        found |= {f"{side}.{name}": number for number, name in enumerate(names[:_MOST_COLUMNS], 1)}
    return found


def columns(fit: Fit, side: str) -> dict[str, int]:
    return {
        name.removeprefix(f"{side}."): int(number)
        for name, number in sorted(fit.parameters.items())
        if name.startswith(f"{side}.")
    }


def signals(fit: Fit, side: str) -> list[str]:
    return [f"{SIDES[side]}_{number}" for number in sorted(columns(fit, side).values())]


def numbering(fit: Fit, side: str) -> Callable[[Dialect], str]:
    """A CASE on `name`, which is NULL for any other column."""

    def written(sql: Dialect) -> str:
        cases = " ".join(f"when {sql.literal(name)} then {n}" for name, n in columns(fit, side).items())
        return f"case name {cases} end" if cases else "cast(null as int)"

    return written

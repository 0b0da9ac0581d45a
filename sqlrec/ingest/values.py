"""Reads the numbers and times of `cells`. Each distinct text is read once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sqlrec.compiler import Scope
from sqlrec.errors import InputError
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import Given
from sqlrec.ingest.roles.samples import NOTHING
from sqlrec.ingest.sheets import Sheet
from sqlrec.spellings import IdForm

SKIP_BLANKS = "Correct it, or pass --skip-incomplete to leave such rows out."


@dataclass(frozen=True)
class Form:
    """How the ratings or events are written."""

    columns: Given
    missing: Sequence[str] = ()
    implicit: bool = False
    wide: bool = False
    basket_per_line: bool = False
    scale: tuple[float, float] | None = None
    duplicates: str = "last"
    id_type: str | None = None
    decimal: str | None = None
    had_decimal_commas: bool = False  # In earlier exports.
    time_format: str | None = None
    skip_incomplete: bool = False
    stored_ids: Mapping[str, IdForm] = field(default_factory=dict)


def parsing_scope(reader: Reader, form: Form, missing: Sequence[str]) -> Scope:
    reader.run("create table missing_values as select unnest(cast(? as varchar[])) as text", [list(missing)])
    low, high = form.scale or (-1e15, 1e15)
    held = ("missing_values", "number_values", "time_values", "accepted", "one_per_pair")
    return reader.scope.bind(**{name: name for name in held}).with_values(
        implicit=form.implicit,
        decimal=form.decimal or "",
        has_time_format=bool(form.time_format),
        time_format=form.time_format or "%Y",
        duplicates=form.duplicates,
        integer_ids=form.id_type == "integer",
        words_for_nothing=list(NOTHING),
        low=low,
        high=high,
    )


def parse_values(reader: Reader, scope: Scope, sheet: Sheet, form: Form, numbers: Sequence[str]) -> Scope:
    """Fill `number_values` from these columns, and `time_values`."""
    texts = (f"select line, '{role}' as role, coalesce({role}, '') as text from cells" for role in numbers)
    scope = scope.bind(number_texts=f"({' union all '.join(texts)})").with_values(
        is_text=sheet.is_text, points_may_group=sheet.separator == ";" or form.had_decimal_commas
    )
    for name in ("number_values", "time_values"):
        reader.run(f"create or replace table {name} as {scope.select(name)}")
    return scope


def require_values(reader: Reader, scope: Scope, sheet: Sheet) -> None:
    for bad in reader.run(scope.select("first_bad_value")):
        text, low, high = bad.text[:80], scope.values["low"], scope.values["high"]
        mark = "comma" if "," in text else "point"
        raise InputError(
            f"{sheet.place(bad.line)}: "
            + {
                "empty": f"the rating is empty.\n{SKIP_BLANKS}",
                "no number": f'the {bad.role} "{text}" is not a number.\n{_remedy(bad.role, text)}',
                "off scale": f'the {bad.role} "{text}" is outside the scale of {low:g} to {high:g}.\n'
                + _remedy(bad.role, text),
                "doubt": f'the {mark} in "{text}" may mark decimals or thousands.\n'
                "Say which mark is the decimal one: --decimal comma or --decimal point.",
                "short year": f'the time "{text}" falls before the year 1000.\n'
                "Correct it; in --time-format, a year of two digits is %y and one of four is %Y.",
                "no time": f'the time "{text}" is in no form that sqlrec knows.\n'
                "Correct it, or describe it with --time-format, such as %d.%m.%Y. --time none leaves it out.",
            }[bad.fault]
        )


def _remedy(role: str, text: str) -> str:
    """A blank quantity counts as one taken, so it is no remedy for what may be a return."""
    missing = f"--missing {text if text.isalnum() else repr(text)}"
    if role == "rating":
        return f"Correct it, or pass {missing} to skip such rows."
    if role != "quantity":
        return f"Correct it, pass {missing} to read it as blank, or pass --amount none."
    if any(map(str.isdigit, text)) or "return" in text.lower():
        return "Write it as a number, with a minus if it is a return."
    return f"Correct it, or pass {missing} if such a line is a sale of an unknown quantity."


def day_comes_first(reader: Reader, scope: Scope, sheet: Sheet) -> bool:
    dates = reader.run(scope.select("date_orders"))[0]
    if dates.day_first == dates.month_first and dates.example:
        raise InputError(
            f'{sheet.place(dates.line)}: in "{dates.example}", the day or the month may come first.\n'
            "Say which with --time-format, such as %d/%m/%Y or '%m/%d/%Y %H:%M'."
        )
    return bool(dates.day_first)

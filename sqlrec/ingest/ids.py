"""Checks a column of staged ids, and takes off what saving it as a file put on."""

from collections.abc import Sequence

from sqlrec.errors import InputError
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.sheets import Sheet
from sqlrec.messages import counted, inform, note
from sqlrec.spellings import FLOAT_ID, FORMULA, IdForm

LONGEST_ID = 1000


def tidy_ids(reader: Reader, sheet: Sheet, role: str, form: IdForm, *, each_alone: bool = False) -> None:
    """Ids lose their .0 if the whole column has it, or with `each_alone` wherever it stands."""
    column, guarded = f'"{role}"', f"'{FORMULA}.*"
    [found] = reader.run(
        "select count_if(regexp_full_match(id, ?, 's')) as guarded, "
        "count_if(regexp_full_match(id, ?)) as floats, "
        f"count_if(id <> '') as ids from (select distinct {column} as id from cells)",
        [guarded, FLOAT_ID],
    )
    if found.guarded and sheet.is_text:
        unguard = f"update cells set {column} = {column}[2:] where regexp_full_match({column}, ?, 's')"
        reader.run(unguard, [guarded])
        inform(f"{sheet.label}: took a spreadsheet's apostrophe off {counted(found.guarded, f'{role} id')}")
    if found.floats and (
        form.integer or (not form.with_decimals and (each_alone or found.floats == found.ids))
    ):
        reader.run(f"update cells set {column} = regexp_replace({column}, ?, '\\1')", [f"^{FLOAT_ID}$"])
        inform(f"{sheet.label}: {role} ids such as 7.0 are read as 7")


def drop_incomplete(reader: Reader, sheet: Sheet, columns: Sequence[str], what: str) -> int:
    """`--skip-incomplete`: leave out the rows in which any of these trimmed columns is blank."""
    blank = " or ".join(f"""coalesce("{column}", '') = ''""" for column in columns)
    if rows := reader.run(f"delete from cells where {blank}")[0][0]:
        note(f"{sheet.label}: left out {counted(rows, 'row')} with a blank {what}.")
    return int(rows)


def require_ids(
    reader: Reader,
    sheet: Sheet,
    role: str,
    integer: bool = False,
    if_empty: str = "",
    may_be_blank: bool = False,
) -> None:
    filled = f""" where "{role}" <> ''""" if may_be_blank else ""
    scope = reader.scope.with_values(integer_ids=integer, longest_id=LONGEST_ID)
    # OFFSET keeps the checks from being pushed down to every row.
    distinct = f'(select distinct 0 as line, "{role}" as id from cells{filled} offset 0)'
    if not reader.run(scope.select("first_bad_id", ids=distinct)):
        return
    for bad in reader.run(
        scope.select("first_bad_id", ids=f'(select line, "{role}" as id from cells{filled})')
    ):
        advice = f"\n{if_empty}" if if_empty and not bad.id else ""
        raise InputError(f"{sheet.place(bad.line)}: the {role} {bad.fault.format(id=bad.id)}.{advice}")

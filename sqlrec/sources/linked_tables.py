"""Finds the tables that `link` names, and which of their columns plays each role."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlrec.engines import Engine
from sqlrec.errors import InputError
from sqlrec.facts import SIDES
from sqlrec.ingest.roles import ITEMS, USERS, Choice, Given, Roles, choose
from sqlrec.ingest.roles.samples import SAMPLED_ROWS, Column, columns_of
from sqlrec.messages import note
from sqlrec.schema.names import existing_table, spellings_of
from sqlrec.schema.origin import Origin, read_origin
from sqlrec.schema.public import DATA, DESCRIBED


def located_tables(
    engine: Engine, names: Mapping[str, str], given: Given, roles: Roles, url: str | None
) -> Origin:
    """The log comes first in `names`."""
    if url:  # SQLAlchemy is slow to load.
        from sqlrec.remote import reading
    columns: dict[str, dict[str, str]] = {}
    tables, files = {}, None
    databases = engine.other_databases()
    for name, typed in names.items():
        parts, kinds = reading.header(url, spellings_of(typed)) if url else existing_table(engine, typed)
        if not url and len(parts) > 1 and parts[0] in databases:
            path = databases[parts[0]]
            files = {**(files or {}), **({parts[0]: path} if path else {})}
        elif not url:
            parts = engine.without_own_catalog(parts)
            _require_not_ours(engine, parts, typed)
        tables[name] = parts
        if name in DESCRIBED:
            columns[name] = _of_described(name, list(kinds), next(iter(columns.values())), given, typed)
        else:
            sample = _sampled(engine, url, parts, list(kinds), roles)
            columns[name] = _of_log(
                sample, roles, {role: given[role] for role in given if role != "title"}, typed
            )
    if not url:
        return Origin(tables=tables, columns=columns, files=files)
    log = next(iter(tables))
    ids = {side: columns[log][side] for side in SIDES if side in columns[log]}
    kinds_there = reading.declared_types(url, tables[log], ids)
    return Origin(
        tables=tables, columns=columns, urls=dict.fromkeys(tables, url), remote_id_types=kinds_there
    )


def _require_not_ours(engine: Engine, parts: Sequence[str], typed: str) -> None:
    ours = {"current_ratings", *read_origin(engine).data()}
    if len(parts) == 2 and parts[0].lower() == engine.schema.lower() and parts[1].lower() in ours:
        raise InputError(f"{typed} is this schema's own. Link to it from another --schema.")


def _sampled(
    engine: Engine, url: str | None, parts: list[str], header: list[str], roles: Roles
) -> list[Column]:
    """The first rows, and for the columns that may be ids or times how much of the whole table they fill."""
    keys = [role for role in roles.all if role in ("user", "item", "time", "basket")]
    counted = [name for name in header if any(roles.claim(role, Column(name), {}) for role in keys)]
    if url:
        from sqlrec.remote.reading import sampled
    rows, (total, *counts) = (
        sampled(url, parts, header, counted, SAMPLED_ROWS) if url else _sample(engine, parts, header, counted)
    )
    shares = {name: count / total for name, count in zip(counted, counts, strict=True) if total > len(rows)}
    columns = columns_of(header, rows)
    for place, column in enumerate(columns):
        if column.name in shares:
            # COUNT takes an empty text for a value, and the sample shows how many are that.
            present = sum(row[place] is not None for row in rows)
            real = sum(map(bool, column.cells)) / present if present else 1
            columns[place] = replace(column, filled=shares[column.name] * real)
    return columns


def _sample(
    engine: Engine, parts: list[str], header: list[str], counted: list[str]
) -> tuple[Sequence[Sequence[Any]], Sequence[int]]:
    quote, table = engine.dialect.quote, engine.dialect.quote(*parts)
    texts = (f"{engine.dialect.as_text(quote(name))} as c{n}" for n, name in enumerate(header))
    counts = ("count(*)", *(f"count({quote(name)}) as c{n}" for n, name in enumerate(counted)))
    rows = engine.fetch(f"select {', '.join(texts)} from {table} limit {SAMPLED_ROWS}")
    return list(rows), engine.fetch(f"select {', '.join(counts)} from {table}")[0]


def _of_log(columns: Sequence[Column], roles: Roles, given: Given, label: str) -> dict[str, str]:
    choice = choose(roles, columns, given, label)
    choice.places |= choice.blank  # The table lives on, and may fill them.
    if choice.places.pop("clock", None) is not None:
        note(f"{label}: its time is only a time of day, so the date is used alone. A view can add the two.")
    _require_whole_lines(choice, label)
    choice.say(label)
    return {role: column.name for role, column in choice.read.items()}


def _require_whole_lines(choice: Choice, label: str) -> None:
    """A table has no first line, and a view that looked at an order's other lines could use no index."""
    read = choice.read
    for role in {"user", "time"} & read.keys() if "basket" in read else ():
        orders = [lines for lines in read[role].by(read["basket"]) if len(lines) > 1 and any(lines)]
        is_timeless = role == "time" or "time" not in read
        if is_timeless and orders and all(sum(map(bool, lines)) == 1 for lines in orders):
            raise InputError(
                f"In {label}, each order's {read[role].name!r} stands on one of its lines only. Nothing was "
                "changed.\nLink a view that gives it to every line, or give the export to `load-events`."
            )


def _of_described(
    name: str, header: list[str], of_log: Mapping[str, str], given: Given, label: str
) -> dict[str, str]:
    """Its id is likeliest to have the name that it has in the log. The other columns come under a +."""
    side = DESCRIBED[name]
    named = {side: of_log.get(side) if of_log.get(side) in header else None}
    if name == "items":
        named["title"] = given.get("title")
    try:
        choice = choose(ITEMS if name == "items" else USERS, columns_of(header), named, label)
    except InputError as error:
        if f"is the {side}" not in str(error):
            raise
        raise InputError(
            f"{label}: cannot tell which column is the {side}. Its columns are: {', '.join(header[:100])}.\n"
            f"Link a view that calls it {side}_id."
        ) from None
    choice.say(label, keeps_others=True)
    others = (header[place] for place in choice.unread if header[place].lower() not in DATA[name].columns)
    return {role: column.name for role, column in choice.read.items()} | {f"+{each}": each for each in others}

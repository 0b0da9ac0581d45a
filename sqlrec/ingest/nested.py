"""Cells that hold JSON: an object's fields become columns, and each element of the list of items a row."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlrec.engines.dialects import DUCKDB
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import Given, Roles
from sqlrec.ingest.roles.claims import PLAIN
from sqlrec.ingest.roles.samples import Column
from sqlrec.ingest.roles.words import plain
from sqlrec.ingest.written import Field, fields_of, rewrite

# An object with more has data for its keys.
_MOST_FIELDS = 300
_ELEMENTS = "unnest(if(json_array_length({0}) > 0, json_extract_string({0}, '$[*]'), [null]))"


def unnested(reader: Reader, columns: Sequence[Column], roles: Roles, given: Given) -> Sequence[Column]:
    """Rewrites `written`. A catalogue's nested values stay text, unless its ids are among them."""
    role = "item" if "item" in roles.required else "user"
    names, wanted = [column.name for column in columns], given.get(role)
    is_within = wanted and wanted not in names and "." in wanted
    if roles.keeps_others and not is_within and role in roles.recognised(names, given):
        return columns
    while shapes := _shapes(reader, columns):
        if any(map(_is_object, shapes.values())):
            columns = rewrite(reader, list(_spread(fields_of(columns), shapes)))
        elif (place := _list_of_ids(columns, shapes, roles, role, wanted)) is not None:
            [shape], field = shapes[place], (wanted or "").removeprefix(f"{columns[place].name}.")
            is_unseen = shape == "NULL" and is_within  # Every list is empty.
            columns = _unrolled(reader, columns, place, {field: shape} if is_unseen else shape)
        else:
            break
    return columns


def _shapes(reader: Reader, columns: Sequence[Column]) -> dict[int, Any]:
    """By place, the shape of a column's JSON: a dict of its fields' shapes, or a list of its elements'."""
    found = {}
    for place, column in enumerate(columns):
        if column.all_are(r"\[.*\]|\{.*\}"):
            cell = f"if(regexp_matches(c{place}, '^\\s*[\\[{{]'), c{place}, null)"
            [(is_json, shape)] = reader.run(
                f"select bool_and(json_valid({cell})), json_group_structure(try_cast({cell} as json)) "
                "from written"
            )
            if is_json and isinstance(shape := json.loads(shape), list | dict):
                found[place] = shape
    return found


def _is_object(shape: Any) -> bool:
    return isinstance(shape, dict) and 0 < len(shape) <= _MOST_FIELDS


def _leaves(shape: Any, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if _is_object(shape):
        for key, inner in shape.items():
            yield from _leaves(inner, (*keys, key))
    else:
        yield keys, shape


def _fields_in(field: Field, shape: Any) -> Iterator[Field]:
    for keys, _ in _leaves(shape):
        pointer = "".join(f"/{key.replace('~', '~0').replace('/', '~1')}" for key in keys)
        column = Column(".".join([field.column.name, *keys]), in_list=field.column.in_list, is_nested=True)
        value = f"json_extract_string(try_cast({field.sql} as json), {DUCKDB.literal(pointer)})"
        yield Field(column, value if keys else field.sql)


def _spread(fields: Sequence[Field], shapes: dict[int, Any]) -> Iterator[Field]:
    for place, field in enumerate(fields):
        yield from _fields_in(field, shapes[place]) if _is_object(shapes.get(place)) else [field]


def _names_under(name: str, shape: Any) -> Iterator[str]:
    for keys, leaf in _leaves(shape):
        path = ".".join([name, *keys])
        yield from _names_under(path, leaf[0]) if isinstance(leaf, list) else [path]


def _list_of_ids(
    columns: Sequence[Column], shapes: dict[int, Any], roles: Roles, role: str, wanted: str | None
) -> int | None:
    """None if every record has an id of its own, beside which a list is only one more fact."""
    lists = {place: shape for place, shape in shapes.items() if isinstance(shape, list)}
    names = {
        name: place for place, shape in lists.items() for name in _names_under(columns[place].name, shape)
    }
    if wanted:
        empty = (place for place, shape in lists.items() if shape == ["NULL"])
        return names.get(
            wanted, next((at for at in empty if wanted.startswith(f"{columns[at].name}.")), None)
        )
    for place, column in enumerate(columns):
        claim = roles.claim(role, column, {})
        if place not in lists and column.filled == 1 and claim and claim[0] == PLAIN:
            return None
    claims = [
        (claim, place) for name, place in names.items() if (claim := roles.claim(role, Column(name), {}))
    ]
    if claims:
        return min(claims)[1]
    # With no id in sight, the one list of objects may hold it. Its fields can then be offered.
    of_objects = [place for place, shape in lists.items() if _is_object(shape[0])]
    is_unfound = not any(roles.claim(role, column, {}) for column in columns)
    return of_objects[0] if is_unfound and len(of_objects) == 1 else None


def _unrolled(reader: Reader, columns: Sequence[Column], place: int, shape: Any) -> list[Column]:
    """A record with no elements keeps one row. It may name one item itself, in fields of the same names."""
    listed = columns[place].name
    outer = {
        field.column.name: replace(field, column=replace(field.column, in_list=False))
        for field in fields_of(columns)
        if field.column.name != listed
    }
    inner = list(_fields_in(Field(Column(listed, in_list=True), "element"), shape))
    parent = listed[: listed.rfind(".") + 1]
    twins = {plain(name): field for name, field in outer.items()}
    for number, field in enumerate(inner):
        leaf = field.column.name[len(listed) + 1 :]
        # A record's own `id` is that of the order or the event, but for Segment's properties.
        if (leaf != "id" or parent == "properties.") and (twin := twins.get(plain(parent + leaf))):
            inner[number] = replace(field, sql=f"if(element is null, {twin.sql}, {field.sql})")
    elements = _ELEMENTS.format(f"try_cast(c{place} as json)")
    return rewrite(reader, [*outer.values(), *inner], f"(select *, {elements} as element from written)")

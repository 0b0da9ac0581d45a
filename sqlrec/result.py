"""Rows that a command returns."""

import html
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any

from sqlrec.messages import printable

_ROWS_SHOWN = 50


class Row(tuple[Any, ...]):
    """A tuple whose values also go by column name: `row.title` or `row["title"]`."""

    __slots__ = ()
    _fields: tuple[str, ...] = ()

    def __getitem__(self, key: Any) -> Any:
        return self._asdict()[key] if isinstance(key, str) else super().__getitem__(key)

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(f"No column {name!r}; there are {', '.join(self._fields)}.")
        return self[self._fields.index(name)]

    def __repr__(self) -> str:
        return f"Row({', '.join(f'{name}={value!r}' for name, value in self._asdict().items())})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self._fields, tuple(self))

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))


def _row_type(columns: tuple[str, ...]) -> type[Row]:
    # Columns may be called `count` or `index`, which would otherwise find tuple's methods.
    named = {name: property(lambda row, name=name: row[name]) for name in {"count", "index"} & set(columns)}  # type: ignore[misc]
    return type("Row", (Row,), {"_fields": columns, "__slots__": (), **named})


def _named(columns: tuple[str, ...], values: tuple[Any, ...]) -> Row:
    return _row_type(columns)(values)


def _distinct(columns: Sequence[str]) -> tuple[str, ...]:
    """SQL lets columns share a name, which would lose all but one in JSON or a data frame."""
    names: list[str] = []
    for column in columns:
        name, number = column, 0
        while name in names or (number and name in columns):
            number += 1
            name = f"{column}_{number}"
        names.append(name)
    return tuple(names)


def shown(value: Any) -> str:
    """A value as people read it in a table."""
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or 1e-3 <= abs(value) < 1e9 else f"{value:.3g}"
    return str(value)


def as_table(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    from wcwidth import wcswidth

    columns = []
    for place, name in enumerate(names):
        values = [row[place] for row in rows]
        cells = [printable(name), *(printable(shown(value)) for value in values)]
        widths = [len(cell) if cell.isascii() else max(wcswidth(cell), 0) for cell in cells]
        widest, is_number = max(widths), any(isinstance(value, int | float | Decimal) for value in values)
        pads = (" " * (widest - width) for width in widths)
        padded = [pad + cell if is_number else cell + pad for cell, pad in zip(cells, pads, strict=True)]
        columns.append([padded[0], "-" * widest, *padded[1:]])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


class Result:
    """Named rows, which show as a table and convert to pandas, Polars and Arrow."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Sequence[Any]], remark: str = "") -> None:
        self.columns = _distinct(columns)
        self.remark = remark  # What the rows come to, in words.
        self._rows = list(map(_row_type(self.columns), rows))

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: Any) -> Any:
        return self._rows[index]

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self.columns, list(map(tuple, self._rows)), self.remark)

    def to_dicts(self) -> list[dict[str, Any]]:
        return [row._asdict() for row in self]

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self._by_column())

    def to_polars(self) -> Any:
        import polars

        return polars.DataFrame(self._by_column(), strict=False)

    def to_arrow(self) -> Any:
        import pyarrow

        return pyarrow.table(self._by_column())

    def _by_column(self) -> dict[str, list[Any]]:
        return {name: [row[place] for row in self] for place, name in enumerate(self.columns)}

    def _footer(self) -> str:
        counted = f"\n({len(self):,} rows)" if len(self) > _ROWS_SHOWN else ""
        return f"{counted}\n\n{printable(self.remark)}" if self.remark else counted

    def __repr__(self) -> str:
        return as_table(self.columns, self[:_ROWS_SHOWN]).rstrip("\n") + self._footer()

    def _repr_html_(self) -> str:
        lines = [("th", list(self.columns)), *(("td", list(map(shown, row))) for row in self[:_ROWS_SHOWN])]
        cells = ("".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in line) for tag, line in lines)
        return (
            "<table>"
            + "".join(f"<tr>{line}</tr>" for line in cells)
            + "</table>"
            + html.escape(self._footer())
        )


def from_dicts(rows: Sequence[dict[str, Any]]) -> Result:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return Result(columns, ([row.get(name) for name in columns] for row in rows))

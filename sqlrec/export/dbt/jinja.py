"""SQL for dbt: what DuckDB and PostgreSQL share, with a Jinja macro wherever they differ."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlrec.compiler import library, macro
from sqlrec.compiler.templates import holes
from sqlrec.engines.dialects import DUCKDB, POSTGRES, Dialect

# Stands on both sides of Jinja inside SQL until `as_template`. No name or literal can hold it.
_MARK = "\0"


def jinja(expression: str) -> str:
    return f"{_MARK}{expression}{_MARK}"


def ref(model: str) -> str:
    return jinja(f"ref('sqlrec', '{model}')")


def unmarked(sql: str) -> str:
    """The SQL as a Jinja expression."""
    pieces = (piece if place % 2 else quoted(piece) for place, piece in enumerate(sql.split(_MARK)) if piece)
    return " ~ ".join(pieces)


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def as_template(sql: str) -> str:
    """Braces in a user's rule stay text."""
    return "".join(
        f"{{{{ {piece} }}}}" if place % 2 else re.sub(r"\{(?=[{%#])", "{{ '{' }}", piece)
        for place, piece in enumerate(sql.split(_MARK))
    )


def _differing_macros() -> list[str]:
    return [name for name, spellings in library().macros.items() if POSTGRES.name in spellings]


@dataclass(frozen=True)
class _Dbt(Dialect):
    def deferred_call(self, name: str, arguments: Sequence[str]) -> str | None:
        if name not in _differing_macros():
            return None
        return jinja(f"sqlrec.{name}({', '.join(map(unmarked, arguments))})")


DBT = _Dbt("dbt", POSTGRES.types)


def spelling_macros(ids_are_text: bool) -> str:
    """Ties are settled by id, so ids sort as they did in the fit, whatever type the project gives them."""
    macros = ["{# The expressions that DuckDB and PostgreSQL spell differently. #}"]
    for name in _differing_macros():
        argument = f"cast({jinja('x')} as text)" if name == "bytewise" and ids_are_text else jinja("x")
        is_binary = ["parameter", 1] in holes(library().macros[name][POSTGRES.name])
        arguments = [argument, *[jinja("y")] * is_binary]
        postgres, duckdb = (as_template(macro(each, name, *arguments)) for each in (POSTGRES, DUCKDB))
        macros.append(
            f"{{% macro {name}(x=none, y=none) -%}}\n"
            f"    {{%- if target.type == 'postgres' -%}}\n        {postgres}\n"
            f"    {{%- else -%}}\n        {duckdb}\n    {{%- endif -%}}\n{{%- endmacro %}}"
        )
    return "\n\n".join(macros) + "\n"

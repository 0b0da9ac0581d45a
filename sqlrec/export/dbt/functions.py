"""The package's functions. A model that waits for all the others creates them in its hook."""

import re

from sqlrec.engines.dialects import DUCKDB, POSTGRES
from sqlrec.export.dbt.jinja import as_template, jinja
from sqlrec.export.plan import EVERYONE
from sqlrec.schema import fits, functions
from sqlrec.schema.functions.queries import Calls

_MACROS = """\
{{% macro create_functions() %}}
{{% if target.type == 'postgres' %}}
{postgres}
{{% else %}}
{duckdb}
{{% endif %}}
{{% endmacro %}}
"""


def function_files(model: fits.StoredModel, tables: list[str]) -> dict[str, str]:
    def beside(name: str) -> str:
        return jinja(f'sqlrec.beside("{name}")')

    def qualified(name: str) -> str:
        return beside(name) if name == "recommendations" else jinja(f'sqlrec.function_named("{name}")')

    home = jinja(f'this.identifier | replace("functions", "{functions.HOME}")')
    place = functions.Place(qualified, home, model.fit_id, jinja('run_started_at.strftime("%y%m%d%H%M%S%f")'))
    data = {name: beside(name) for name in ("ratings", "events", "items", "users")}
    written = {}
    for dialect in (POSTGRES, DUCKDB):
        calls = Calls(dialect, model.fit, data, {name: beside(name) for name in tables}, EVERYONE)
        written[dialect.name] = as_template(";\n\n".join(functions.definitions(dialect, place, calls)))
    macros = _MACROS.format(**written)
    read = sorted({"recommendations", *re.findall(r"""(?:beside\("|ref\('sqlrec', ')(\w+)""", macros)})
    names = " union all ".join(f"select '{name}' as name" for name in functions.FUNCTIONS)
    lines = [
        "{{ config(materialized='view', post_hook='{{ sqlrec.create_functions() }}') }}",
        "-- One row per function. Its hook creates them.",
        *(f"-- depends_on: {{{{ ref('sqlrec', '{name}') }}}}" for name in read),
        names,
    ]
    return {"macros/functions.sql": macros, "models/functions.sql": "\n".join(lines) + "\n"}

"""The pairs or the users that are asked about, from a file or frame."""

from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyRelation

from sqlrec.ingest.ids import require_ids, tidy_ids
from sqlrec.ingest.reader import Reader
from sqlrec.ingest.roles import PAIRS, Given, Roles
from sqlrec.ingest.staging import stage
from sqlrec.spellings import BIGINT_ID, IdForm


def read_pairs(
    reader: Reader, source: Any, given: Given, forms: Mapping[str, IdForm], roles: Roles = PAIRS
) -> DuckDBPyRelation:
    staged = stage(reader, source, roles, given)
    staged.fill_cells({role: staged.cell(role) for role in roles.required})
    sheet = staged.sheet
    reader.trim(*roles.required)
    columns = ["rowid as position"]
    for role in roles.required:
        form = forms[role]
        tidy_ids(reader, sheet, role, form, each_alone=True)
        require_ids(reader, sheet, role)
        all_whole = f"""select bool_and("{role}" similar to '{BIGINT_ID}') from cells"""
        kind = "bigint" if form.integer and reader.run(all_whole)[0][0] else "varchar"
        columns.append(f'cast("{role}" as {kind}) as {role}_id')
    return reader.local.table("cells").select(", ".join(columns))

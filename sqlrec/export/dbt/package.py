"""The package's files, by their paths."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from string import Template

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import types
from sqlrec.errors import SettingsError
from sqlrec.export.dbt.functions import function_files
from sqlrec.export.dbt.inputs import input_models, variables_of
from sqlrec.export.dbt.jinja import DBT, as_template, jinja, quoted, ref, spelling_macros, unmarked
from sqlrec.export.plan import EVERYONE, Blocks, plan_of
from sqlrec.facts import Range
from sqlrec.models.model import scope_of
from sqlrec.models.ranking import STORED_PLACES
from sqlrec.schema import fits
from sqlrec.schema.data import logs_in_use
from sqlrec.schema.fit_log import SIZES
from sqlrec.schema.ids import id_types
from sqlrec.schema.public import DATA, MODEL, model_selects, public_select

_TEMPLATE = Path(__file__).with_name("template")
_EASE_SEED = "ease_links"
_NEVER_NULL = {
    "top_recommendations": ("user_id", "rank", "item_id", "score", "reason"),
    "popular_items": ("item_id",),
}


def package_for(model: fits.StoredModel) -> dict[str, str]:
    if not model.method.predictor.suits_dbt:
        raise SettingsError(
            f"{model.method.name} cannot be exported to dbt: each pass of its EM would be a model. "
            "Fit another method, or export a script."
        )
    model = _for_any_project(model)
    logs = logs_in_use(model.engine)
    logs = sorted(logs if model.method.reads_events and logs else ["ratings"], reverse=True)
    words = {
        "method": model.method.name,
        "version": model.record["sqlrec_version"],
        "fitted_at": f"{model.record['fitted_at']:%Y-%m-%d}",
        "store_top": model.method.ranking.store_top,
        "log": logs[0],
        "variables": "\n".join(f"  sqlrec_{name}: my_{name}" for name in variables_of(model, logs)),
    }
    files = {
        path.relative_to(_TEMPLATE).as_posix(): Template(path.read_text("utf-8")).safe_substitute(words)
        for path in sorted(_TEMPLATE.rglob("*.*"))
    }
    files["macros/spellings.sql"] = spelling_macros(all(map(types.is_text, id_types(model.engine).values())))
    files |= {f"models/inputs/{name}.sql": _view(select) for name, select in input_models(model, logs)}
    files |= _models(model)
    files["models/schema.yml"] = _described(files)
    if "ease_weights" in model.tables:
        files |= {f"seeds/{_EASE_SEED}.csv": _ease_seed(model)}
    else:
        del files["seeds/seeds.yml"]
    return files


def _for_any_project(model: fits.StoredModel) -> fits.StoredModel:
    """The package always stores lists, gives all inputs the log's ids, and has a model for each table."""
    fit, excluded = model.fit, f"select user_text, item_text from {ref('excluded')}"
    schema = replace(
        fit.schema, other_id_type=None, exclusions=[lambda _: excluded] * bool(fit.schema.exclusions)
    )
    ranges = [_in_a_model(each, f"only_{number}") for number, each in enumerate(schema.ranges, 1)]
    schema = replace(schema, ranges=ranges)
    return replace(
        model, fit=replace(fit, schema=schema).ranked(store_top=fit.method.ranking.store_top or STORED_PLACES)
    )


def _in_a_model(table: Range, name: str) -> Range:
    return Range(lambda _: ref(name), "item_id", {key.lower(): column for key, column in table.keys.items()})


def _models(model: fits.StoredModel) -> dict[str, str]:
    data = {name: ref(name) for name in ("ratings", "events", "items", "users")}
    seeded = Subquery(Scope(DBT).select("seeded_weights", seed=ref(_EASE_SEED)))
    scope = scope_of(DBT, model.fit, data, {}).bind(written_weights=seeded)
    plan = plan_of(model, model.fit_id, scope, ref)
    files = {"models/steps/checked_data.sql": _table(_check(scope.with_values(**model.fit.constants)))}
    for each in plan:
        select = each.select(jinja(f"sqlrec.first_block({each.blocks.size})") if each.blocks else "")
        select = f"-- depends_on: {ref('checked_data')}\n\n{select}"
        files[f"models/{'fitted' if each.is_stored else 'steps'}/{each.name}.sql"] = _table(
            select, each.indexes, each.blocks
        )
    scope = scope.with_stored({each.name: ref(each.name) for each in plan if each.is_stored})
    views = model_selects(model.fit, scope.with_values(**{**model.fit.constants, **EVERYONE}))
    views["current_ratings"] = public_select("current_ratings", scope)
    comments = {name: f"-- {relation.comment}.\n" for name, relation in (DATA | MODEL).items()}
    files |= function_files(model, [each.name for each in plan if each.is_stored])
    return files | {
        f"models/{name}.sql": (_table if name == "top_recommendations" else _view)(comments[name] + view)
        for name, view in views.items()
    }


def _check(scope: Scope) -> str:
    """Every step waits for this one, so a failure leaves the last build's tables as they are."""
    earlier = jinja(f"sqlrec.last_sizes({quoted(DBT.rows(SIZES, []))})")
    advice = "If the data is right as it is, build once with --vars 'sqlrec_force: true'."
    forced = jinja("'true' if var('sqlrec_force', false) | string | lower == 'true' else 'false'")
    scope = scope.with_values(is_forced=lambda _: forced, how_to_force=advice)
    return scope.select("checked_data", expected_sizes=Subquery(earlier))


def _table(select: str, indexes: Sequence[str] = (), blocks: Blocks | None = None) -> str:
    arguments = [str(list(indexes)), *([str(blocks.size), unmarked(blocks.counted)] if blocks else [])]
    before, after = "{{ sqlrec.before_table() }}", f"{{{{ sqlrec.finish_table({', '.join(arguments)}) }}}}"
    settings = (
        f"indexes=sqlrec.indexes_on({list(indexes)}), pre_hook={quoted(before)}, post_hook={quoted(after)}"
    )
    return _file(select, "table", settings)


def _view(select: str) -> str:
    return _file(select, "view", "post_hook={'sql': '{{ sqlrec.finish_view() }}', 'transaction': false}")


def _file(select: str, kind: str, settings: str) -> str:
    opening, ending = jinja(f"config(materialized='{kind}', {settings})"), jinja(f"sqlrec.only_as('{kind}')")
    return as_template(f"{opening}\n\n{select}\n{ending}\n")


def _described(files: Mapping[str, str]) -> str:
    lines = ["version: 2", "", "models:"]
    for name, relation in (DATA | MODEL).items():
        lines += [f"  - name: {name}", f"    description: {json.dumps(relation.comment)}", "    columns:"]
        for column, comment in relation.column_comments().items():
            lines += [f"      - name: {column}", f"        description: {json.dumps(comment)}"]
            lines += ["        data_tests: [not_null]"] * (column in _NEVER_NULL.get(name, ()))
    for path, text in files.items():
        if path.startswith("models/fitted/") and (
            opening := re.search(r"(^-- (?!depends_on).*\n)+", text, re.MULTILINE)
        ):
            description = " ".join(opening[0].replace("-- ", "").split())
            lines += [f"  - name: {Path(path).stem}", f"    description: {json.dumps(description)}"]
    return "\n".join(lines) + "\n"


def _ease_seed(model: fits.StoredModel) -> str:
    """A row for each item, since dbt reads a seed slowly by the row. `seeded_weights` unpacks it."""
    weights = model.engine.fetch(model.scope().select("ease_weights_by_id"))
    numbers = {
        item: number for number, item in enumerate(dict.fromkeys(each for row in weights for each in row[:2]))
    }
    links = defaultdict(list)
    for via, item, weight in weights:
        links[via].append(f"{numbers[item]}:{weight!r}")
    text = io.StringIO()
    rows = ((number, f"[{item}]", " ".join(links[item])) for item, number in numbers.items())
    csv.writer(text, lineterminator="\n").writerows([("number", "item", "links"), *rows])
    return text.getvalue()

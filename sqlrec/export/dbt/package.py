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

from sqlrec.compiler import Scope, Source
from sqlrec.engines import types
from sqlrec.errors import SettingsError
from sqlrec.export.dbt.inputs import input_models, variables_of
from sqlrec.export.dbt.jinja import DBT, as_template, jinja, quoted, ref, spelling_macros, unmarked
from sqlrec.export.dbt.recording import EASE_SEED, Blocks, Recording
from sqlrec.models import changed
from sqlrec.models.model import scope_of
from sqlrec.schema import fits
from sqlrec.schema.data import count_rows
from sqlrec.schema.ids import id_types
from sqlrec.schema.public import DATA, MODEL, public_select

_TEMPLATE = Path(__file__).with_name("template")
_LIST_LENGTH = 10
# Every pass of EM would be several models, and there would be hundreds.
_REFUSED = ("aspect", "fmm")
_NEVER_NULL = {
    "top_recommendations": ("user_id", "rank", "item_id", "score", "reason"),
    "popular_items": ("item_id",),
}


def package_for(model: fits.StoredModel) -> dict[str, str]:
    if model.method.name in _REFUSED:
        raise SettingsError(
            f"{model.method.name} cannot be exported to dbt: each pass of its EM would be a model. "
            "Fit another method, or export a script."
        )
    model = _for_any_project(model)
    logs = [name for name, rows in count_rows(model.engine, "limit 1").items() if rows]
    logs = sorted(logs if model.method.reads_events and logs else ["ratings"], reverse=True)
    words = {
        "method": model.method.name,
        "version": model.record["sqlrec_version"],
        "fitted_at": f"{model.record['fitted_at']:%Y-%m-%d}",
        "store_top": model.values["store_top"],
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
        files |= {f"seeds/{EASE_SEED}.csv": _ease_seed(model)}
    else:
        del files["seeds/seeds.yml"]
    return files


def _for_any_project(model: fits.StoredModel) -> fits.StoredModel:
    """The package always stores lists, gives all inputs the log's ids, and reads exclusions from a model."""
    method = changed(model.method, {"store_top": model.values["store_top"] or _LIST_LENGTH})
    excluded = f"select user_text, item_text from {ref('excluded')}"
    facts = {
        **method.facts,
        "items_share_ids": True,
        "id_as_in_items": lambda _: "item_id",
        "exclusions": [lambda _: excluded] if method.ranking.exclude else [],
    }
    return replace(model, method=replace(method, facts=facts))


def _models(model: fits.StoredModel) -> dict[str, str]:
    data: dict[str, Source] = {name: ref(name) for name in ("ratings", "events", "items", "users")}
    build = Recording(model, data, {"exclusions": model.values["exclusions"]})
    build.history = list(
        model.engine.fetch(f"select * from {model.tables['fit_iterations']} order by 1, 2, 3")
    )
    fits.record_fit(build, model.fit_id, model.method)
    training = build.recorder.record("fitted_ratings", build.scope.select("current_ratings"))
    build.base = build.base.bind(ratings=training, current_ratings=training)
    build.run(model.steps())
    fits.record_estimates(build)

    files = {
        f"models/{'fitted' if each.is_stored else 'steps'}/{name}.sql": _table(
            each.select, each.indexes, each.blocks
        )
        for name, each in build.recorder.models.items()
    }
    values = {**build.scope.values, "in_view": True}
    views = {name: public_select(name, scope_of(DBT, {**build.tables, **data}, values)) for name in MODEL}
    views["current_ratings"] = public_select("current_ratings", Scope(DBT, data))
    comments = {name: f"-- {relation.comment}.\n" for name, relation in (DATA | MODEL).items()}
    return files | {
        f"models/{name}.sql": (_table if name == "top_recommendations" else _view)(comments[name] + view)
        for name, view in views.items()
    }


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
        if path.startswith("models/fitted/") and (opening := re.search(r"(^-- .*\n)+", text, re.MULTILINE)):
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

"""The exported package, built by dbt in an environment that has no sqlrec."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import sqlrec
from sqlrec.export import plan
from tests.export.dbt_project import LISTS, Project, lists_of
from tests.helpers import EXHAUSTIVE, assert_same, cli, frame_of, random_matrix
from tests.shop import orders

ODD_ITEM = '{{ it\'s }} \\ "é", {# ; --'


@pytest.fixture(params=["duckdb", "postgres"])
def project(request, schema, monkeypatch):
    monkeypatch.setattr(plan, "_BLOCK_ROWS", 8000)  # So that the costly models have several blocks.
    return (
        Project(request.getfixturevalue("postgres_url"), schema) if request.param == "postgres" else Project()
    )


def of_user(lists, user):
    return [row[2] for row in lists if row[0] == user]


def catalogue(items):
    rows = [
        (item, f"{['red', 'blue'][n % 2]} thing {n}", f"kind {n % 4}", n % 7) for n, item in enumerate(items)
    ]
    return pd.DataFrame(rows, columns=["item_id", "title", "category", "stock"])


RULES = {
    "where": "stock > 0 and title <> '{{ x }}'",
    "at_most": 3,
    "per": "category",
    "boost": "1 + stock / 10.0",
}


OPTIONS = {
    "blend": {"factors": 2, "where": RULES["where"]},
    "ebcr": RULES | {"only": "main.range", "ignore": "stock = 6"},
    "unified": {"exclude": "main.returns"},
}


@pytest.mark.parametrize(
    ("project", "method"),
    [
        pytest.param(engine, method, marks=[] if (engine, method) == ("postgres", "ebcr") else EXHAUSTIVE)
        for engine in ("duckdb", "postgres")
        for method in OPTIONS
    ],
    indirect=["project"],
)
def test_a_package_of_ratings_gives_the_commands_lists_and_follows_the_data(project, rec, method):
    ratings = frame_of(random_matrix(1, users=60, items=40, density=0.4)).replace("i003", ODD_ITEM)
    ratings = ratings.set_axis(["user_id", "item_id", "rating"], axis=1)
    items = catalogue(sorted(set(ratings.item_id)))
    rec.load(ratings)
    rec.load_items(items)
    rec.sql("create table main.returns as select 'u001' as user_id, item_id from rec.items where stock < 4")
    rec.sql("create table main.range as select item_id from rec.items where item_id <> 'i010'")
    rec.fit(method, **OPTIONS[method])
    rec.export("package", dbt=True)
    project.seed(ratings=ratings, items=items, exclude=rec.sql("from main.returns").to_pandas())
    project.seed(
        users=ratings[["user_id"]].drop_duplicates(), in_range=rec.sql("from main.range").to_pandas()
    )
    project.variables["sqlrec_only"] = "in_range"
    project.build()
    assert_same(before := project.lists(), lists_of(rec))
    called = project.fetch("select item_id, reason from rec.recommend('u002', 10)")
    assert called == [(row[2], row[-1]) for row in before if row[0] == "u002"]
    live = (
        "select item_id, prediction, low from rec.predictions where user_id = 'u002' order by prediction, low"
    )
    assert_same([row[1:] for row in project.fetch(live)], [row[1:] for row in rec.sql(live)])

    taken = of_user(before, "u002")[0]
    more = [("new", "i001", 5), ("new", "fresh", 4), ("u005", "fresh", 5), ("u002", taken, 1)]
    project.seed(ratings=pd.concat([ratings, pd.DataFrame(more, columns=ratings.columns)]))
    project.dbt("build", "--fail-fast")
    assert len(of_user(after := project.lists(), "new")) == 10 and taken not in of_user(after, "u002")
    if method == "blend":
        assert project.fetch("select 1 from rec.reasons where user_id = 'new' and via_item_id = 'fresh'")


@pytest.mark.parametrize("project", ["duckdb", pytest.param("postgres", marks=EXHAUSTIVE)], indirect=True)
def test_a_build_refuses_a_cut_off_export_until_it_is_forced(project, rec):
    events = orders().set_axis(["user_id", "item_id", "occurred_at", "basket_id"], axis=1)
    rec.load_events(events)
    rec.fit("popular")
    rec.export("package", dbt=True)
    project.seed(events=events)
    project.build()
    before = project.lists()
    project.seed(events=events[:40])
    assert f"had {len(events)} rows, and now has 40" in project.dbt("build", status=1)
    assert project.fetch(LISTS.format("rec.top_recommendations")) == before
    project.dbt("run", "--vars", "sqlrec_force: true")
    assert {row[0] for row in project.lists()} == set(events.user_id[:40])


@EXHAUSTIVE
def test_a_package_of_events_gives_the_commands_lists_and_follows_the_data(project):
    cli("demo", "--events")
    with sqlrec.connect() as rec:
        rec.fit("next", at_most=2, per="category", where="price > 5")
        rec.export("package", dbt=True)
        events, items = (rec.sql(f"from rec.{name}").to_pandas() for name in ("events", "items"))
        project.seed(events=events, items=items)
        project.build()
        assert_same(before := project.lists(), lists_of(rec))

    user, latest = before[0][0], events.occurred_at.max()
    more = pd.DataFrame(
        {"user_id": ["new", user], "item_id": of_user(before, user)[-1], "occurred_at": latest}
    )
    project.seed(events=pd.concat([events, more]))
    project.dbt("build", "--fail-fast")
    assert of_user(after := project.lists(), "new") and of_user(after, user) != of_user(before, user)


@pytest.mark.parametrize(
    ("project", "method", "materialized", "variable"),
    [
        ("duckdb", "next", "table", "{{ source('raw', 'events') }}"),
        ("postgres", "popular", "view", "tidy_events"),
        pytest.param("postgres", "next", "table", "source('raw', 'events')", marks=EXHAUSTIVE),
        pytest.param("postgres", "popular", "incremental", "ref('tidy_events')", marks=EXHAUSTIVE),
        pytest.param("duckdb", "popular", "incremental", "raw.events", marks=EXHAUSTIVE),
        pytest.param("duckdb", "next", "view", "{{ ref('tidy_events') }}", marks=EXHAUSTIVE),
    ],
    indirect=["project"],
)
def test_a_projects_own_ways_change_no_list_and_cost_it_no_table(
    request, project, rec, method, materialized, variable
):
    """It ignores custom schemas, keeps raw tables by our names, and materialises everything its own way."""
    events = orders().set_axis(["user_id", "item_id", "occurred_at", "basket_id"], axis=1)
    events["kind"] = np.random.default_rng(0).choice(
        ["purchase", "view", "dislike"], len(events), p=[0.6, 0.3, 0.1]
    )
    events["status"] = np.where(events.index % 20, "paid", "cancelled")
    events["amount"] = 2.5
    items = catalogue(sorted(set(events.item_id)))
    users = pd.DataFrame({"user_id": ["u01", "u03", "zed"], "store": "north"})
    rec.load_events(events)
    rec.load_users(users)
    rec.load_items(items)
    rec.forget("u03")
    for name, item in (("banned", "i01"), ("sent", "i02")):
        pairs = f"select 'u01' as user_id, '{item}' as item_id"
        rec.sql(f"create table {name} as {pairs}")
        project.write(f"models/{name}.sql", pairs)
    rec.fit(method, exclude=["banned", "sent"], offer="any", **RULES)
    rec.export("package", dbt=True)

    own = project.schema
    project.fetch(f"create schema if not exists {own}")
    raw = {"events": events.astype({"occurred_at": str}), "items": items, "model": items, "users": users}
    for name, rows in raw.items():
        values = ", ".join(map(str, rows.itertuples(index=False, name=None)))
        project.fetch(
            f"create table {own}.{name} as select * from (values {values}) as t ({', '.join(rows)})"
        )
    tables = [{"name": "events"}, {"name": "items"}, {"name": "users"}]
    project.write(
        "models/raw.yml", {"version": 2, "sources": [{"name": "raw", "schema": own, "tables": tables}]}
    )
    project.write(
        "macros/schemas.sql",
        "{% macro generate_schema_name(name, node) %}"
        "{{ generate_schema_name_for_env(name, node) }}{% endmacro %}",
    )
    for name, kind in {
        "tidy_events": "ephemeral",
        "tidy_items": "materialized_view" if project.url else "ephemeral",
    }.items():
        source = f"source('raw', '{name.removeprefix('tidy_')}')"
        project.write(
            f"models/{name}.sql", f"{{{{ config(materialized='{kind}') }}}} select * from {{{{ {source} }}}}"
        )
    project.settings["models"] = {
        "+materialized": materialized,
        "+persist_docs": {"relation": True},
        "shop": {"mailing": {"+materialized": "table"}},
    }
    project.variables = {
        "sqlrec_events": variable,
        "sqlrec_items": "tidy_items",
        "sqlrec_exclude": ["banned", "sent"],
        "sqlrec_users": "raw.users",
    }
    project.build()
    if request.node.get_closest_marker("exhaustive"):  # The second night finds the first one's relations.
        project.dbt("build", "--fail-fast")

    assert_same(project.lists(), lists_of(rec))
    assert of_user(project.lists(), "zed")
    assert project.fetch(f"select * from {own}.sqlrec__users order by 1") == [
        ("u01", "north"),
        ("zed", "north"),
    ]
    assert project.fetch(f"select sum(amount) from {own}.sqlrec__events") == [(rec.info()[0].amount,)]
    for name, rows in raw.items():
        assert project.fetch(f"select count(*) from {own}.{name}") == [(len(rows),)]
    kinds = dict(
        project.fetch(
            f"select table_name, table_type from information_schema.tables where table_schema = '{own}'"
        )
    )
    assert (kinds["events"], kinds["sqlrec__catalogue"], kinds["sqlrec__predictions"]) == (
        "BASE TABLE",
        "BASE TABLE",
        "VIEW",
    )


def test_ids_keep_the_projects_type_and_bad_inputs_are_named(rec):
    ratings = frame_of(random_matrix(1)).replace(r"^[ui]0*(?=\d)", "", regex=True)
    rec.load(ratings)
    rec.fit("baseline", ranker="cooccurrence")
    rec.export("package", dbt=True)
    project = Project()
    project.seed(ratings=ratings.set_axis(["user_id", "item_id", "rating"], axis=1))
    project.build()
    expected = sorted((int(row[0]), row[1], int(row[2]), *row[3:]) for row in lists_of(rec))
    assert_same(project.lists(), expected)

    project.write("models/nothing.sql", "select * from {{ ref('ratings') }} where false")
    project.variables["sqlrec_ratings"] = "nothing"
    assert "there_is_something_to_fit" in project.dbt("build", status=1)
    assert_same(project.lists(), expected)
    project.write("models/nothing.sql", "select user_id, item_id from {{ ref('ratings') }}")
    assert "needs the column rating" in project.dbt("build", status=1)


def test_an_export_replaces_only_its_own_files_and_refuses_by_name(rec):
    rec.load(frame_of(random_matrix(1)))
    rec.fit("blend")
    rec.export("package", dbt=True)
    Path("package/models/mine.sql").write_text("select 1")
    rec.fit("baseline")
    rec.export("package", dbt=True)
    assert Path("package/models/mine.sql").exists() and not list(Path("package").rglob("*ease*"))
    with pytest.raises(sqlrec.StateError, match="not empty"):
        rec.export("package/models", dbt=True)
    rec.fit("aspect", passes=1)
    with pytest.raises(sqlrec.SettingsError, match="aspect cannot be exported"):
        rec.export("package", dbt=True)

"""The exported package, built by dbt in an environment that has no sqlrec."""

import json
import os
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import duckdb
import pandas as pd
import psycopg
import pytest

import sqlrec
from sqlrec.storage.dbt import recording
from tests.helpers import ROOT, assert_same, cli, frame_of, random_matrix, skip_unless

DBT = Path(os.environ.get("SQLREC_DBT") or ROOT / ".venv-dbt/bin/dbt")
ODD_ITEM = '{{ it\'s }} \\ "é", {# ; --'
LISTS = "select user_id, rank, item_id, title, score, prediction, reason from {} order by 1, 2"


class Project:
    """A fresh project, whose seeds have the names of the package's own inputs."""

    def __init__(self, postgres_url=None, schema="main", package="../package"):
        skip_unless(DBT.exists(), "dbt is not installed; `make test` installs it, or SQLREC_DBT names it")
        self.folder, self.url, self.schema, self.variables = Path("project"), postgres_url, schema, {}
        output = {"type": "duckdb", "path": "warehouse.duckdb"}
        if postgres_url:
            url = urlsplit(postgres_url)
            output = {"type": "postgres", "host": url.hostname, "port": url.port, "dbname": "postgres"}
            output |= {"user": url.username, "password": url.password}
        self.write(
            "profiles.yml", {"shop": {"target": "dev", "outputs": {"dev": output | {"schema": schema}}}}
        )
        self.write("packages.yml", {"packages": [{"local": package}]})
        self.write("models/mailing.sql", "select * from {{ ref('sqlrec', 'top_recommendations') }}")

    def write(self, name, content):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(content if isinstance(content, str) else json.dumps(content))

    def seed(self, **frames):
        for name, rows in frames.items():
            self.write(f"seeds/{name}.csv", rows.to_csv(index=False))
            self.variables[f"sqlrec_{name}"] = name

    def dbt(self, *arguments, status=0):
        settings = {"name": "shop", "profile": "shop", "flags": {"send_anonymous_usage_stats": False}}
        self.write("dbt_project.yml", settings | {"vars": self.variables})
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        environment |= {"DBT_WRITE_JSON": "false", "DBT_LOG_LEVEL_FILE": "none"}  # No test reads them.
        run = subprocess.run(
            [DBT, *arguments], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        assert run.returncode == status, run.stdout[-5000:] + run.stderr
        return run.stdout

    def build(self):
        self.dbt("deps")
        self.dbt("build", "--fail-fast")

    def fetch(self, query):
        with (
            psycopg.connect(self.url)
            if self.url
            else duckdb.connect(self.folder / "warehouse.duckdb") as client
        ):
            return client.execute(query.replace("rec.", f"{self.schema}_sqlrec.")).fetchall()

    def lists(self):
        return self.fetch(LISTS.format(f"{self.schema}.mailing"))


@pytest.fixture(params=["duckdb", "postgres"])
def project(request, schema, monkeypatch):
    monkeypatch.setattr(recording, "_BLOCK_ROWS", 8000)  # So that the costly models have several blocks.
    return (
        Project(request.getfixturevalue("postgres_url"), schema) if request.param == "postgres" else Project()
    )


def lists_of(rec):
    rec.recommend(all=True, into="main.everybody")
    return rec.sql(LISTS.format("main.everybody"))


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


@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("blend", {"factors": 2, "where": RULES["where"]}),
        ("ebcr", RULES),
        ("unified", {"exclude": "main.returns"}),
    ],
)
def test_a_package_of_ratings_gives_the_commands_lists_and_follows_the_data(project, rec, method, options):
    ratings = frame_of(random_matrix(1, users=60, items=40, density=0.4)).replace("i003", ODD_ITEM)
    ratings = ratings.set_axis(["user_id", "item_id", "rating"], axis=1)
    items = catalogue(sorted(set(ratings.item_id)))
    rec.load(ratings)
    rec.load_items(items)
    rec.sql("create table main.returns as select 'u001' as user_id, item_id from rec.items where stock < 4")
    rec.fit(method, **options)
    rec.export("package", dbt=True)
    project.seed(ratings=ratings, items=items, exclude=rec.sql("from main.returns").to_pandas())
    project.build()
    assert_same(before := project.lists(), lists_of(rec))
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

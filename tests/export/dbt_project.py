"""A dbt project, built in an environment that has no sqlrec."""

import json
import os
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import duckdb
import psycopg

from tests.helpers import ROOT, skip_unless

DBT = Path(os.environ.get("SQLREC_DBT") or ROOT / ".venv-dbt/bin/dbt")
LISTS = "select user_id, rank, item_id, title, score, prediction, reason from {} order by 1, 2"


class Project:
    """A fresh project, whose seeds have the names of the package's own inputs."""

    def __init__(self, postgres_url=None, schema="main", package="../package"):
        skip_unless(DBT.exists(), "dbt is not installed; `make test` installs it, or SQLREC_DBT names it")
        self.folder, self.url, self.schema, self.variables = Path("project"), postgres_url, schema, {}
        self.settings = {"name": "shop", "profile": "shop", "flags": {"send_anonymous_usage_stats": False}}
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
        self.write("dbt_project.yml", self.settings | {"vars": self.variables})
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
            cursor = client.execute(query.replace("rec.", f"{self.schema}_sqlrec."))
            return cursor.fetchall() if cursor.description else None

    def lists(self):
        return self.fetch(LISTS.format(f"{self.schema}.mailing"))


def lists_of(rec):
    rec.recommend(all=True, into="main.everybody")
    return rec.sql(LISTS.format("main.everybody"))

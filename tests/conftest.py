import uuid

import duckdb
import pytest

import sqlrec
from tests import servers
from tests.helpers import skip_unless

# One worker starts Spark, and runs all that needs it.
SPARK = pytest.param("spark", marks=pytest.mark.xdist_group("spark"))


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SQLREC_DB", raising=False)


@pytest.fixture
def rec():
    with sqlrec.connect(":memory:", threads=1) as recommender:
        yield recommender


@pytest.fixture(scope="session")
def postgres_url():
    skip_unless(servers.postgres_programs(), "PostgreSQL's server programs, or psycopg, are not installed")
    with servers.postgres_server() as url:
        yield url


@pytest.fixture(scope="session")
def spark():
    skip_unless(servers.can_run_spark(), "Java or pyspark is not installed")
    with servers.spark_server() as session_and_address:
        yield session_and_address


@pytest.fixture
def schema():
    return f"s{uuid.uuid4().hex[:10]}"


@pytest.fixture(params=["duckdb", "postgres", SPARK])
def engine(request):
    return request.param


@pytest.fixture
def target(request, engine):
    if engine == "duckdb":
        with duckdb.connect() as connection:
            yield connection
    else:
        yield (
            request.getfixturevalue("postgres_url")
            if engine == "postgres"
            else request.getfixturevalue("spark")[0]
        )


@pytest.fixture
def anywhere(target, schema):
    """A recommender in a schema of its own, on each engine in turn."""
    with sqlrec.connect(target, schema) as recommender:
        yield recommender

import uuid

import duckdb
import pytest

import sqlrec
from tests import servers
from tests.helpers import EXHAUSTIVE, ON_SPARK, skip_unless

# On a few hundred rows, compiling and scheduling a query take longer than running it.
SPARK_FOR_FEW_ROWS = {
    "spark.sql.shuffle.partitions": 1,
    "spark.sql.leafNodeDefaultParallelism": 1,
    "spark.sql.adaptive.enabled": False,
    "spark.sql.codegen.wholeStage": False,
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
}
SPARK_BESIDE_ANOTHER_WORKER = {
    # One collector thread, and no collections of the whole heap while it grows.
    "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -Xms4g -XX:MetaspaceSize=1g "
    "-XX:+UseTransparentHugePages",
    "spark.buffer.pageSize": "256k",  # Else each join and sort of a few rows takes tens of megabytes.
    # Spark describes and remembers every query for its web pages, even when they are off.
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.ui.retainedExecutions": 10,
    "spark.ui.retainedJobs": 10,
    "spark.ui.retainedStages": 10,
}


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
    with servers.spark_server(SPARK_FOR_FEW_ROWS | SPARK_BESIDE_ANOTHER_WORKER) as session_and_address:
        yield session_and_address


@pytest.fixture
def schema():
    return f"s{uuid.uuid4().hex[:10]}"


@pytest.fixture(params=["duckdb", "postgres", pytest.param("spark", marks=[ON_SPARK, EXHAUSTIVE])])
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


@pytest.fixture
def as_shipped(engine, target):
    """Spark with compiled code, adaptive plans and several partitions, which the other tests go without."""
    if engine == "spark":
        for name in SPARK_FOR_FEW_ROWS:
            target.conf.unset(name)
        target.conf.set("spark.sql.shuffle.partitions", 2)
    yield
    if engine == "spark":
        for name, value in SPARK_FOR_FEW_ROWS.items():
            target.conf.set(name, value)

import pytest
import sqlalchemy as sa

from tests import servers
from tests.helpers import skip_unless
from tests.remote.shop import Shop


@pytest.fixture(scope="session")
def mariadb_url():
    skip_unless(servers.mariadb_program(), "MariaDB's server, or PyMySQL, is not installed")
    with servers.mariadb_server() as url:
        yield url


@pytest.fixture(params=["sqlite", "mariadb", "postgresql"])
def shop(request, schema):
    if request.param == "sqlite":
        return Shop("sqlite:///shop.db")
    url = request.getfixturevalue("mariadb_url" if request.param == "mariadb" else "postgres_url")
    url = url.replace("postgresql:", "postgresql+psycopg:")
    with sa.create_engine(url, poolclass=sa.NullPool, isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql(f"create database {schema}")
    return Shop(f"{url.rpartition('/')[0]}/{schema}")

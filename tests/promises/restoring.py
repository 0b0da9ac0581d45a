"""Opens what a release stored."""

import lzma
import subprocess
from functools import cache
from pathlib import Path

from tests import servers
from tests.helpers import grid


def on_both_engines(release, quick_on_postgres, left_to_all=()):
    cases = [(engine, name) for engine in ("duckdb", "postgres") for name in release.FITS]
    quick = [
        case
        for case in cases
        if (case[0] == "duckdb" and case[1] not in left_to_all) or case[1] in quick_on_postgres
    ]
    return grid(("engine", "name"), cases, quick)


def restored(release, engine, request, copy=""):
    """What `--db` takes. On PostgreSQL the tests share a database, unless they name another `copy`."""
    if engine == "duckdb":
        Path("old.duckdb").write_bytes(lzma.decompress(release.DUCKDB_FILE.read_bytes()))
        return "old.duckdb"
    return _on_postgres(release.POSTGRES_DUMP, request.getfixturevalue("postgres_url"), copy)


@cache
def _on_postgres(dump, postgres_url, copy):
    name = f"released_{dump.name.split('.')[0]}{copy}"
    psql = [servers.postgres_programs() / "psql", "-Xq", "-v", "ON_ERROR_STOP=1"]
    subprocess.run([*psql, "-c", f"create database {name}", postgres_url], check=True)
    url = postgres_url.removesuffix("postgres") + name
    subprocess.run([*psql, url], input=lzma.decompress(dump.read_bytes()), check=True)
    return url

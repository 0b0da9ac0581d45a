"""What a file in sql/ may say, and the errors for what it may not."""

import subprocess
import sys

import duckdb
import pytest

import sqlrec
from sqlrec.compiler import CompileError, Scope, Subquery
from sqlrec.compiler.library import compile_library
from sqlrec.engines.dialects import DUCKDB, POSTGRES, SPARK
from tests.helpers import frame_of, random_matrix


@pytest.fixture
def files(monkeypatch):
    def given(**texts):
        built = compile_library({f"{name}.sql": text for name, text in texts.items()})
        monkeypatch.setattr("sqlrec.compiler.scope.library", lambda: built)
        return Scope(DUCKDB)

    return given


@pytest.mark.parametrize(
    ("texts", "complaint"),
    [
        ({"a": "select 1 from nowhere"}, "sql/a.sql: nowhere is no file"),
        ({"a": "-- input: unread\nselect 1"}, "sql/a.sql: the input unread is never read"),
        ({"a": "select 1", "b": "with a as (select 2) select * from a"}, "sql/b.sql: the CTE a hides"),
        ({"a": "select 1", "more/a": "select 2"}, "sql/more/a.sql: sql/a.sql has the same name"),
        ({"a": "-- supplies: evidnce otherwise\nselect 1"}, "sql/a.sql: no file has the input evidnce"),
        ({"a": "-- input: b?\nselect 1 from b"}, "sql/a.sql: b is optional"),
        ({"a": "select 1", "b": "select * from a(kep => 1)"}, "sql/b.sql: nothing in a reads kep"),
        ({"a": "select 1 from items where $x union select 1 from items"}, "only an arm of a UNION ALL"),
        ({"a": "select from from"}, "sql/a.sql"),
    ],
)
def test_a_faulty_file_is_named(files, texts, complaint):
    with pytest.raises(CompileError, match=complaint):
        files(**texts)


def test_a_faulty_use_is_named(files):
    scope = files(a="-- input: few?\nselect $n from b join few on true", b="select 1", c="select 2")
    with pytest.raises(CompileError, match=r"sql/a.sql: the parameter \$n has no value"):
        scope.select("a")
    with pytest.raises(CompileError, match="No file in sql/ is named fwe"):
        scope.bind(fwe="t")
    with pytest.raises(CompileError, match=r"sql/a\.sql: c is bound, but nothing here reads it"):
        scope.with_values(n=1).select("a", c="t")


@pytest.mark.parametrize("dialect", [POSTGRES, SPARK])
def test_literals_and_comments_are_never_rewritten(files, dialect):
    words = "'string quartet, double timestamp from a $n twice(1)'"
    files(m="create macro twice(x) as (2 * x);", a=f"select {words}, cast(twice(1) as string) -- from a\n, 1")
    assert (
        Scope(dialect).select("a")
        == f"select {words}, cast((2 * 1) as {dialect.type('string')}) -- from a\n, 1"
    )


def test_names_resolve_however_the_query_is_written(files):
    scope = files(
        one="select $k as x",
        a="-- input: few?\nSELECT sum(one.x + two.x) FROM one(k => 1), one(k => 2) AS two\n"
        "JOIN\n few\n ON few.x\n = two.x",
    )
    assert duckdb.sql(scope.select("a")).fetchall() == [(3,)]
    assert duckdb.sql(scope.select("a", few=Subquery("select 5 as x"))).fetchall() == [(None,)]


@pytest.mark.parametrize(("way", "found"), [("own", 1), ("other", 2)])
def test_constants_choose_suppliers_and_arms(files, way, found):
    scope = files(
        a="-- input: part\nselect x from part where $way <> 'no' "
        "union all select 0 from unbuilt where $way = 'no'",
        unbuilt="-- stored as: unbuilt\nselect 0",
        own="-- supplies: part when $way = 'own'\nselect 1 as x",
        usual="-- supplies: part otherwise\nselect 2 as x",
    )
    assert duckdb.sql(scope.with_values(way=way).select("a")).fetchall() == [(found,)]


def test_commands_that_only_ask_parse_no_sql():
    with sqlrec.connect() as rec:
        rec.load(frame_of(random_matrix(1)))
        rec.fit()
    command = [sys.executable, "-X", "importtime", "-m", "sqlrec", "recommend", "u001"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "sqlrec.compiler.scope" in imports and "sqlglot" not in imports

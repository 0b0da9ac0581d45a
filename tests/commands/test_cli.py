import csv
import io
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from sqlrec.cli import main
from tests.helpers import cli, frame, frame_of, random_matrix

RATINGS = frame_of(random_matrix(1))


@pytest.fixture
def fitted():
    cli("load", "-", input=RATINGS.to_csv(index=False))
    cli("fit", "--method", "ebcr")


@pytest.mark.parametrize("name", main.commands)
def test_help_has_an_example_that_parses(name):
    example = shlex.split(cli(name, "--help").stdout.split("Example:")[1])
    assert example[:2] == ["sqlrec", name]
    main.commands[name].make_context(name, example[2:])


def test_help_imports_no_engine():
    command = [sys.executable, "-X", "importtime", "-m", "sqlrec", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    imported = {line.split("|")[-1].strip().split(".")[0] for line in imports.splitlines()}
    assert "click" in imported
    assert not imported & {"duckdb", "sqlalchemy", "psycopg", "pyspark", "numpy", "matplotlib"}


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("fit --k 0", 2, "--k takes a whole number, at least 1"),
        ("fit --method baseline --k 3", 2, "belongs to knn, ebcr"),
        ("predict u001", 2, "a user and an item"),
        ("recommend u001 --where nonsense", 2, "item_id, title"),
        ("evaluate --folds 3 --given 2", 2, "Choose one"),
        ("similar nothing", 1, "knows no item 'nothing'"),
        ("recommend u001 --output picks.xlsx", 2, "writes no .xlsx"),
        ("load absent.csv", 1, "absent.csv"),
        ("sql nonsense", 1, "nonsense"),
        ("info --output sqlrec.duckdb", 1, "left alone"),
        ("info --output absent/info.txt", 1, "cannot be written"),
    ],
)
def test_mistakes_get_their_status_and_a_message(fitted, arguments, status, complaint):
    result = cli(*arguments.split(), status=status)
    assert complaint in result.stderr
    assert not result.stdout


def test_formats_hold_the_same_rows_and_notes_stay_out_of_them(fitted):
    Path("pairs.csv").write_text("user,item\nu003,i001\nnobody,i002\nu003,i001\n")
    result = cli("predict", "--pairs", "pairs.csv", "--format", "json")
    objects = json.loads(result.stdout)
    assert [row["user_id"] for row in objects] == ["u003", "nobody", "u003"]
    assert "unknown user" in result.stderr
    assert not cli("predict", "--pairs", "pairs.csv", "--output", "out.csv").stdout
    written = list(csv.DictReader(io.StringIO(Path("out.csv").read_text())))
    assert [float(row["prediction"]) for row in written] == pytest.approx(
        [row["prediction"] for row in objects]
    )


def test_csv_disarms_formulas_and_keeps_numbers():
    query = "select '=1+1' as \"@a\", '-2+3' as b, ' +x' as c, -1.5::double as d, '-7' as e"
    query += ", 'a' || chr(13) || '=b' as f"
    header, row = csv.reader(
        io.StringIO(cli("sql", query, "--db", ":memory:", "--format", "csv").stdout, newline="")
    )
    assert (header[0], row) == ("'@a", ["'=1+1", "'-2+3", "' +x", "-1.5", "-7", "a\r=b"])


def test_control_characters_never_reach_the_terminal():
    odd = "\x1b[2J\x07x"
    said = cli(
        "load", "-", input=frame((odd, odd, 1), ("b", "c", 2)).assign(**{odd: 1}).to_csv(index=False)
    ).output
    cli("fit", "--method", "baseline")
    said += cli("recommend", "b").output + cli("similar", odd + "?", status=1).output
    assert "\\x1b[2J\\x07x" in said
    assert not {"\x1b", "\x07"} & set(said)


@pytest.mark.parametrize("schema", ['a "b"; drop table x --', "it's :mean", "Select", "new\nline", "sqlrec"])
def test_any_schema_name_works_throughout(schema):
    cli("load", "-", "--schema", schema, input=RATINGS.to_csv(index=False))
    for command in ("fit", "refresh", "export model.sql"):
        cli(*command.split(), "--schema", schema)
    before = cli("recommend", "u003", "--schema", schema).stdout
    cli("sql", "--", Path("model.sql").read_text())
    assert cli("recommend", "u003", "--schema", schema).stdout == before
    cli("drop", "--all", "--schema", schema)


def test_the_demo_ends_with_a_query_that_works_and_may_run_twice():
    cli("demo")
    said = cli("demo").stdout
    assert "because you rated" in said
    assert "reader-001" in cli(*shlex.split(said.splitlines()[-1])[1:]).stdout


def test_the_demo_and_a_users_data_never_mix():
    cli("demo")
    cli("load", "-", input=RATINGS.to_csv(index=False))
    assert "leaves alone" in cli("demo", status=1).stderr
    assert json.loads(cli("info", "--format", "json").stdout)[0]["ratings"] == len(RATINGS)


def test_tune_ends_with_a_command_that_fits_the_winner_in_the_same_place():
    place = ["--db", "my shop.duckdb", "--schema", "trial"]
    cli("demo", *place)
    said = cli("tune", "--method", "baseline", "--user-reg", "1,50", "--item-reg", "3", *place).stderr
    cli(*shlex.split(said.splitlines()[-1])[1:])
    assert "baseline" in cli("info", *place).stdout


@pytest.mark.parametrize("n", [0, 3])
def test_compare_names_the_best_by_each_figure_that_it_measured(fitted, n):
    result = cli("compare", "baseline", "knn", "--folds", 2, "-n", n, "--format", "json")
    found = json.loads(result.stdout)
    picks = {"mae": min, "rmse": min} | ({"ndcg": max} if n else {})
    best = (f"{name}: {pick(found, key=lambda row: row[name])['method']}" for name, pick in picks.items())
    assert result.stderr.endswith(f"Best by {'; by '.join(best)}\n")

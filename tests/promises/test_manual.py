"""The manual is complete, and what it shows works."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import sqlrec
from sqlrec.cli import main
from sqlrec.models import METHODS
from sqlrec.storage.public import DATA, MODEL
from tests.helpers import ROOT, grid, real

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / name).read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)


def shell(script):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    run = subprocess.run(
        ["bash", "-ec", script], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    return run.stdout


@grid("data", ["orders", "ratings"], quick=["orders"])
def test_the_readmes_examples_give_the_results_that_they_show(data):
    examples = [block for block in blocks("README.md", "sh") if block.startswith("sqlrec")]
    example, shown = dict(
        zip(("orders", "ratings"), zip(examples, blocks("README.md", "text"), strict=True), strict=True)
    )[data]
    if data == "orders":
        shell(blocks("docs/shop.md", "sh")[0])
    else:
        Path("ml-latest-small").symlink_to(real("ml-latest-small"))
    assert shell(example).endswith(shown)


def test_the_tutorial_runs():
    assert "because you rated" in shell("".join(blocks("docs/tutorial.md", "sh")))
    [program] = blocks("docs/tutorial.md", "python")
    assert len(subprocess.check_output([sys.executable, "-c", program]).splitlines()) == 3


def test_the_shop_tutorial_runs_and_its_basket_is_the_same_in_sql():
    assert "Often bought after" in shell("".join(blocks("docs/shop.md", "sh")))
    with sqlrec.connect() as rec:
        expected = [
            (row.rank, row.title, row.reason)
            for row in rec.recommend(basket=["sample-001", "sample-005"], n=4)
        ]
        answers = [rec.sql(statement) for statement in blocks("docs/shop.md", "sql")[0].split(";")]
        assert list(answers[2]) == expected


@pytest.mark.parametrize("name", list(main.commands))
def test_every_command_and_option_is_documented(name):
    options = [
        option for parameter in main.commands[name].params for option in parameter.opts if option[0] == "-"
    ]
    documented = re.findall(r"`([-\w]+)", page("docs/commands.md"))
    assert not {name, *options} - set(documented)


def test_no_page_names_an_option_that_does_not_exist():
    options = {
        option for command in main.commands.values() for each in command.params for option in each.opts
    }
    named = {option for path in PAGES for option in re.findall(r"`(--[-\w]+)", path.read_text("utf-8"))}
    assert named - options <= {"--tiny"}


def test_every_method_and_relation_is_documented():
    assert not [
        name for name in METHODS if f"`{name}`" not in page("docs/methods.md") + page("docs/events.md")
    ]
    listed = dict(re.findall(r"^\| `(\w+)` \| `(.*?)` \|", page("docs/relations.md"), re.MULTILINE))
    assert listed == {name: ", ".join(relation.columns) for name, relation in (DATA | MODEL).items()}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", path.read_text("utf-8")):
        headings = re.findall(
            r"^#+ (.*)", (path.parent / name if name else path).read_text("utf-8"), re.MULTILINE
        )
        assert not anchor or anchor in [heading.lower().replace(" ", "-") for heading in headings]

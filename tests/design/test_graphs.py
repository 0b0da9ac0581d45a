"""A reader with only sql/ can follow a method."""

import re

import pytest

from sqlrec.compiler import library
from sqlrec.models import METHODS
from tests.design import graphs
from tests.helpers import ROOT


@pytest.mark.parametrize("page", graphs.pages(), ids=lambda page: page.parent.name)
def test_a_graph_is_that_of_the_files(page):
    assert page.read_text() == graphs.generated(page)


def test_every_method_with_steps_of_its_own_has_a_graph():
    drawn = {name for page in graphs.pages() for name in graphs.methods_on(page)}
    assert not [name for name in METHODS.keys() - drawn if graphs.Graph(name).steps]


@pytest.mark.parametrize("name", ["next", "ebcr"])
def test_a_list_is_reached_through_few_files_and_constants(name):
    files = graphs.Graph(name).to_a_list()
    assert len([*files, "macros"]) <= 35
    assert len(graphs.constants_in(files)) <= 25


def test_every_constant_of_those_two_is_explained():
    explained = "".join(page.read_text() for page in (ROOT / "sql").rglob("README.md"))
    for name in ("next", "ebcr"):
        graph = graphs.Graph(name)
        constants = graphs.constants_in(graph.to_a_list() + graph.to_its_reasons())
        assert not [each for each in constants if f"`${each}`" not in explained]


@pytest.mark.parametrize("page", sorted((ROOT / "sql").rglob("README.md")), ids=lambda page: page.parent.name)
def test_a_page_links_only_to_what_exists(page):
    links = re.findall(r"\]\(([\w./-]+)", page.read_text())
    assert not [link for link in links if not (page.parent / link).exists()]


def test_no_file_is_left_over():
    """Each is read by another, supplies one, or is named by the driver."""
    driver = "".join(path.read_text() for path in (ROOT / "sqlrec").rglob("*.py"))
    read = "".join(repr(file.parts) for file in library().files.values())
    built = {"ease_weights_by_key", "no_events", "no_users"}  # The driver puts these names together.
    unread = [
        name
        for name, file in library().files.items()
        if not (file.supplies or file.form_of or name in built or f"'{name}'" in read)
        and not re.search(rf"[\"']{name}[\"']", driver)
    ]
    assert not unread

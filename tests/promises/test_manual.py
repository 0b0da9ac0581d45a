"""The manual is complete, and what it shows works."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import sqlrec
from sqlrec.cli import main
from sqlrec.models import METHODS
from sqlrec.result import as_table
from sqlrec.schema.public import PUBLIC
from tests.helpers import ROOT, cli, grid, saved, tuples
from tests.promises.transcripts import comparable, examples, printed

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / name).read_text("utf-8")


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)


def followed(name):
    """Run a guide's commands, and hold what they print to what it shows."""
    shown = [example[2] for example in examples(name)]
    assert len(list(filter(None, shown))) >= 3
    for output, expected in zip(printed(name), shown, strict=True):
        assert expected is None or comparable(output) == comparable(expected)


def test_a_guide_may_differ_only_in_its_times_and_its_last_digits():
    def output(seconds, score):
        return as_table(["ndcg", "seconds", "users"], [[0.5424, seconds, 197]]) + f"score,{score}\n"

    shown, slower = output(4.1248, "0.08797213825654934"), output(104.1248, "0.08797213825654941")
    assert comparable(slower) == comparable(shown)
    for figure, other in [("0.5424", "0.5425"), ("197", "198"), ("0.08797", "0.08798")]:
        assert comparable(shown.replace(figure, other)) != comparable(shown)


@grid("name", ["README.md", "docs/fit.md"], quick=["README.md"])
def test_a_guide_prints_what_it_shows(name):
    followed(name)


def test_the_guide_to_ratings_runs_in_the_shell_and_in_python():
    followed("docs/tutorial.md")
    [program] = blocks("docs/tutorial.md", "python")
    assert len(subprocess.check_output([sys.executable, "-c", program]).splitlines()) == 3


def test_the_first_guide_runs_and_its_basket_is_the_same_in_sql():
    followed("docs/shop.md")
    with sqlrec.connect() as rec:
        expected = [
            (row.rank, row.title, row.reason)
            for row in rec.recommend(basket=["sample-001", "sample-005"], n=4)
        ]
        assert list(rec.sql(blocks("docs/shop.md", "sql")[0])) == expected


def test_the_nightly_guide_ends_on_the_good_fit():
    followed("docs/unattended.md")
    with sqlrec.connect() as rec:
        assert tuples(rec, "select fit_id from rec.fits where is_live") == [(2,)]


def test_the_second_mailing_repeats_nothing_of_the_first():
    followed("docs/mailing.md")
    with sqlrec.connect() as rec:
        assert rec.sql("from mailing") and not rec.sql("from mailing join sent using (user_id, item_id)")


RECIPES = {
    "Shopify": (
        {
            "orders_export.csv": "Name,Email,Created at,Lineitem quantity,Lineitem sku / "
            "#1,di@example.com,2025-03-01 10:15:00 -0500,1,POT / #1,,,1,MUG-L / #1,,,1,",
            "products_export.csv": "Handle,Title,Variant SKU / mug,Fern Mug,MUG-S / mug,,MUG-L"
            " / card,Gift Card,",
            "customers_export.csv": "Customer ID,Email,Tags / '71,di@example.com,vip",
        },
        (2, 1, 1),
    ),
    "WooCommerce": (
        {
            "woo_orders.csv": "Order Number,Order Status,Order Date,Email (Billing),SKU,Item #,Item Cost / "
            "7,Completed,2025-03-01 10:15,di@example.com,POT,1,4"
            " / 8,Failed,2025-03-01 11:00,bo@example.com,POT,1,4",
            "woo_products.csv": "ID,Type,SKU,Name,Parent / 1,variable,,Pot, / 2,variation,POT,Pot - S,id:1",
        },
        (1, 1, 0),
    ),
    "GA4": (
        {"ga4_events.jsonl": '{"user_pseudo_id": "1.1", "items": [{"item_id": "A"}, {"item_id": "B"}]}'},
        (2, 0, 0),
    ),
    "A data lake": (
        {f"events/date=2025-07-0{day}/part-0.csv": "user,item / a,x" for day in (1, 2)},
        (2, 0, 0),
    ),
    "Orders whose": (
        {
            "orders.csv": "order_id,customer_id,ordered_at / 1,007,2025-03-01",
            "order_lines.csv": "order_id,sku,quantity / 1,POT,1 / 1,MUG,2",
        },
        (2, 0, 0),
    ),
    "One basket": ({"baskets.csv": "bread,butter / milk"}, (3, 0, 0)),
}


@pytest.mark.parametrize("source", list(RECIPES))
def test_each_recipe_for_an_export_runs(source):
    files, expected = RECIPES[source]
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        saved(text, name)
    script = re.search(rf"### {source}.*?```sh\n(.*?)```", page("docs/input.md"), re.DOTALL)[1]
    for command in re.split(r"^sqlrec ", script, flags=re.MULTILINE)[1:]:
        cli(*shlex.split(command, comments=True))
    with sqlrec.connect() as rec:
        described = "count(*), count(items.item_id), count(distinct users.user_id)"
        joined = "rec.events left join rec.items using (item_id) left join rec.users using (user_id)"
        assert tuples(rec, f"select {described} from {joined}") == [expected]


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
    assert named - options <= {"--tiny", "--vars"}  # The benchmark's, and dbt's.


def test_every_method_and_relation_is_documented():
    assert not [
        name for name in METHODS if f"`{name}`" not in page("docs/methods.md") + page("docs/events.md")
    ]
    listed = dict(re.findall(r"^\| `(\w+)` \| `(.*?)` \|", page("docs/relations.md"), re.MULTILINE))
    assert listed == {name: ", ".join(relation.columns) for name, relation in PUBLIC.items()}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_between_pages_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", path.read_text("utf-8")):
        headings = re.findall(
            r"^#+ (.*)", (path.parent / name if name else path).read_text("utf-8"), re.MULTILINE
        )
        anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
        assert not anchor or anchor in anchors

"""Every rule that is given holds, or the command says why not."""

import json
from collections import Counter

import pandas as pd
import pytest

import sqlrec
from tests.helpers import assert_same, cli, frame, listed, saved
from tests.shop import ITEMS, stocked


@pytest.fixture
def shop():
    with sqlrec.connect() as rec:
        stocked(rec, method="popular", offer="any")
        for name, item in (("banned", "i01"), ('"sent, once"', "i02")):
            rec.sql(f"create table {name} as select 'u01' as user_id, '{item}' as item_id")


def answer(*arguments):
    return json.loads(cli(*arguments, "--format", "json").stdout)


TWO_CONDITIONS = "--where", "shelf = 1 or shelf = 2 -- the front", "--where", "margin > 0"
PASSING = set(ITEMS.item[ITEMS.shelf.isin([1, 2]) & (ITEMS.margin > 0)])


@pytest.mark.parametrize("command", ["recommend u01", "trending", "similar i00", "together i00"])
def test_two_conditions_both_hold(shop, command):
    found = {
        row.get("other_id", row["item_id"]) for row in answer(*command.split(), "-n", 99, *TWO_CONDITIONS)
    }
    assert found and found <= PASSING


@pytest.mark.parametrize("stored", [False, True])
def test_repeated_rules_all_hold_in_a_command_and_in_a_fit(shop, stored):
    plain = {row["item_id"]: row["score"] for row in answer("recommend", "u01", "-n", 99)}
    rules = [*TWO_CONDITIONS, "--boost", "1 + 1", "--boost", "3", "--exclude", "banned"]
    rules += ["--exclude", '"sent, once"' if stored else saved("user,item / u01,i02", "sent.csv")]
    for _ in range(stored):
        cli("fit", *rules)
        cli("fit")
    found = answer("recommend", "u01", "-n", 99, *(() if stored else rules))
    expected = {item: 6 * plain[item] for item in PASSING - {"i01", "i02"}}
    assert {row["item_id"]: row["score"] for row in found} == expected


def test_python_takes_lists_and_a_written_method_repeats(shop):
    with sqlrec.connect() as rec:
        barred = ["banned", pd.DataFrame({"user": ["u01"], "item": ["i02"]})]
        found = rec.recommend("u01", n=99, where=["shelf in (1, 2)", "margin > 0"], exclude=barred)
        assert {row.item_id for row in found} == PASSING - {"i01", "i02"}
        rec.fit("popular --where 'shelf in (1, 2)' --where margin>0 --exclude banned --offer any")
        assert_same(rec.recommend("u01", n=99, exclude=[("u01", "i02")]), found)


def test_of_two_caps_the_lower_holds_and_what_cannot_both_hold_is_refused(shop):
    caps = "--at-most 1 --per shelf --at-most 3 --per".split()
    shelves = ITEMS.set_index("item").shelf.dropna()
    found = [shelves.get(row["item_id"]) for row in answer("recommend", "u01", *caps, "shelf")]
    assert max(Counter(each for each in found if each is not None).values()) == 1
    assert "its number" in cli("recommend", "u01", *caps, "margin", "--per", "title", status=2).stderr
    assert "takes one value" in cli("recommend", "--users", "banned", "--users", "sent", status=2).stderr


def test_a_fit_says_which_stored_rule_it_drops(shop):
    cli("fit", "--exclude", "banned")
    assert "stored rule" not in cli("fit").stderr
    assert "stored rule --exclude 'main.banned'" in cli("fit", "--method", "popular").stderr


def test_excluded_pairs_that_match_nothing_are_counted(anywhere, schema, capsys):
    anywhere.load(frame(("ann", "007", 5), ("ann", "tea", 4), ("bo", "tea", 3)))
    pairs = "('bo', '7'), ('Bo', 'tea'), ('ann', 'tea')"
    anywhere.sql(f"create view {schema}.barred as select * from (values {pairs}) as t (user_id, item_id)")
    said = (
        "2 pairs in --exclude match nothing. No user is called 'Bo'. Did you mean 'bo'? No item is called '7'"
    )
    for command in (
        lambda: anywhere.fit("baseline", exclude=f"{schema}.barred"),
        anywhere.refresh,
        lambda: anywhere.recommend("bo", exclude=[("bo", "7"), ("Bo", "tea")]),
    ):
        command()
        assert f"{said}. Did you mean '007'?" in capsys.readouterr().err
    assert listed(anywhere, "guest", exclude=[("guest", "tea")]) == ["007"]
    assert "--exclude" not in capsys.readouterr().err

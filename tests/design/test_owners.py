"""A method's behaviour is in its own folder and its own class. Nothing else asks which method it serves."""

import ast
import re

from sqlrec.models.rankers import RANKERS
from tests.helpers import ROOT

# These only choose among suppliers.
OF_HEADERS = "ranker predictor of_events reads_events latent nearness pools_from links_from".split()


def switches_in(sql):
    query = re.sub(r"--.*", "", sql).replace("$signal as signal", "")
    return re.findall(rf"\$({'|'.join(OF_HEADERS)}|signal)\b", query)


def comparisons_in(source):
    def names_a_ranker(node):
        is_literal = isinstance(node, ast.Constant) and node.value in RANKERS
        return is_literal or (isinstance(node, ast.Attribute) and ast.unparse(node).endswith("ranker.name"))

    def asks_for_a_class(node):
        classes = {type(ranker).__name__ for ranker in RANKERS.values()}
        is_asking = isinstance(node, ast.Call) and ast.unparse(node.func) == "isinstance"
        return is_asking and classes & set(re.findall(r"\w+", ast.unparse(node.args[1])))

    nodes = list(ast.walk(ast.parse(source)))
    compared = (node for node in nodes if isinstance(node, ast.Compare | ast.MatchValue))
    found = [node for node in compared if any(map(names_a_ranker, ast.walk(node)))]
    return list(map(ast.unparse, found + list(filter(asks_for_a_class, nodes))))


def test_no_query_asks_which_method_it_serves():
    assert switches_in("-- supplies: x when $ranker = 'next'\nselect 1 where $reads_events") == [
        "reads_events"
    ]
    found = {path.name: switches_in(path.read_text()) for path in (ROOT / "sql").rglob("*.sql")}
    assert len(found) > 300 and not {name: each for name, each in found.items() if each}


def test_no_module_compares_a_rankers_name():
    faulty = "a == 'next'; b in ('ease', 'x'); fit.ranker.name != c; isinstance(d, Again); e == 'auto'"
    assert len(comparisons_in(faulty)) == 4
    found = {str(path): comparisons_in(path.read_text()) for path in (ROOT / "sqlrec").rglob("*.py")}
    assert len(found) > 100 and not {name: each for name, each in found.items() if each}

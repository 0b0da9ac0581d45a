"""The driver's layers, as the architecture page lists them."""

import ast
import re

import pytest

from tests.helpers import ROOT

PACKAGE = ROOT / "sqlrec"
TABLE = (ROOT / "docs/architecture.md").read_text().split("## The driver")[1].split("\n## ")[0]
DEPTHS = {
    layer: depth
    for depth, layers in enumerate(re.findall(r"^\| (`.*?) \|", TABLE, re.MULTILINE))
    for layer in re.findall(r"`(\w+)`", layers)
}


def layers_imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (each.name.split(".")[1] for each in node.names if each.name.startswith("sqlrec."))
        elif isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "sqlrec":
            yield from node.module.split(".")[1:2] or [name.name for name in node.names]


@pytest.mark.parametrize(
    "layer", sorted(part.stem for part in PACKAGE.glob("[a-z]*") if part.suffix != ".typed")
)
def test_a_layer_imports_nothing_from_above(layer):
    files = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    imported = {other for path in files for other in layers_imported_by(path)}
    assert layer in DEPTHS
    assert not {other for other in imported if DEPTHS[other] < DEPTHS[layer]}


def test_every_sql_file_opens_by_saying_what_it_is():
    files = list((ROOT / "sql").rglob("*.sql"))
    assert files
    assert not [path for path in files if not path.read_text().startswith("-- ")]

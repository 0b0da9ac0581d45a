"""What programs may rely on. Lines in public_names.txt may be added or extended, but never taken away."""

import inspect
import re

import click

import sqlrec
from sqlrec.cli import main
from sqlrec.models import METHODS, method_named
from sqlrec.schema.public import PUBLIC
from tests.helpers import ROOT, frame_of, random_matrix


def signature(function):
    whole = inspect.signature(function)
    bare = [parameter.replace(annotation=parameter.empty) for parameter in whole.parameters.values()]
    return inspect.Signature([parameter for parameter in bare if parameter.name != "self"])


PROMISED = (ROOT / "tests/public_names.txt").read_text()
# A method joins the file at its first release, so that adding one need not touch it.
UNRELEASED = [name for name in METHODS if f"\nmethod {name}:" not in PROMISED]


def as_typed(parameter):
    if isinstance(parameter, click.Argument):
        return parameter.name.upper()
    choices = re.fullmatch(r"\[(.*)\]", parameter.make_metavar(click.Context(main)))
    released = [each for each in choices[1].split("|") if each not in UNRELEASED] if choices else []
    return parameter.opts[0] + (f"={'|'.join(released)}" if choices else "")


def public_names(rec):
    for name, command in main.commands.items():
        yield f"sqlrec {name} {' '.join(map(as_typed, command.params))}"
    for name in [name for name in METHODS if name not in UNRELEASED]:
        defaults = (f"{option}={value}" for option, value in method_named(name, {}).settings().items())
        yield f"method {name}: {', '.join(defaults)}"
    yield f"from sqlrec import {', '.join(sqlrec.__all__)}"
    yield f"connect{signature(sqlrec.connect)}"
    for kind in (sqlrec.Recommender, sqlrec.Result):
        for name, function in inspect.getmembers(kind, inspect.isfunction):
            if not name.startswith("_"):
                yield f"{kind.__name__}.{name}{signature(function)}"
    for name in PUBLIC:
        columns = (f"{column[0]} {column[1].lower()}" for column in rec.sql(f"describe rec.{name}"))
        yield f"relation {name}: {', '.join(columns)}"


def test_the_public_names_are_those_promised(rec):
    rec.load(frame_of(random_matrix(1)))
    rec.fit("baseline")
    assert list(public_names(rec)) == PROMISED.splitlines()

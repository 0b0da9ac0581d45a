"""Reads a file with sqlglot. The syntax tree says what each name is; the tokens say where it stands."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise, takewhile
from operator import is_not
from typing import Any

import sqlglot
from sqlglot import TokenType as Kind
from sqlglot import exp

from sqlrec.compiler.templates import FITTED, IF_FITTED, REPEATERS, CompileError, Expression, Part, Template

_DIALECT = "duckdb"
_RESPELLED = ("string", "double", "timestamp", "materialized")
_DIRECTIVE = re.compile(
    r"^-- (input|supplies|faster form of|stored as|indexed by|users in): (.*)\n", re.MULTILINE
)
_ENDS_AN_ARM = {Kind.UNION, Kind.ORDER_BY, Kind.LIMIT}
_ENDS_A_JOIN = {
    *_ENDS_AN_ARM,
    Kind.JOIN,
    Kind.LEFT,
    Kind.CROSS,
    Kind.FULL,
    Kind.WHERE,
    Kind.GROUP_BY,
    Kind.WINDOW,
}


class _Text:
    """Text as tokens. `claims` maps a token to the last one of a hole that starts there, and its maker."""

    def __init__(self, text: str, macros: Collection[str]) -> None:
        self.text, self.macros = text, macros
        self.tokens = sqlglot.tokenize(text, _DIALECT)
        self.kinds = [token.token_type for token in self.tokens]
        self.depths = list(accumulate((kind == Kind.L_PAREN) - (kind == Kind.R_PAREN) for kind in self.kinds))
        self.claims: dict[int, tuple[int, Any]] = {}
        self._places = {token.start: place for place, token in enumerate(self.tokens)}

    def place_of(self, identifier: exp.Expression) -> int:
        return self._places[identifier.meta["start"]]

    def word(self, place: int) -> str:
        """As written, so that a literal or a quoted name is never taken for a word."""
        return (
            self.text[self.tokens[place].start : self.tokens[place].end + 1]
            if place < len(self.tokens)
            else ""
        )

    def last_before(self, first: int, stops: Collection[Kind]) -> int:
        """The end of the run from `first`: before one of `stops` beside it, or its closing bracket."""
        depth = self.depths[first]
        later = range(first + 1, len(self.tokens))
        ends = (
            at
            for at in later
            if self.depths[at] < depth or (self.depths[at] == depth and self.kinds[at] in stops)
        )
        return next(ends, len(self.tokens)) - 1

    def parts(self, first: int, last: int, parameters: Sequence[str] = ()) -> list[Part]:
        found: list[Part] = [""]
        place = first
        while place <= last:
            end, part = self._part_at(place, parameters)
            gap = self.text[self.tokens[end].end + 1 : self.tokens[end + 1].start] if end < last else ""
            if isinstance(part, str):
                found[-1] += part + gap
            else:
                found += [part, gap]
            place = end + 1
        return found

    def _part_at(self, place: int, parameters: Sequence[str]) -> tuple[int, Part]:
        word = self.word(place)
        if place in self.claims:
            end, make = self.claims.pop(place)
            return end, make()
        if word == "$":
            return place + 1, ["constant", self.word(place + 1)]
        if word in _RESPELLED:
            return place, ["type", word]
        if word == "k" or (word.endswith("_k") and word not in REPEATERS):
            return place, ["numbered", word]
        if (word in self.macros or word in (*REPEATERS, FITTED, IF_FITTED)) and self.word(place + 1) == "(":
            end = self.last_before(place + 1, ()) + 1
            commas = [
                at
                for at in range(place, end)
                if self.word(at) == "," and self.depths[at] == self.depths[end] + 1
            ]
            spans = pairwise([place + 1, *commas, end]) if end > place + 2 else ()
            return end, ["call", word, [self.parts(left + 1, right - 1, parameters) for left, right in spans]]
        return place, ["parameter", parameters.index(word)] if word in parameters else word

    def statements(self) -> Iterator[tuple[int, int]]:
        ends = [-1, *(at for at, kind in enumerate(self.kinds) if kind == Kind.SEMICOLON), len(self.tokens)]
        return ((left + 1, right - 1) for left, right in pairwise(ends) if right > left + 1)


def macro_names(text: str) -> list[str]:
    read = _Text(text, ())
    return [read.word(first + 2) for first, _ in read.statements() if read.word(first + 1) == "macro"]


def parse_macros(text: str, macros: Collection[str]) -> dict[str, list[Part]]:
    """Each `create macro name(parameters) as expression`."""
    read, found = _Text(text, macros), {}
    for first, last in read.statements():
        closing = read.last_before(first + 3, ()) + 1
        parameters = [read.word(place) for place in range(first + 4, closing, 2)]
        found[read.word(first + 2)] = read.parts(closing + 2, last, parameters)
    return found


def parse_migration(text: str, macros: Collection[str]) -> list[list[Part]]:
    """Its statements, with a relation for the name after TABLE, and for each `fit.name`."""
    read = _Text(text, macros)
    for place, kind in enumerate(read.kinds):
        if (read.word(place), read.word(place + 1)) == ("fit", "."):
            read.claims[place] = (
                place + 2,
                partial(list, ["relation", f"fit.{read.word(place + 2)}", True, {}]),
            )
        elif kind == Kind.TABLE:
            named = place + (4 if read.word(place + 1) == "if" else 1)
            read.claims[named] = named, partial(list, ["relation", read.word(named), True, {}])
    return [read.parts(first, last) for first, last in read.statements()]


def parse_select(path: str, text: str, macros: Collection[str]) -> Template:
    name, *engine, _ = path.rpartition("/")[2].split(".")
    try:
        tree, read = sqlglot.parse_one(text, _DIALECT), _Text(text, macros)
        opening = text[: read.tokens[0].start]
        header = _header(opening)
        ctes = [cte.alias for cte in tree.find_all(exp.CTE)]
        for table in tree.find_all(exp.Table):
            _claim_table(read, table, ctes, header.get("inputs", {}))
        for union in tree.find_all(exp.Union):
            if not isinstance(union.parent, exp.Union):
                _claim_arms(read, union)
    except (sqlglot.errors.SqlglotError, CompileError) as error:
        raise CompileError(f"sql/{path}: {error}") from None
    parts = read.parts(int(read.kinds[0] == Kind.WITH), len(read.tokens) - 1)
    comment = _DIRECTIVE.sub("", opening)
    return Template(name, f"sql/{path}", comment, parts, ctes, next(iter(engine), None), **header)


def _header(opening: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for directive, rest in _DIRECTIVE.findall(opening):
        name, _, condition = rest.partition(" when ")
        holds = _expression(sqlglot.parse_one(condition or "true", _DIALECT))
        if directive == "input":
            found["inputs"] = {each.rstrip("?"): each.endswith("?") for each in rest.split(", ")}
        elif directive == "supplies":
            found.setdefault("supplies", {})[name.split()[0]] = None if name.endswith(" otherwise") else holds
        elif directive == "faster form of":
            found["form_of"] = {name: holds}
        else:
            found[directive.replace(" ", "_")] = rest if directive == "stored as" else rest.split(", ")
    return found


def _claim_table(read: _Text, table: exp.Table, ctes: Collection[str], inputs: dict[str, bool]) -> None:
    name, first = table.this.name, read.place_of(table.this)
    if name in ctes:
        return
    arguments = {each.this.name: _expression(each.expression) for each in table.this.expressions}
    last = read.last_before(first + 1, ()) + 1 if arguments else first
    read.claims[first] = last, lambda: ["relation", name, bool(table.alias), arguments]
    if inputs.get(name):
        if not isinstance(table.parent, exp.Join) or table.parent.side or table.parent.kind:
            raise CompileError(f"{name} is optional, so it may stand only in a plain JOIN.")
        end = read.last_before(first, _ENDS_A_JOIN)
        read.claims[first - 1] = end, lambda: ["optional", name, read.parts(first - 1, end)]


def _claim_arms(read: _Text, union: exp.Union) -> None:
    """An arm whose WHERE has a condition on constants alone can be left out where that is false."""
    arms = union.walk(bfs=False, prune=lambda node: not isinstance(node, exp.Union))
    selects = [each for each in arms if isinstance(each, exp.Select)]
    guards = list(map(_guard, selects))
    if all(guard == ["and"] for guard in guards):
        return
    if any(
        each.args.get("distinct")
        for each in union.find_all(exp.Union)
        if each.parent_select is union.parent_select
    ):
        raise CompileError("only an arm of a UNION ALL may be left out by a constant.")
    spans = []
    for select in selects:
        table = select.args["from_"].find(exp.Table)
        at = read.place_of(table.this)
        brackets = sum(
            isinstance(node, exp.Subquery) for node in takewhile(partial(is_not, select), _ancestors(table))
        )
        starts = (place for place in range(at) if read.kinds[place] == Kind.SELECT)
        first = max(place for place in starts if read.depths[place] == read.depths[at] - brackets)
        spans.append((first, read.last_before(first, _ENDS_AN_ARM)))
    read.claims[spans[0][0]] = (
        spans[-1][1],
        lambda: ["arms", [[guard, read.parts(*span)] for guard, span in zip(guards, spans, strict=True)]],
    )


def _ancestors(node: Any) -> Iterator[Any]:
    while node := node.parent:
        yield node


def _guard(select: exp.Select) -> Expression:
    condition = where.this if (where := select.args.get("where")) else exp.true()
    conjuncts = condition.flatten() if isinstance(condition, exp.And) else [condition]
    on_constants = (
        each for each in conjuncts if each.find(exp.Placeholder) and not each.find(exp.Column, exp.Select)
    )
    return ["and", *map(_expression, on_constants)]


def _expression(node: Any) -> Expression:
    match node:
        case exp.Paren():
            return _expression(node.this)
        case exp.Placeholder():
            return ["constant", node.name]
        case exp.Column():
            return ["relation", node.name]
        case exp.Boolean():
            return ["value", node.this]
        case exp.Literal():
            return [
                "value",
                node.name if node.is_string else int(node.name) if node.is_int else float(node.name),
            ]
        case exp.And() | exp.Or() | exp.EQ() | exp.NEQ() | exp.GT() | exp.Not() | exp.In():
            return [node.key, *map(_expression, node.iter_expressions())]
    raise CompileError(f"{node.sql()} is not a condition that the compiler can decide.")

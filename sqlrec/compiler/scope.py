"""Composes one statement from a file and the files that it reads. No SQL is parsed here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sqlrec.compiler.library import library
from sqlrec.compiler.templates import (
    FITTED,
    IF_FITTED,
    REPEATERS,
    CompileError,
    Expression,
    Part,
    Template,
    evaluate,
)
from sqlrec.engines.dialects import Dialect


@dataclass(frozen=True)
class Subquery:
    """Finished SQL that stands in for a relation."""

    sql: str
    # Whatever is derived from a small one is computed once, however often it is read.
    is_small: bool = False


Source = str | Subquery  # A str is a table's or a view's quoted name.


@dataclass(frozen=True)
class Scope:
    """The tables that hold some relations, and the constants. Any other relation is its file's query."""

    dialect: Dialect
    bound: Mapping[str, Source] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)

    def bind(self, **sources: Source) -> Self:
        for name in sources.keys() - library().names:
            raise CompileError(f"No file in sql/ is named {name}, or has it as an input.")
        return replace(self, bound={**self.bound, **sources})

    def unbind(self, *names: str) -> Self:
        return replace(self, bound={name: source for name, source in self.bound.items() if name not in names})

    def with_stored(self, tables: Mapping[str, Source]) -> Self:
        """Bind a model's tables, which go by their stored names."""
        files = library().files.values()
        return self.bind(
            **{file.name: tables[str(file.stored_as)] for file in files if file.stored_as in tables}
        )

    def with_values(self, **values: Any) -> Self:
        return replace(self, values={**self.values, **values})

    def narrowed(self, name: str, condition: str, is_small: bool = False) -> Self:
        """Keep only the rows of a relation that meet the condition."""
        return self.bind(**{name: Subquery(f"select * from {self.read(name)} where {condition}", is_small)})

    def read(self, name: str) -> str:
        """The relation, as it may follow FROM."""
        source = self.bound.get(name)
        if source is None and name not in library().files:
            source = self.bound.get(_Linker(self).file_for(name, {}, "the driver").name)
        source = source or Subquery(self.select(name))
        return f"{source} as {name}" if isinstance(source, str) else f"(\n{source.sql}\n) as {name}"

    def select(self, name: str, /, **inputs: Source) -> str:
        """The query of that file, or of the one that supplies that input. Each of `inputs` must be read."""
        linker = _Linker(self.bind(**inputs))
        file = linker.file_for(name, {}, "the driver")
        body = linker.render(file.parts, file, {})
        for unread in inputs.keys() - linker.read:
            raise CompileError(f"{file.path}: {unread} is bound, but nothing here reads it.")
        ctes = [linker.definition(each) for each in linker.ctes]
        if file.ctes:
            return file.comment + "with " + ",\n\n".join([*ctes, body])
        return file.comment + ("with " + ",\n\n".join(ctes) + "\n\n" if ctes else "") + body

    def reads(self, name: str) -> set[str]:
        """The files and the bound relations that the query of `name` goes through."""
        linker = _Linker(self)
        file = linker.file_for(name, {}, "the driver")
        linker.render(file.parts, file, {})
        return {file.name, *linker.read}


def macro(dialect: Dialect, name: str, *arguments: str) -> str:
    """One of sql/'s macros, for SQL that the driver writes."""
    return render(dialect, [["call", name, [[each] for each in arguments]]])


def render(dialect: Dialect, parts: list[Part]) -> str:
    return _Linker(Scope(dialect)).render(parts, Template("", "the driver", "", parts, []), {})


class _Linker:
    """`arguments` are those of the calls that led to a file. They hold for all that it reads in turn."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.library = scope, library()
        self.ctes: dict[str, str] = {}
        self.read: set[str] = set()
        self._uses = Counter[str]()
        self._small: set[str] = set()
        self._met_small = False
        self._k: int | None = None
        self._instances: dict[str, str] = {}

    def definition(self, cte: str) -> str:
        hint = self.scope.dialect.inline_hint
        if hint and cte in self._small and self._uses[cte] > 1:
            hint = "materialized "
        return f"{cte} as {hint}(\n{self.ctes[cte]}\n)"

    def render(
        self, parts: Sequence[Part], file: Template, arguments: Mapping[str, Any], filled: Sequence[str] = ()
    ) -> str:
        return "".join(
            part if isinstance(part, str) else self._hole(part, file, arguments, filled) for part in parts
        )

    def _hole(self, hole: Part, file: Template, arguments: Mapping[str, Any], filled: Sequence[str]) -> str:
        dialect = self.scope.dialect
        match hole:
            case ["constant", _]:
                return dialect.literal(self._value(hole, file, arguments))
            case ["type", word]:
                return dialect.type(word)
            case ["parameter", place]:
                return filled[int(place)]
            case ["numbered", word]:
                return str(word) if self._k is None else f"{word[:-1]}{self._k}"
            case ["call", name, given] if name in REPEATERS:
                return self._repeated(name, given, file, arguments, filled)
            case ["call", name, given]:
                texts = [self.render(each, file, arguments, filled) for each in given]
                if name in (FITTED, IF_FITTED):
                    numbers = self._value(["constant", "parameters"], file, arguments)
                    if name == IF_FITTED:
                        return f"({texts[-1]})" if numbers.get("_".join(texts[:-1])) else dialect.literal(0.0)
                    return dialect.literal(numbers.get("_".join(texts), 0.0))
                if deferred := dialect.deferred_call(name, texts):
                    return deferred
                spellings = self.library.macros[name]
                body = spellings.get(dialect.name) or spellings.get("")
                return self.render(body, file, arguments, texts) if body else f"{name}({', '.join(texts)})"
            case ["optional", name, parts]:
                is_given = name in self.scope.bound or name in arguments or self._suppliers(name, arguments)
                return self.render(parts, file, arguments) if is_given else ""
            case ["arms", arms]:
                live = [parts for guard, parts in arms if self._value(guard, file, arguments)]
                if not live:
                    raise CompileError(
                        f"{file.path}: under these constants, every arm of a UNION ALL is left out."
                    )
                return "\nunion all\n".join(self.render(parts, file, arguments) for parts in live)
        _, name, has_alias, given = hole
        passed = {
            key: each if each[0] == "relation" else ["value", self._value(each, file, arguments)]
            for key, each in given.items()
        }
        source = self._relation(name, {**arguments, **passed}, file)
        return source if has_alias or source == name else f"{source} as {name}"

    def _repeated(
        self,
        name: str,
        given: Sequence[Part],
        file: Template,
        arguments: Mapping[str, Any],
        filled: Sequence[str],
    ) -> str:
        (last, around, between), outer, texts = REPEATERS[name], self._k, []
        for k in range(1, self._value(["constant", last], file, arguments) + 1):
            self._k = k
            texts += [self.render(each, file, arguments, filled) for each in given]
        self._k = outer
        return around.format(between.join(texts))

    def _value(self, expression: Expression, file: Template, arguments: Mapping[str, Any]) -> Any:
        def constant(name: str) -> Any:
            if name in arguments:
                return arguments[name][1]
            if name not in self.scope.values:
                raise CompileError(f"{file.path}: the parameter ${name} has no value.")
            return self.scope.values[name]

        return evaluate(expression, constant)

    def _suppliers(self, name: str, arguments: Mapping[str, Any]) -> list[Template]:
        """Those whose conditions hold, the engine's own first; or else the one that supplies it otherwise."""
        able = [
            each
            for each in self.library.suppliers.get(name, [])
            if each.engine in (None, self.scope.dialect.name)
        ]
        conditions = [(each, (each.supplies | each.form_of)[name]) for each in able]
        chosen = [each for each, holds in conditions if holds and self._value(holds, each, arguments)]
        chosen = [each for each in chosen if each.engine] or chosen
        return chosen or [each for each, holds in conditions if holds is None]

    def file_for(self, name: str, arguments: Mapping[str, Any], reader: str) -> Template:
        match self._suppliers(name, arguments):
            case [file]:
                return self.file_for(file.name, arguments, reader)
            case [one, another, *_]:
                raise CompileError(f"{one.path} and {another.path} both supply {name}.")
        if name not in self.library.files:
            method = {
                each: self.scope.values[each] for each in ("predictor", "ranker") if each in self.scope.values
            }
            raise CompileError(
                f"{reader}: nothing is bound to {name}, and no file supplies it under {method}."
            )
        return self.library.files[name]

    def _relation(self, name: str, arguments: Mapping[str, Any], reader: Template) -> str:
        """The name of a table or a CTE that holds the relation."""
        if name in arguments and name in reader.inputs:
            # A relation that was passed in does not get itself as an input.
            name = arguments[name][1]
            arguments = {key: each for key, each in arguments.items() if each != ["relation", name]}
        self.read.add(name)
        source = self.scope.bound.get(name)
        if source is None and (file := self.file_for(name, arguments, reader.path)).name != name:
            self.read.add(file.name)
            source = self.scope.bound.get(file.name)
        if isinstance(source, str):
            return source
        if source is None and file.stored_as:
            raise CompileError(f"{reader.path}: it reads {name}, which no step of this method has stored.")
        key = f"{name} {'' if source else sorted(arguments.items())}"
        if key not in self._instances:
            outer, self._met_small = self._met_small, bool(source and source.is_small)
            uses = self._uses.copy()
            sql = (
                source.sql
                if source
                else file.comment + "with " * bool(file.ctes) + self.render(file.parts, file, arguments)
            )
            if sql in self.ctes.values():  # Other arguments gave the same query, which reads nothing again.
                self._uses = uses
            self._instances[key] = cte = self._define(name if source else file.name, sql)
            if self._met_small:
                self._small.add(cte)
            self._met_small = outer
        cte = self._instances[key]
        self._uses[cte] += 1
        self._met_small |= cte in self._small
        return cte

    def _define(self, name: str, sql: str) -> str:
        """A file that is read with other arguments, and differs for it, gets a number."""
        cte, number = name, 1
        while self.ctes.setdefault(cte, sql) != sql:
            number += 1
            cte = f"{name}_{number}"
        return cte

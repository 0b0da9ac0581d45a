"""Resolves the names in a SQL file, and composes one statement from it and the files that it reads."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sqlrec.engines.dialects import Dialect
from sqlrec.resources import sql_files

_EVERYWHERE = ("1_ratings", "2_profiles", "3_pairs", "5_answers", "6_ranking", "7_public")
_TOKEN = re.compile(
    r"--.*|'[^'\n]*'|\bdistinct from\b"
    r"|(?P<keyword>\b(?:from|join)\s+)(?P<relation>\w+)(?![\w.])(?P<alias> as \w+)?"
    r"|(?<!:):(?P<value>\w+)"
)
_OWN_CTE = re.compile(r"^(?:with )?(\w+) as (?:not materialized )?\($", re.MULTILINE)
_OPENING = re.compile(r"((?:--.*\n)*)(with )?")
# A join to one of these only narrows the rows. Where it is not given, its line is left out.
_NARROWING_JOIN = re.compile(r"^ *join (wanted|offered|chosen) on .*\n", re.MULTILINE)


@dataclass(frozen=True)
class Subquery:
    """Finished SQL that stands in for a relation."""

    sql: str


Source = str | Subquery  # A str is a table's or a view's quoted name.


@dataclass(frozen=True)
class Scope:
    """What names mean: a relation is a table if one is bound and else a file; `:name` is a constant."""

    dialect: Dialect
    files: Mapping[str, str] = field(default_factory=dict)
    bound: Mapping[str, Source] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def common(cls, dialect: Dialect) -> Self:
        return cls(dialect).using(*_EVERYWHERE).alias(history="current_ratings")

    def using(self, *folders: str) -> Self:
        """Add the folders' files, in place of any with the same names."""
        files = dict(self.files)
        for folder in folders:
            files |= sql_files(folder, self.dialect.name)
        return replace(self, files=files)

    def bind(self, **sources: Source) -> Self:
        return replace(self, bound={**self.bound, **sources})

    def alias(self, **meanings: str) -> Self:
        """Make each name mean what another means now."""
        files, bound = dict(self.files), dict(self.bound)
        for name, meaning in meanings.items():
            if meaning in self.bound:
                bound[name] = self.bound[meaning]
            else:
                files[name] = self.files[meaning]
                bound.pop(name, None)
        return replace(self, files=files, bound=bound)

    def with_values(self, **values: Any) -> Self:
        return replace(self, values={**self.values, **values})

    def stacked(self, name: str, file: str, variants: Iterable[Mapping[str, int]]) -> Self:
        """Make `name` mean the rows of a file under each of several sets of constants."""

        def filled(values: Mapping[str, int]) -> str:
            return _TOKEN.sub(lambda token: str(values.get(token["value"], token[0])), self.files[file])

        return replace(self, files={**self.files, name: "union all\n".join(map(filled, variants))})

    def subquery(self, name: str) -> Subquery:
        return Subquery(self.select(name))

    def select(self, name: str) -> str:
        """The file of that name, after one CTE for each relation it needs that is not a table."""
        ctes: dict[str, str] = {}
        body = self._resolve(self.files[name], ctes)
        if not ctes:
            return body
        opening = _OPENING.match(body)
        assert opening
        listed = ",\n\n".join(f"{cte} as {self.dialect.inline_hint}(\n{sql}\n)" for cte, sql in ctes.items())
        return f"{opening[1]}with {listed}{',' if opening[2] else ''}\n\n{body[opening.end() :]}"

    def _resolve(self, text: str, ctes: dict[str, str]) -> str:
        text = _NARROWING_JOIN.sub(lambda join: join[0] if join[1] in self.bound else "", text)
        own_ctes = set(_OWN_CTE.findall(text))

        def resolved(token: re.Match[str]) -> str:
            if token["value"]:
                return self.dialect.literal(self.values[token["value"]])
            name = token["relation"]
            if not name or name in own_ctes or name in ctes:
                return token[0]
            source = self.bound.get(name)
            if isinstance(source, str):
                return f"{token['keyword']}{source}{token['alias'] or f' as {name}'}"
            ctes[name] = source.sql if source else self._resolve(self.files[name], ctes)
            return token[0]

        return _TOKEN.sub(resolved, self.dialect.translate(text)).strip()

"""Which table a name means, however the name or its database's address is spelled."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

# A view's query, or for a partitioned table one that names its partitions.
POSTGRES_DEFINITION = """
    select coalesce(
        pg_get_viewdef(whole),
        (
            select 'select * from ' || string_agg(inhrelid::regclass::text, ', ')
            from pg_inherits where inhparent = whole
        )
    )
    from to_regclass({relation}) as whole
"""


@dataclass(frozen=True)
class Place:
    """The host is no part of it: one server has many addresses, and a replica's tables are its primary's."""

    database: str
    schema: str
    name: str
    columns: frozenset[str]

    @classmethod
    def of(cls, database: str, schema: str, name: str, columns: Iterable[str]) -> "Place":
        return cls(database, schema.lower(), name.lower(), frozenset(map(str.lower, columns)))


class Catalog(ABC):
    """One database's own word on its tables. A name is a list of its parts."""

    grammar: str | None  # sqlglot's name for the dialect.

    @abstractmethod
    def place_of(self, name: Sequence[str]) -> Place | None: ...

    @abstractmethod
    def definition_of(self, name: Sequence[str]) -> str | None: ...

    def places_under(self, name: Sequence[str]) -> set[Place]:
        """The table's place, or the view's and those of all that it reads."""
        found, waiting = set(), [list(name)]
        while waiting:
            if (place := self.place_of(name := waiting.pop())) and place not in found:
                found.add(place)
                for each in self._names_in(self.definition_of(name)):
                    # In a view, a bare name may be of the view's own schema.
                    waiting += [each, [*name[:-1], *each]] if len(each) == 1 else [each]
        return found

    def _names_in(self, definition: str | None) -> list[list[str]]:
        if not definition:
            return []
        import sqlglot

        try:
            tree = sqlglot.parse_one(definition, self.grammar, error_level=sqlglot.ErrorLevel.IGNORE)
        except sqlglot.errors.SqlglotError:
            return []
        return [[part.name for part in each.parts] for each in tree.find_all(sqlglot.exp.Table) if each.name]

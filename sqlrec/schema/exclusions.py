"""Says which of `--exclude`'s pairs bar nothing."""

from collections.abc import Sequence

from sqlrec.compiler import Subquery
from sqlrec.engines import Engine
from sqlrec.facts import SIDES, Pairs
from sqlrec.messages import counted, note
from sqlrec.schema import fits
from sqlrec.schema.ids import spelling_hint


def note_unmatched(engine: Engine, exclusions: Sequence[Pairs], asked: str | None = None) -> None:
    """An id that is spelled another way would bar nothing. `asked` is a table of users who count as known."""
    if not exclusions:
        return
    nobody = Subquery("select '' as user_id where false")
    pairs = Subquery(" union all ".join(select(engine.dialect) for select in exclusions))
    scope = fits.scope_of_data(engine).bind(exclusions=pairs, requests=asked or nobody)
    [found] = engine.fetch(scope.select("unmatched_exclusions"))
    if found.pairs:
        examples = (
            f" No {side} is called {unknown!r}.{spelling_hint(engine, side, unknown)}"
            for side in SIDES
            if (unknown := found[f"unknown_{side}"])
        )
        verb = "matches" if found.pairs == 1 else "match"
        note(f"{counted(found.pairs, 'pair')} in --exclude {verb} nothing.{''.join(examples)}")

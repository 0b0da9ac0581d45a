"""Cuts a step into blocks that fit the engine's memory, and a block's pairs into tiles that fit its cache."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine
from sqlrec.execution.steps import PairPass, Table
from sqlrec.execution.walk import Recipe
from sqlrec.facts import Facts
from sqlrec.tracking import tracked

LAST_KEY = 2**31 - 1
# Every cell of a tile is set up and read back, which pays only where the average pair has this many rows.
_LEAST_ROWS_PER_PAIR = 6
# Each tile is planned on its own, and hashes the block's ratings again.
_MOST_TILES = 64
_MOST_OWNER_BITS = 8
# Each side of the array is a power of two, with this many places more than the range of its key.
_SPARE_PLACES = 2


class Span(NamedTuple):
    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.first} and {self.last}"


ALL_KEYS = Span(0, LAST_KEY)


def spans(firsts: Sequence[int]) -> list[Span]:
    """Runs of keys that together cover every key. There is at least one."""
    starts = [0, *firsts[1:]]
    return list(map(Span, starts, [*(start - 1 for start in starts[1:]), LAST_KEY]))


def claimed(lane: Engine, firsts: Sequence[int], label: str) -> Iterator[Span]:
    """Those of the `spans` that fall to this connection."""
    return (span for place, span in enumerate(tracked(spans(firsts), label)) if lane.claims(place))


def queries(engine: Engine, scope: Scope, facts: Facts, step: Table) -> Iterator[str]:
    """The queries of the step's blocks, as many to a statement as keep the cores busy."""
    assert step.blocks
    keys, at_once = engine.count(scope.read(step.blocks.table)), engine.blocks_at_once(facts.rows)
    size = engine.evened(keys, max(int(engine.block_rows(facts.rows) / max(step.blocks.rows_per_key, 1)), 1))
    firsts = range(1, keys + 1, size if keys <= size else max(size // at_once, 1))
    selects = (step.query(scope, span) for span in claimed(engine, firsts, "Gathering, block"))
    while some := list(islice(selects, at_once)):
        yield some[0] if len(some) == 1 else "\nunion all\n".join(f"(\n{select}\n)" for select in some)


@dataclass(frozen=True)
class Tiling:
    """A block meets the others a short run at a time, so that its sums fit an array and need no hashing."""

    owners: int  # In a block.
    others: int  # In a tile.
    subjects: int

    def cut(self, block: Scope, sums: str, first_other: int | None = None) -> Scope:
        firsts = range(first_other or 1, self.subjects + 1, self.others)
        # `0 * count` keeps `owner < other` above the GROUP BY: once for each pair, not each co-rating.
        count = "overlap" if sums == "products" else "n"
        columns = f"* replace (cast(other + 0 * {count} as int) as other)" if first_other else "*"
        tiles = (
            f"select {columns} from untiled where other between {at} and {at + self.others - 1}"
            for at in firsts
        )
        untiled = f"with untiled as not materialized (\n{block.select(sums)}\n)\n"
        return block.bind(**{sums: Subquery(untiled + "\nunion all\n".join(tiles))})


def tiling(engine: Engine, fit: Recipe, side: str, hashed_owners: int) -> Tiling | None:
    """None where tiles would not pay. `hashed_owners` is the size that a block has without them."""
    subjects = fit.facts.keys(side)
    # A cell takes under half the room of a hashed row, so a block may round up to a power of two.
    owner_bits = min(hashed_owners.bit_length(), _MOST_OWNER_BITS)
    owners = 2**owner_bits - _SPARE_PLACES
    others = (2**engine.array_bits >> owner_bits) - _SPARE_PLACES
    # A panel is a few users scattered among the keys, so most of a tile would stay empty.
    is_dense = (
        not (side == "user" and fit.has_panel) and fit.facts.work(side) >= _LEAST_ROWS_PER_PAIR * subjects**2
    )
    pays = is_dense and owners > 0 and subjects <= _MOST_TILES * others
    return Tiling(owners, others, subjects) if pays else None


def _first_subjects(engine: Engine, scope: Scope, facts: Facts, step: PairPass) -> Sequence[int]:
    block_rows = engine.block_rows(facts.rows)
    if facts.keys(step.side) ** 2 <= block_rows:
        return []
    sizing = scope.with_values(
        block_rows=block_rows, is_summed=step.sums in scope.bound, unordered=step.unordered
    )
    return [first for (first,) in engine.fetch(sizing.select("blocks"))]


def of_pairs(engine: Engine, scope: Scope, fit: Recipe, step: PairPass) -> Iterator[Scope]:
    """A scope for each block, in which `step.sums` holds only that block's pairs."""
    held: list[str] = []

    def hold(_: str, select: str) -> str:
        held.append(engine.prepared(select))
        return held[-1]

    def cut(name: str, key: str, span: Span) -> dict[str, str]:
        return {name: hold(name, f"select * from {scope.read(name)} where {key} between {span}")}

    scope, subjects = step.for_all_blocks(scope, hold), fit.facts.keys(step.side)
    is_summed = step.sums in scope.bound
    firsts, tiles = _first_subjects(engine, scope, fit.facts, step), None
    if len(firsts) > 1 and not (step.only or is_summed):
        # Cells that hold only counts are under half the size, so twice as many subjects fit.
        tiles = tiling(
            engine,
            fit,
            step.side,
            (2 if step.counts_only else 1) * subjects // (len(firsts) * (1 + step.unordered)),
        )
    if tiles:
        firsts = range(1, subjects + 1, tiles.owners)
    for_the_pass = len(held)
    for span in claimed(engine, firsts, f"Comparing {step.side}s, block"):
        # Knowing that the block is small, a planner hashes it and scans the rest on every core.
        block = scope.bind(**cut("own_vectors", "subject", span))
        if step.unordered:
            block = block.narrowed("pool", f"subject >= {span.first}")
        if tiles:
            block = tiles.cut(block, step.sums, max(span.first, 1) if step.unordered else None)
        if is_summed:
            block = block.bind(**cut(step.sums, "owner", span))
        elif len(step.relations) > 1 or step.solving:
            block = block.bind(**{step.sums: hold(step.sums, block.select(step.sums))})
        yield block
        while len(held) > for_the_pass:
            engine.discard(held.pop())
    for table in held:
        engine.discard(table)

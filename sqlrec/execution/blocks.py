"""Cuts a step into blocks that fit the engine's memory, and a block's pairs into tiles that fit its cache."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from sqlrec.compiler import Scope, Subquery
from sqlrec.engines import Engine, Writer
from sqlrec.execution.steps import PairPass
from sqlrec.messages import tracked

LAST_KEY = 2**31 - 1
# Every cell of a tile is set up and read back, which pays only where the average pair has this many rows.
_LEAST_ROWS_PER_PAIR = 6
# Each tile is planned on its own, and hashes the block's ratings again.
_MOST_TILES = 64
_MOST_OWNER_BITS = 8
# Each side of the array is a power of two, with this many places more than the range of its key.
_SPARE_PLACES = 2


def spans(firsts: Sequence[int], label: str) -> Iterator[tuple[int, int]]:
    """Runs of keys that together cover every key. There is at least one."""
    starts = [0, *firsts[1:]]
    return tracked(list(zip(starts, [*(start - 1 for start in starts[1:]), LAST_KEY], strict=True)), label)


def runs(engine: Engine, scope: Scope, relation: str, key: str, rows_per_key: int) -> Iterator[Scope]:
    rows, keys = scope.values["data_rows"], engine.count(scope.read(relation))
    size = max(engine.block_rows(rows) // rows_per_key, 1)
    size = size if keys <= size else max(size // engine.blocks_at_once(rows), 1)
    for first, last in spans(range(1, keys + 1, size), "Gathering, block"):
        yield scope.narrowed(relation, f"{key} between {first} and {last}")


def side_by_side(selects: Iterator[str], at_once: int) -> Iterator[str]:
    """Blocks' queries, so many to a statement."""
    while some := list(islice(selects, at_once)):
        yield some[0] if len(some) == 1 else "\nunion all\n".join(f"(\n{select}\n)" for select in some)


def subjects_in(scope: Scope) -> int:
    return int(scope.values[f"{scope.values['side']}s"])


@dataclass(frozen=True)
class Tiling:
    """A block meets the others a short run at a time, so that its sums fit an array and need no hashing."""

    owners: int  # In a block.
    others: int  # In a tile.

    def cut(self, block: Scope, sums: str, first_other: int | None = None) -> Scope:
        firsts = range(first_other or 1, subjects_in(block) + 1, self.others)
        # `0 * count` keeps `owner < other` above the GROUP BY: once for each pair, not each co-rating.
        count = "overlap" if sums == "products" else "n"
        columns = f"* replace (cast(other + 0 * {count} as int) as other)" if first_other else "*"
        tiles = (
            f"select {columns} from untiled where other between {at} and {at + self.others - 1}"
            for at in firsts
        )
        untiled = f"with untiled as not materialized (\n{block.select(sums)}\n)\n"
        return block.bind(**{sums: Subquery(untiled + "\nunion all\n".join(tiles))})


def tiling(writer: Writer, scope: Scope, hashed_owners: int) -> Tiling | None:
    """None where tiles would not pay. `hashed_owners` is the size that a block has without them."""
    side, subjects = scope.values["side"], subjects_in(scope)
    # A cell takes under half the room of a hashed row, so a block may round up to a power of two.
    owner_bits = min(hashed_owners.bit_length(), _MOST_OWNER_BITS)
    owners = 2**owner_bits - _SPARE_PLACES
    others = (2**writer.array_bits >> owner_bits) - _SPARE_PLACES
    # A panel is a few users scattered among the keys, so most of a tile would stay empty.
    has_panel = side == "user" and scope.values["max_raters"]
    dense = not has_panel and scope.values[f"{side}_work"] >= _LEAST_ROWS_PER_PAIR * subjects**2
    return Tiling(owners, others) if dense and owners > 0 and subjects <= _MOST_TILES * others else None


def planned(engine: Engine, scope: Scope) -> list[int]:
    """Each block's first subject."""
    block_rows = engine.block_rows(scope.values["data_rows"])
    if subjects_in(scope) ** 2 <= block_rows:
        return []
    return [
        block.block_first for block in engine.fetch(scope.with_values(block_rows=block_rows).select("blocks"))
    ]


def of_pairs(
    writer: Writer, scope: Scope, step: PairPass, first_subjects: Callable[[Scope], Sequence[int]]
) -> Iterator[Scope]:
    """A scope for each block, in which `step.sums` holds only that block's pairs."""
    held: list[str] = []

    def hold(scope: Scope, name: str, select: str) -> Scope:
        held.append(writer.scratch(select))
        writer.prepare_scratch(held[-1])
        return scope.bind(**{name: held[-1]})

    scope = step.in_scope(scope)
    if step.only:
        scope = hold(scope, "compared_subjects", f"select user_key from {scope.read(step.only)}")
    if step.side == "item":  # Ratings are stored by user.
        scope = hold(scope, "vectors", scope.select("sorted_vectors"))
    if any(scope.uses(name, "norms") for name in step.relations):
        scope = hold(scope, "norms", scope.select("norms"))

    firsts, tiles = first_subjects(scope), None
    is_summed = step.sums in scope.bound
    if len(firsts) > 1 and not (step.only or is_summed):
        # Cells that hold only counts are under half the size, so twice as many subjects fit.
        tiles = tiling(writer, scope, (2 if step.counts_only else 1) * subjects_in(scope) // len(firsts))
    if tiles:
        firsts = range(1, subjects_in(scope) + 1, tiles.owners)
    for_the_pass = len(held)
    for first, last in spans(firsts, f"Comparing {step.side}s, block"):
        # Knowing that the block is small, a planner hashes it and scans the rest on every core.
        in_block = f"between {first} and {last}"
        block = hold(
            scope, "own_vectors", f"select * from {scope.read('own_vectors')} where subject {in_block}"
        )
        if step.unordered:
            block = block.narrowed("pool", f"subject >= {first}")
        if tiles:
            block = tiles.cut(block, step.sums, max(first, 1) if step.unordered else None)
        if is_summed:
            block = hold(block, step.sums, f"select * from {scope.read(step.sums)} where owner {in_block}")
        elif len(step.relations) > 1 or step.solving:
            block = hold(block, step.sums, block.select(step.sums))
        yield block
        while len(held) > for_the_pass:
            writer.discard(held.pop())
    for table in held:
        writer.discard(table)

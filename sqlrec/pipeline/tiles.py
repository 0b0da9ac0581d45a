"""Cuts a block's pairs into tiles, each small enough for the engine to sum in an array, with no hashing."""

from dataclasses import dataclass

from sqlrec.engines import Writer
from sqlrec.pipeline.scope import Scope

# Every cell of a tile is set up and read back, which pays only where the average pair has this many rows.
_LEAST_ROWS_PER_PAIR = 6
# Each tile is planned on its own, and hashes the block's ratings again.
_MOST_TILES = 64
_MOST_OWNER_BITS = 8
# Each side of the array is a power of two, with this many places more than the range of its key.
_SPARE_PLACES = 2


@dataclass(frozen=True)
class Tiling:
    owners: int  # In a block.
    others: int  # In a tile.

    def cut(self, block: Scope, summed: str, first_other: int = 1) -> Scope:
        """The block, with the relation that groups its pairs computed a tile at a time."""
        firsts = range(first_other, block.values["fitted_subjects"] + 1, self.others)
        tiles = [{"tile_first": first, "tile_last": first + self.others - 1} for first in firsts]
        return block.alias(untiled=summed).stacked(summed, "tile", tiles)


def tiling(writer: Writer, scope: Scope, hashed_owners: int) -> Tiling | None:
    """None where tiles would not pay. `hashed_owners` is the size that a block has without them."""
    subjects = scope.values["fitted_subjects"]
    # A cell takes under half the room of a hashed row, so a block may round up to a power of two.
    owner_bits = min(hashed_owners.bit_length(), _MOST_OWNER_BITS)
    owners = 2**owner_bits - _SPARE_PLACES
    others = (2**writer.array_bits >> owner_bits) - _SPARE_PLACES
    dense = scope.values["pair_rows"] >= _LEAST_ROWS_PER_PAIR * subjects**2
    return Tiling(owners, others) if dense and owners > 0 and subjects <= _MOST_TILES * others else None

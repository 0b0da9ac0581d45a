"""Puts the blocks of a step into one table, whichever connection computes each."""

import threading
from collections.abc import Callable, Iterable

from sqlrec.engines import Engine


class Gathering:
    """With no `name`, the table is a scratch one."""

    def __init__(self, name: str | None = None) -> None:
        self._name, self.table = name, ""
        self._turn = threading.Lock()

    def add(self, lane: Engine, select: str) -> None:
        select = lane.laid_out(select)
        with self._turn:
            if not self.table and not lane.has_company:
                self._create(lane, select)
                return
            if not self.table:  # Empty, so that the others need not wait for this block.
                self._create(lane, f"select * from (\n{select}\n) as shape limit 0")
        (lane.insert if self._name else lane.extend_scratch)(self.table, select)

    def of_blocks(self, engine: Engine, selects: Callable[[Engine], Iterable[str]]) -> str:
        def work(lane: Engine) -> None:
            for select in selects(lane):
                self.add(lane, select)

        engine.in_lanes(work)
        return self.table

    def _create(self, lane: Engine, select: str) -> None:
        if self._name:
            lane.create_table(lane.qualified(self._name), select)
        self.table = lane.qualified(self._name) if self._name else lane.shared_scratch(select)

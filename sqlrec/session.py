"""What surrounds each command: the lock, migrations, leftovers of killed runs, and scratch tables."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from sqlrec import answers
from sqlrec.engines import Engine
from sqlrec.errors import DISK_FULL, DatabaseError, InputError, StateError
from sqlrec.storage import models
from sqlrec.storage.migrate import migrate, require_current, require_schema
from sqlrec.storage.source import count_ratings

T = TypeVar("T")


class Session:
    def __init__(self, engine: Engine, read_only: bool) -> None:
        self.engine = engine
        self._read_only = read_only

    def require_writable(self) -> None:
        if self._read_only:
            raise StateError("This connection is read-only. Connect without read_only to write.")
        self.engine.require_no_open_transaction()

    @contextmanager
    def writing(self, *, creating: bool = False) -> Iterator[list[int]]:
        """Yields the migrations that it applied."""
        self.require_writable()
        if not creating:
            require_schema(self.engine)
        with _minding_the_disk(), self.engine.lock(), self.engine.scratch_space():
            applied = migrate(self.engine)
            models.sweep(self.engine)
            yield applied

    @contextmanager
    def reading(self) -> Iterator[None]:
        require_current(self.engine)
        ratings = count_ratings(self.engine)
        with _minding_the_disk(), self.engine.frugal(ratings), self.engine.scratch_space():
            yield

    def ask(self, question: Callable[[models.StoredModel], T]) -> T:
        """Put a question to the live model, and again to its successor if a refit takes it away meanwhile."""
        with self.reading():
            while True:
                fit_id = models.live_fit_id(self.engine)
                try:
                    model = models.require_model(self.engine)
                    answers.note_if_stale(model)
                    return question(model)
                except DatabaseError:
                    if models.live_fit_id(self.engine) == fit_id:
                        raise


@contextmanager
def _minding_the_disk() -> Iterator[None]:
    """Rows on their way in pass through temporary files."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise DatabaseError(f"{DISK_FULL}\nTMPDIR says where temporary files go.") from error
        raise


def write_file(path: str | os.PathLike[str], text: str) -> None:
    """Write a result, but never over a database."""
    target = Path(path).expanduser()
    try:
        if target.is_file():
            with target.open("rb") as earlier:
                if earlier.read(12).endswith(b"DUCK"):
                    raise InputError(
                        f"{path} is a DuckDB database, so it is left alone. Choose another file."
                    )
        target.write_text(text, "utf-8", newline="")
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None

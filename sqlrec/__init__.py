"""A recommender that lives inside the database."""

from sqlrec.errors import DatabaseError, InputError, SettingsError, SqlrecError, StateError
from sqlrec.recommender import Recommender, connect
from sqlrec.result import Result
from sqlrec.version import __version__

__all__ = [
    "DatabaseError",
    "InputError",
    "Recommender",
    "Result",
    "SettingsError",
    "SqlrecError",
    "StateError",
    "__version__",
    "connect",
]

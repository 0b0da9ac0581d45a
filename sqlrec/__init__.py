"""A recommender that lives inside the database."""

from sqlrec.errors import DatabaseError, InputError, SettingsError, SqlrecError, StateError
from sqlrec.version import __version__

# The rest loads on first use, so that the command line can see to Ctrl-C before any slow import.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from sqlrec.recommender import Recommender, connect
    from sqlrec.result import Result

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


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'sqlrec' has no attribute {name!r}")
    from sqlrec import recommender

    return getattr(recommender, name)


def __dir__() -> list[str]:
    return __all__

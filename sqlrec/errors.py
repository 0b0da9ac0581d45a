"""Everything that sqlrec raises on purpose. Each message says what is wrong and what to do."""

DISK_FULL = "The disk is full. Free some space and run the command again; nothing was lost."


class SqlrecError(Exception):
    """The root of sqlrec's errors."""


class InputError(SqlrecError):
    """A file, frame or table cannot be read as what it should be."""


class ColumnsInDoubt(InputError):
    """`options` holds the likeliest column for each option that would settle the doubt."""

    def __init__(self, message: str, options: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.options = options or {}


class SettingsError(SqlrecError):
    """An option is unknown, out of range, or at odds with another."""


class StateError(SqlrecError):
    """The schema is not ready for this: empty, unfitted, locked, newer, or holding others' relations."""


class OutdatedSchema(StateError):
    """The schema is in an older format, and this connection could not migrate it."""

    def __init__(self, schema: str, cause: Exception) -> None:
        super().__init__(
            f"The schema {schema} is from an older sqlrec. Its views still answer. Run `sqlrec migrate` "
            f"where it can be written to.\n{cause}"
        )


class DatabaseError(SqlrecError):
    """The database could not be reached, or refused a statement."""


def read_only_refusal() -> StateError:
    return StateError("This connection is read-only. Connect without read_only to write.")

"""What a key says about the value that is kept under it."""

SEAT, REVOKED, SETTINGS, SNAPSHOT = "seat.", "revoked.", "settings.", "snapshot."
RENAMED = "renamed."  # Under a table's old name, its new one.


def is_internal(key: str) -> bool:
    """True of a store's own bookkeeping, which is never carried to another store."""
    return key in ("", "check", "health") or key.startswith(("_", "import."))


def table_of(key: str) -> str | None:
    """The table that a value moves with, and is deleted with.

    Recordings are numbered across all tables. A revocation outlives its table, or an old backup could revive the seat.
    """
    kind, *rest = key.split(".")
    shared = key.startswith(REVOKED) or (kind == "recording" and len(rest) == 1)
    return None if shared or not rest or is_internal(key) else rest[0]


def moved(key: str, table: str) -> str:
    """The key that a value has at another table."""
    kind, _, *rest = key.split(".")
    return ".".join([kind, table, *rest])

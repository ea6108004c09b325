"""The two SQL tables of a store, and the statements that more than one module needs.

`records` holds every log. Its `position` orders the records of all tables, for followers. A row with an empty name is
no record, but a notice to followers: see `bulk`. `beside` holds the keys and values.
"""

APPLICATION_ID = int.from_bytes(b"DOOM")
VERSION = 1

CREATE = (
    """CREATE TABLE records (
        position INTEGER PRIMARY KEY, name TEXT NOT NULL, seq INTEGER NOT NULL, record BLOB NOT NULL, UNIQUE (name, seq)
    )""",
    "CREATE TABLE beside (key TEXT PRIMARY KEY, value BLOB NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)

HIDDEN = "_hidden."  # The value under `_hidden.TABLE` begins with the seq from which that table's rows do not count.


def _visible(name: str) -> str:
    first_hidden = f"SELECT CAST(value AS INTEGER) FROM beside WHERE key = '{HIDDEN}' || {name}"
    return f"name = {name} AND seq < coalesce(({first_hidden}), 1 << 62)"


_LINES = f"SELECT CAST(record AS BLOB) FROM records WHERE {_visible('?1')}"  # A row edited by hand has become text.
READ = f"{_LINES} AND seq >= ?2 ORDER BY seq LIMIT ?3"
LAST = f"{_LINES} ORDER BY seq DESC LIMIT 1"
# Hops along the index from one name to the next, where DISTINCT would read every record.
TABLES = f"""WITH RECURSIVE names (found) AS (
    SELECT min(name) FROM records WHERE name > ''
    UNION ALL SELECT (SELECT min(name) FROM records WHERE name > found) FROM names WHERE found IS NOT NULL
) SELECT found FROM names WHERE EXISTS (SELECT 1 FROM records WHERE {_visible("found")})"""
END = "SELECT coalesce(max(position), 0) FROM records"

INSERT = "INSERT INTO records (name, seq, record) VALUES (?, ?, ?)"
# If the log is not as the writer loaded it, the record is NULL, which its column refuses as the index does a taken seq.
APPEND = f"""INSERT INTO records (name, seq, record) VALUES (?1, ?2, CASE WHEN
    NOT EXISTS (SELECT 1 FROM beside WHERE key = '{HIDDEN}' || ?1)
    AND (?4 IS NULL OR ?4 = (SELECT CAST(record AS BLOB) FROM records WHERE name = ?1 AND seq = ?2 - 1))
THEN ?3 END)"""

GET = "SELECT CAST(value AS BLOB) FROM beside WHERE key = ?"
VALUES = "SELECT key, CAST(value AS BLOB) FROM beside"
PUT = "INSERT OR REPLACE INTO beside VALUES (?, ?)"
DELETE = "DELETE FROM beside WHERE key = ?"

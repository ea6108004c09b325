"""The layout of a WAL file, and whether one has lost commits, which SQLite passes over in silence."""

import struct
from pathlib import Path

from doomclock.adapters.outbound.stores.sqlite import files

DAMAGED = "has a -wal file that is damaged or missing"
HEADER = 32
SALT = 16  # Its offset in the header. Each pass over the file has a new salt, which its frames repeat.
FRAME = struct.Struct(">II8sII")  # The page's number, a size that is not 0 in a commit's last frame, salt, checksum.
_INDEX = struct.Struct("=16xI76xI")  # In the -shm file: the frames that are committed, and those that are checkpointed.


def has_lost_commits(store: Path, *, or_torn: bool = False) -> bool:
    """True if SQLite would stop short of a commit that was acknowledged. No process may have the store open.

    A power cut can tear the last commit before it is acknowledged, so by itself that counts only with `or_torn`.
    """
    log, index = (path.read_bytes() if path.is_file() else b"" for path in files.sidecars(store))
    counted, checkpointed = _INDEX.unpack_from(index) if len(index) >= _INDEX.size else (0, 0)
    if len(log) <= HEADER:
        return bool(counted > checkpointed)
    running = _checksum(log, log[:24], (0, 0))
    if running != struct.unpack_from(">II", log, 24):
        return True
    page, salt = int.from_bytes(log[8:12]), log[SALT : SALT + 8]
    readable, broken, unread_commits = 0, False, 0
    for at in range(HEADER, len(log) - FRAME.size - page + 1, FRAME.size + page):
        _, commits, frame_salt, *stored = FRAME.unpack_from(log, at)
        if not broken:
            running = _checksum(log, log[at : at + 8] + log[at + FRAME.size : at + FRAME.size + page], running)
            broken = frame_salt != salt or list(running) != stored
            readable += not broken
        unread_commits += broken and commits > 0 and frame_salt == salt
    return unread_commits > (0 if or_torn else 1) or (index[32:40] == salt and counted > readable)


def _checksum(log: bytes, data: bytes, start: tuple[int, ...]) -> tuple[int, ...]:
    a, b = start
    for x, y in struct.iter_unpack(">II" if log[3] & 1 else "<II", data):
        a = (a + x + b) & 0xFFFFFFFF
        b = (b + y + a) & 0xFFFFFFFF
    return a, b

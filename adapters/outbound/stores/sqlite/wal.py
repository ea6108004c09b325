"""The layout of a WAL file, and whether one has lost commits, which SQLite passes over in silence."""

import struct
from pathlib import Path

from doomclock.adapters.outbound.stores.sqlite import files

HEADER = 32
SALT = 16  # Its offset in the header. Each pass over the file has a new salt, which its frames repeat.
FRAME = struct.Struct(">II8sII")  # The page's number, a size that is not 0 in a commit's last frame, salt, checksum.


def has_lost_commits(store: Path) -> bool:
    """True if SQLite would stop short of a commit that the WAL holds, or that its index counts.

    No process may have the store open.
    """
    log, index = (path.read_bytes() if path.is_file() else b"" for path in files.sidecars(store))
    page = int.from_bytes(log[8:12])
    (counted,) = struct.unpack_from("=I", index, 16) if len(index) >= 48 else (0,)
    if len(log) <= HEADER:
        return bool(counted)
    if _checksum(log, log[:24], (0, 0)) != struct.unpack_from(">II", log, 24):
        return True
    salt, running, readable, broken = log[SALT : SALT + 8], struct.unpack_from(">II", log, 24), 0, False
    for at in range(HEADER, len(log) - FRAME.size - page + 1, FRAME.size + page):
        _, commits, frame_salt, *stored = FRAME.unpack_from(log, at)
        if not broken:
            running = _checksum(log, log[at : at + 8] + log[at + FRAME.size : at + FRAME.size + page], running)
            broken = frame_salt != salt or list(running) != stored
            readable += not broken
        if broken and commits and frame_salt == salt:
            return True
    return index[32:40] == salt and counted > readable


def _checksum(log: bytes, data: bytes, start: tuple[int, ...]) -> tuple[int, ...]:
    a, b = start
    for x, y in struct.iter_unpack(">II" if log[3] & 1 else "<II", data):
        a = (a + x + b) & 0xFFFFFFFF
        b = (b + y + a) & 0xFFFFFFFF
    return a, b

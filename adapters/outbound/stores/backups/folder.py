"""The folder that holds a store's backups: their names, and which of them are kept."""

import contextlib
import re
import time
from pathlib import Path
from typing import NamedTuple, Self

from doomclock.adapters.outbound.files.location import Location, home
from doomclock.adapters.outbound.stores.sqlite import files

NEWEST = 5
DAYS = 10


class Backup(NamedTuple):
    """`time` is local, as in 2026-03-06-231502. One that has a `label` was asked for, and is kept for good."""

    time: str
    label: str
    path: Path


class BackupFolder(NamedTuple):
    """Each backup's name begins with the `store`'s, since several stores can share a folder."""

    path: Path
    store: str

    @classmethod
    def beside(cls, store: Path) -> Self:
        return cls(store.absolute().parent / "backups", store.name.removesuffix(".db"))

    @classmethod
    def of(cls, location: Location) -> Self:
        if not location.on_nats:
            return cls.beside(location.path)
        server = str(location).split(",")[0].partition("://")[2].rpartition("@")[2]
        return cls(home() / "backups", "-".join(["jetstream", *re.findall(r"\w+", server)]))

    def backups(self) -> list[Backup]:
        """The newest first."""
        pattern = re.compile(rf"{re.escape(self.store)}-(\d{{4}}-\d\d-\d\d-\d{{6}})(?:-([\w-]+))?\.db")
        named = ((pattern.fullmatch(path.name), path) for path in self.path.glob("*.db"))
        found = [Backup(name[1], name[2] or "", path) for name, path in named if name]
        return sorted(found, key=lambda backup: (backup.time, _modified(backup.path)), reverse=True)

    def seconds_since_the_last(self) -> float:
        return min((abs(time.time() - _modified(backup.path)) for backup in self.backups()), default=float("inf"))

    def next_path(self, label: str = "") -> Path:
        """Makes the folder if need be. Only an automatic backup may replace one of the same second."""
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        path = self.path / f"{dated(self.store, label)}.db"
        return self.next_path(f"{label}-again") if label and path.exists() else path

    def rotate(self, just_made: Path) -> None:
        """Keep the newest few and each recent day's last, so that no busy evening pushes out the earlier ones."""
        automatic = [backup for backup in self.backups() if not backup.label]
        last_of_day = {backup.time[:10]: backup for backup in reversed(automatic)}
        for stale in {*automatic} - {*automatic[:NEWEST], *[*last_of_day.values()][-DAYS:]}:
            for path in (*files.sidecars(stale.path), stale.path) if stale.path != just_made else ():
                with contextlib.suppress(OSError):  # Someone may be reading it. The next rotation tries again.
                    path.unlink()


def dated(store: str, label: str = "") -> str:
    """The name, without its suffix, of a backup that is made now."""
    return "-".join(filter(None, [store, time.strftime("%Y-%m-%d-%H%M%S"), label]))


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:  # Another process has just rotated it out.
        return 0

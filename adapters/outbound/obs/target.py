"""Which OBS to link to. The password goes nowhere but to OBS, and to a file that only its owner can read."""

import contextlib
import hashlib
import os
import re
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from doomclock.adapters.outbound.files.location import home
from doomclock.domain.kernel.refusal import Refused

USUAL_PORT = 4455
_ADDRESS = re.compile(r"(?:(wss?)://)?([a-z0-9._-]{1,253}|\[[0-9a-f:.]+\])(?::(\d{1,5}))?/?", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Target:
    url: str
    password: str = field(default="", repr=False)


def address(typed: str) -> str:
    """What was typed is never repeated, for it may hold the password."""
    found = _ADDRESS.fullmatch(typed.strip())
    if not found or not 0 < int(found[3] or USUAL_PORT) < 65536:
        where = "The password goes in its own field, or in DOOMCLOCK_OBS_PASSWORD."
        raise Refused("bad_command", f"OBS's address is a host and a port, such as ws://127.0.0.1:4455. {where}")
    return f"{found[1] or 'ws'}://{found[2]}:{int(found[3] or USUAL_PORT)}".lower()


def password_from_the_environment() -> str:
    return os.environ.get("DOOMCLOCK_OBS_PASSWORD", "")


class SavedTarget:
    """The OBS that was chosen in a service's console, for when that service starts again. No `service` keeps none."""

    def __init__(self, service: str | None) -> None:
        self._path = home() / f"obs-{hashlib.sha256(os.fsencode(service)).hexdigest()[:12]}.json" if service else None

    def load(self) -> Target | None:
        with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
            return msgspec.json.decode(self._path.read_bytes(), type=Target) if self._path else None
        return None

    def save(self, target: Target | None) -> None:
        if not self._path:
            return None
        try:
            if not target:
                return self._path.unlink(missing_ok=True)
            self._path.parent.mkdir(parents=True, exist_ok=True)
            descriptor, draft = tempfile.mkstemp(dir=self._path.parent)  # Readable by the owner alone.
            with os.fdopen(descriptor, "wb") as file:
                file.write(msgspec.json.encode(target))
            Path(draft).replace(self._path)
        except OSError as error:
            raise Refused("unavailable", f"That will not outlast a restart: {error.strerror}.") from None

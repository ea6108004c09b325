"""A table's settings. They are kept beside its log, so that no undo changes them."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from doomclock.adapters.application.ports import KeyValueStore
from doomclock.domain.kernel.refusal import Refused

MAX_GRACE = 600
Grace = Annotated[int, Meta(ge=0, le=MAX_GRACE)] | Annotated[float, Meta(ge=0, le=MAX_GRACE)]
Viewers = Literal["invited", "anyone"]
_ALLOWED = f'`grace` is a number of seconds from 0 to {MAX_GRACE}, and `viewers` is "invited" or "anyone".'


class SettingsChange(Struct, frozen=True, forbid_unknown_fields=True):
    """The settings to change. Those that are left out stay as they are."""

    grace: Grace | UnsetType = UNSET
    viewers: Viewers | UnsetType = UNSET


class Settings(Struct, frozen=True):
    """The grace was last set at the Unix time `changed`, when the public side was `earlier_grace` behind."""

    grace: Grace = 0
    viewers: Viewers = "invited"
    changed: float = 0
    earlier_grace: float = 0

    def delay(self, time: float) -> float:
        """The seconds that the public side is behind at a time. A longer grace pauses it, and never rewinds it."""
        if time < self.changed:
            return self.earlier_grace
        return min(self.grace, self.earlier_grace + time - self.changed)

    def shown(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in SettingsChange.__struct_fields__}


DEFAULT = Settings()
_decode = msgspec.json.Decoder(Settings).decode


async def load(store: KeyValueStore, table: str) -> Settings:
    """Damaged settings read as the most careful ones, until the GM sets them again."""
    stored = await store.get(_key(table))
    try:
        return _decode(stored) if stored else DEFAULT
    except (msgspec.DecodeError, UnicodeDecodeError):
        return Settings(grace=MAX_GRACE)


async def update(store: KeyValueStore, table: str, change: SettingsChange, now: datetime) -> Settings:
    settings = await load(store, table)
    if change.viewers is not UNSET:
        settings = replace(settings, viewers=change.viewers)
    if change.grace is not UNSET and change.grace != settings.grace:
        time = now.timestamp() - 0.001  # A record's time is in whole milliseconds, and the very next one is held.
        grace = int(change.grace) if change.grace % 1 == 0 else change.grace
        settings = replace(settings, grace=grace, changed=time, earlier_grace=settings.delay(time))
    await store.put(_key(table), msgspec.json.encode(settings))
    return settings


async def tables_with_any(store: KeyValueStore) -> list[str]:
    return [key.removeprefix(_key("")) for key in await store.keys(_key(""))]


def read_change(body: bytes) -> SettingsChange:
    try:
        return msgspec.json.decode(body, type=SettingsChange)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refused("bad_command", f'Send settings as JSON, such as {{"grace": 5}}. {_ALLOWED}') from None


def _key(table: str) -> str:
    return f"settings.{table}"

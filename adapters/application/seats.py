"""Seats: a token for one person at one table. They live beside the log, so no undo brings a revoked one back."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import Literal, get_args

import msgspec

from doomclock.adapters.application.ports import Store
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.values import name_key
from doomclock.domain.shared.corrections import Written

MAX_SEATS = 100
SeatRole = Literal["player", "crew", "gm", "viewer", "button"]
ROLES: tuple[SeatRole, ...] = get_args(SeatRole)
_PAGES: dict[SeatRole, str] = {
    "player": "seat",
    "crew": "crew",
    "gm": "console",
    "viewer": "overlay",
    "button": "buttons",
}


class Button(msgspec.Struct, frozen=True):
    """A line as it was given, and the one exact command that it was read as then."""

    line: str
    command: Written
    by: str | None = None


class Seat(msgspec.Struct, frozen=True, omit_defaults=True):
    """Only a button seat has `buttons`, and a `cooldown` in seconds."""

    name: str
    role: SeatRole = "player"
    buttons: tuple[Button, ...] = ()
    cooldown: float = 0

    @property
    def principal(self) -> Principal:
        return Principal(self.role, self.name)


def seat_link(address: str, table: str, token: str) -> str:
    return f"{address}/{_PAGES[_role_of(token)]}/{table}#token={token}"


def seat_of(key: str, stored: bytes) -> Seat:
    """A seat, from its key and its value in the store."""
    role = _role_of(key.rpartition(".")[2])
    return msgspec.json.decode(stored, type=Seat) if role == "button" else Seat(stored.decode(), role)


class Seats:
    """One seat a name at each table. Only a token's hash is kept, so looking one up tells nothing by its timing."""

    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._seats = f"seat.{table}."
        self._revoked = f"revoked.{table}."

    async def grant(self, seat: Seat, known: Iterable[str] = ()) -> tuple[str, str]:
        """The holder's name, spelt as it is `known` at the table, and a new token in place of any that they had."""
        name = next((each for each in known if name_key(each) == name_key(seat.name)), seat.name)
        seated = await self._by_id()
        replaced = _held_by(name, seated)
        if len(seated) - len(replaced) >= MAX_SEATS:
            raise Refused("too_large", f"A table has at most {MAX_SEATS} seats: revoke one first.")
        await self._remove(replaced)
        token = _prefix(seat.role) + secrets.token_hex(16)
        await self._store.put(self._seats + _id_of(token), _encode(msgspec.structs.replace(seat, name=name)))
        return name, token

    async def revoke(self, name: str) -> None:
        seated = await self._by_id()
        if not (held := _held_by(name, seated)):
            hint = did_you_mean(name, (seat.name for seat in seated.values()))
            raise Refused("unknown_name", f"Nobody of that name has a seat.{hint}")
        await self._remove(held)

    async def find(self, token: str) -> Seat | None:
        stored = await self._store.get(key := self._seats + _id_of(token))
        return seat_of(key, stored) if stored else None

    async def holder(self, token: str) -> Principal | None:
        return seat.principal if (seat := await self.find(token)) else None

    async def all(self) -> list[Seat]:
        """In order of name."""
        return sorted((await self._by_id()).values(), key=lambda seat: name_key(seat.name))

    async def roles(self) -> dict[str, SeatRole]:
        return {seat.name: seat.role for seat in await self.all()}

    async def players(self) -> list[str]:
        return [seat.name for seat in await self.all() if seat.role == "player"]

    async def _remove(self, seats: dict[str, Seat]) -> None:
        """Each leaves a tombstone, so that no restore from an older backup revives it."""
        for id, seat in seats.items():
            await self._store.put(self._revoked + id, seat.name.encode())
            await self._store.delete(self._seats + id)

    async def _by_id(self) -> dict[str, Seat]:
        ids = [key.removeprefix(self._seats) for key in await self._store.keys(self._seats)]
        stored = {id: await self._store.get(self._seats + id) for id in ids}
        return {id: seat_of(id, value) for id, value in stored.items() if value}


def _held_by(name: str, seats: dict[str, Seat]) -> dict[str, Seat]:
    return {id: seat for id, seat in seats.items() if name_key(seat.name) == name_key(name)}


# A token and its id both begin with the role, so the stored value is just the name unless the seat has buttons.


def _prefix(role: SeatRole) -> str:
    return "" if role == "player" else f"{role}-"


def _role_of(token_or_id: str) -> SeatRole:
    return next(role for role in reversed(ROLES) if token_or_id.startswith(_prefix(role)))


def _id_of(token: str) -> str:
    return _prefix(_role_of(token)) + hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _encode(seat: Seat) -> bytes:
    return msgspec.json.encode(seat) if seat.role == "button" else seat.name.encode()

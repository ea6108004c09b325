"""Seats: a token for one person at one table. They live beside the log, so no undo brings a revoked one back."""

import hashlib
import secrets
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from doomclock.adapters.application.ports import Store
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.values import name_key

MAX_SEATS = 100
SeatRole = Literal["player", "crew", "gm"]
ROLES: tuple[SeatRole, ...] = get_args(SeatRole)
_PAGES: dict[SeatRole, str] = {"player": "seat", "crew": "crew", "gm": "console"}
# A token and its key both begin with the role's mark.
_MARKS: dict[SeatRole, str] = {"player": "", "crew": "crew-", "gm": "gm-"}


class Seat(NamedTuple):
    name: str
    role: SeatRole


def seat_link(address: str, table: str, token: str) -> str:
    return f"{address}/{_PAGES[_role_of(token)]}/{table}#token={token}"


class Seats:
    """One seat a name at each table. Only a token's hash is kept, so looking one up tells nothing by its timing."""

    def __init__(self, store: Store, table: str) -> None:
        self._store = store
        self._prefix = f"seat.{table}."

    async def grant(self, name: str, role: SeatRole, known: Iterable[str] = ()) -> tuple[str, str]:
        """The holder's name, spelt as it is `known` at the table, and a new token in place of any that they had."""
        name = next((each for each in known if name_key(each) == name_key(name)), name)
        seated = await self._by_key()
        replaced = [key for key, seat in seated.items() if name_key(seat.name) == name_key(name)]
        if len(seated) - len(replaced) >= MAX_SEATS:
            raise Refused("too_large", f"A table has at most {MAX_SEATS} seats: revoke one first.")
        for key in replaced:
            await self._store.delete(key)
        token = _MARKS[role] + secrets.token_hex(16)
        await self._store.put(self._key(token), name.encode())
        return name, token

    async def revoke(self, name: str) -> None:
        seated = await self._by_key()
        keys = [key for key, seat in seated.items() if name_key(seat.name) == name_key(name)]
        if not keys:
            hint = did_you_mean(name, (seat.name for seat in seated.values()))
            raise Refused("unknown_name", f"Nobody of that name has a seat.{hint}")
        for key in keys:
            await self._store.delete(key)

    async def holder(self, token: str) -> Principal | None:
        name = await self._store.get(self._key(token))
        return Principal(_role_of(token), name.decode()) if name else None

    async def roles(self) -> dict[str, SeatRole]:
        """Every seat's role, in order of name."""
        return dict(sorted((await self._by_key()).values(), key=lambda seat: name_key(seat.name)))

    async def players(self) -> list[str]:
        return [name for name, role in (await self.roles()).items() if role == "player"]

    async def _by_key(self) -> dict[str, Seat]:
        found = {key: await self._store.get(key) for key in await self._store.keys(self._prefix)}
        return {
            key: Seat(name.decode(), _role_of(key.removeprefix(self._prefix))) for key, name in found.items() if name
        }

    def _key(self, token: str) -> str:
        return self._prefix + _MARKS[_role_of(token)] + hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _role_of(marked: str) -> SeatRole:
    return next(role for role in reversed(ROLES) if marked.startswith(_MARKS[role]))

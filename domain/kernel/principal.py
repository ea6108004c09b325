"""The sender of a command. Every command is handled on behalf of one, so nobody is the GM by default."""

from typing import Literal

from msgspec import Struct

Role = Literal["viewer", "button", "player", "crew", "gm"]


class Principal(Struct, frozen=True, gc=False):
    """`seat` is the name on the seat that was used. The GM's own token has none."""

    role: Role
    seat: str | None = None

    @property
    def sees_secrets(self) -> bool:
        return self.role == "gm"


GM = Principal("gm")
VIEWER = Principal("viewer")

"""The exception for every command that is not carried out, and its codes."""

from collections.abc import Iterable
from typing import Literal

Code = Literal[
    "bad_command",
    "unknown_name",
    "name_taken",
    "wrong_kind",
    "wrong_state",
    "not_enough",
    "card_locked",
    "nothing_to_undo",
    "nothing_to_redo",
    "conflict",
    "too_large",
    "too_many",
    "forbidden",
    "unavailable",
]


class Refused(Exception):
    """A command was not carried out. Only `unavailable` leaves the outcome unknown; retry that with `id`.

    A message that goes on to say what the GM could type instead is also given `plainly`, for a seat.
    `suggestions` are lines that the sender may have meant.
    """

    def __init__(
        self, code: Code, message: str, id: str | None = None, *, plainly: str = "", suggestions: tuple[str, ...] = ()
    ) -> None:
        super().__init__(code, message, id)
        self.code = code
        self.message = message
        self.id = id
        self.suggestions = suggestions
        self._plainly = plainly

    def __str__(self) -> str:
        return self.message

    def in_public(self) -> "Refused":
        """A store's fault names paths and record numbers, which are the GM's alone."""
        return Refused(self.code, "The table cannot be reached just now.") if self.code == "unavailable" else self

    def for_a_seat(self) -> "Refused":
        """A seat has buttons and no command line."""
        plain = (self._plainly or self.message).replace("`", "")
        return (
            self.in_public()
            if self.code == "unavailable"
            else Refused(self.code, plain, self.id, suggestions=self.suggestions)
        )


def did_you_mean(typed: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A sentence to append to a refusal, or nothing when no known word is close."""
    from difflib import get_close_matches  # Only a mistake pays for the import.

    by_key = {word.casefold(): word for word in known}
    close = get_close_matches(typed.casefold(), by_key, 1, likeness) or [w for w in by_key if typed.casefold() in w]
    return f' Did you mean "{by_key[close[0]]}"?' if close else ""

"""A typed line whose meaning depends on the board, and so is read only once the table is loaded."""

from collections.abc import Callable
from typing import NamedTuple

from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.state import TableState
from doomclock.domain.secrecy import audience


class UnparsedLine(NamedTuple):
    """`read` turns the line into a request, or raises `Refused`. It may be called more than once.

    `id` is the line's own id, if it has one. It is needed first, to find out whether the line is a retry.
    """

    id: str | None
    read: Callable[[TableState], Request]


def read(request: Request | UnparsedLine, table: TableState, principal: Principal) -> Request:
    """A line is read against what its sender may see, so that no match or refusal can betray a secret."""
    if isinstance(request, Request):
        return request
    return request.read(table if principal.sees_secrets else audience.table_for_a_seat(table))

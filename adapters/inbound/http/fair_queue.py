"""Decides whose connection makes way in a crowd."""

from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Client(NamedTuple):
    """Whose a connection is: the holder of a valid token, or else an address."""

    key: str
    has_token: bool = False


class FairQueue(Generic[T]):
    """Items in order of arrival, grouped by client, so that a flood pushes out only its own."""

    def __init__(self) -> None:
        self._groups: dict[Client, dict[T, None]] = {}
        self._clients: dict[T, Client] = {}

    def __len__(self) -> int:
        return len(self._clients)

    def add(self, item: T, client: Client) -> None:
        if self._clients.get(item) != client:
            self.discard(item)
            self._clients[item] = client
            self._groups.setdefault(client, {})[item] = None

    def discard(self, item: T) -> None:
        if client := self._clients.pop(item, None):
            del self._groups[client][item]
            if not self._groups[client]:
                del self._groups[client]

    def first_to_go(self) -> T:
        """The oldest item of the client that has most. Among equals, one without a token goes first."""
        client = max(self._groups, key=lambda each: (len(self._groups[each]), not each.has_token))
        return next(iter(self._groups[client]))

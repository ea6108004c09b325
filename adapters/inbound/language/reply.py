"""Plays a command as it was sent."""

from doomclock.adapters.application.service import Service
from doomclock.adapters.application.unparsed_line import UnparsedLine
from doomclock.adapters.inbound.language.parse import Sent, offering, unparsed
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.projections.boards import replies
from doomclock.projections.boards.replies import Accepted, Reply


async def submit(service: Service, table: str, sent: Sent, sender: Principal, waited: float = 0) -> Accepted:
    """Raises `Refused`. If the rules refuse a line, a line that they would accept is offered."""
    request = unparsed(sent, sender)
    if not isinstance(request, UnparsedLine):
        return await service.commands.submit(table, request, sender, waited)
    read_against: list[TableState] = []

    def read(seen: TableState) -> Request:
        read_against.clear()
        found = request.read(seen)
        read_against.append(seen)
        return found

    try:
        return await service.commands.submit(table, request._replace(read=read), sender, waited)
    except Refused as refusal:
        if not read_against or refusal.suggestions:
            raise
        raise offering(refusal, sent, read_against[0], sender) from None


async def reply_to(service: Service, table: str, sent: Sent, sender: Principal, waited: float = 0) -> Reply:
    """As `submit`, but a refusal is a reply too."""
    try:
        return await submit(service, table, sent, sender, waited)
    except Refused as refusal:
        return replies.refused(refusal)

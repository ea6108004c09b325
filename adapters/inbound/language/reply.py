"""Plays a command as it was sent."""

import re

from doomclock.adapters.application.late_secrecy import refuse_with_amendment
from doomclock.adapters.application.service import Service
from doomclock.adapters.application.unparsed_line import UnparsedLine
from doomclock.adapters.inbound.language.parse import Sent, offering, unparsed
from doomclock.adapters.inbound.language.spelling import spell
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import TableState
from doomclock.projections.boards import replies
from doomclock.projections.boards.replies import Accepted, Reply


async def submit(service: Service, table: str, sent: Sent, sender: Principal, waited: float = 0) -> Accepted:
    """Raises `Refused`. If the rules refuse a line, a line that they would accept is offered."""
    request, read_against = unparsed(sent, sender), list[TableState]()

    def read(seen: TableState) -> Request:
        read_against.clear()
        found = request.read(seen) if isinstance(request, UnparsedLine) else request
        read_against.append(seen)
        return found

    try:
        noting = request._replace(read=read) if isinstance(request, UnparsedLine) else request
        return await service.commands.submit(table, noting, sender, waited)
    except Refused as refusal:
        if sender.sees_secrets:
            await refuse_if_too_late(service, table, sent, refusal)
        if not read_against or refusal.suggestions:
            raise
        raise offering(refusal, sent, read_against[0], sender) from None


async def refuse_if_too_late(service: Service, table: str, sent: Sent, refusal: Refused) -> None:
    """For the GM. Looking for a countdown that has left the board reads the whole story, so other slips do not."""
    if refusal.code == "unknown_name" and re.search("(?i)hide|veil", str(sent)):
        await refuse_with_amendment(service, table, unparsed(sent), spell)


async def reply_to(service: Service, table: str, sent: Sent, sender: Principal, waited: float = 0) -> Reply:
    """As `submit`, but a refusal is a reply too."""
    try:
        return await submit(service, table, sent, sender, waited)
    except Refused as refusal:
        return replies.refused(refusal)

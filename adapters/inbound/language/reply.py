"""From a command as it came off the wire to its reply."""

from collections.abc import Mapping
from typing import Any

from doomclock.adapters.application.service import Service
from doomclock.adapters.inbound.language.parse import parse
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.kernel.refusal import Refused
from doomclock.projections.boards import replies
from doomclock.projections.boards.replies import Reply


async def reply_to(
    service: Service, table: str, given: str | bytes | Mapping[str, Any], principal: Principal, waited: float = 0
) -> Reply:
    """Play a line or a JSON command. A refusal is a reply too."""
    try:
        return await service.commands.submit(table, parse(given), principal, waited)
    except Refused as refusal:
        return replies.refused(refusal)

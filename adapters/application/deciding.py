"""The middle step of the write path. The handler, the preview and the audit all take it from here."""

from doomclock.adapters.application.pacing import Pacer
from doomclock.domain.kernel.dice import REAL_DICE, DiceSource
from doomclock.domain.kernel.messages import Request
from doomclock.domain.kernel.principal import Principal
from doomclock.domain.log.decider import Decision, Loaded, RecordMetadata, next_record, require_allowed
from doomclock.domain.log.rebase import Rebase


async def decide(
    loaded: Loaded,
    request: Request,
    principal: Principal,
    metadata: RecordMetadata,
    dice_source: DiceSource = REAL_DICE,
) -> Decision:
    """`next_record`, which is pure. An amendment may decide thousands of commands again first, so that is paced."""
    if isinstance(rebase := loaded.past, Rebase):
        require_allowed(loaded.last.record, request, principal)
        pacer = Pacer()
        for _ in rebase.steps():
            await pacer.pause()
    return next_record(loaded, request, principal, metadata, dice_source)

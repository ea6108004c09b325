"""What a reader who comes late may be told: nothing more of a countdown than the GM has since let be seen."""

from doomclock.domain.kernel.countdown import Cleared, CountdownEvent, Renamed, Started, VisibilityChanged
from doomclock.domain.secrecy import audience
from doomclock.domain.secrecy.audience import SECRECY, Disclosure
from doomclock.projections.transition import Transition


class Redaction:
    """Shown the moments in force, newest first. A reveal restores nothing that was hidden in between."""

    def __init__(self) -> None:
        self._strictest: dict[str, int] = {}

    def disclosures(self, transition: Transition) -> list[Disclosure]:
        record, kept = transition.record, []
        for happening in reversed(list(audience.happenings(transition.before, record.events, record.by))):
            event, disclosure = happening.event, audience.disclose(happening)
            if isinstance(event, CountdownEvent) and not self._still_tells(event, disclosure, happening):
                continue
            if disclosure:
                kept.append(disclosure)
        return kept[::-1]

    def _still_tells(self, event: CountdownEvent, disclosure: Disclosure | None, at: audience.Happening) -> bool:
        later = 0 if isinstance(event, Cleared) else self._strictest.get(event.name, 0)
        shown = SECRECY[
            event.visibility if isinstance(event, VisibilityChanged) else audience.visibility_at(event, at.before)
        ]
        self._strictest.pop(event.name, None)
        if not isinstance(event, Started):
            self._strictest[event.was if isinstance(event, Renamed) else event.name] = max(later, shown)
        return disclosure is not None and later <= shown < SECRECY["hidden"]

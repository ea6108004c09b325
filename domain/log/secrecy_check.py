"""Refuses an amendment that would show more of a hidden or veiled countdown."""

from doomclock.domain.kernel.messages import Events
from doomclock.domain.kernel.refusal import Refused
from doomclock.domain.kernel.state import Countdown, TableState
from doomclock.domain.kernel.values import Visibility, name_key
from doomclock.domain.log.origins import source
from doomclock.domain.secrecy.audience import SECRECY, departures


class SecrecyCheck:
    """Follows every countdown through the old story and the new. One that has left the board stays as it left."""

    def __init__(self, table: TableState) -> None:
        self._old = {each.origin: each for each in table.countdowns.values()}
        self._new = dict(self._old)
        self._latest_from = {source(origin): origin for origin in self._old}
        self._hidden_names: set[str] = set()  # Those that a countdown gave up unseen.
        self._hidden_groups: set[str] = set()

    def track_old(self, before: TableState, events: Events, after: TableState) -> None:
        for now in (*departures(before, events), *after.countdowns.values()):
            was = self._old.get(now.origin)
            if was and was.visibility == "hidden" and was.name != now.name:
                self._hidden_names.add(name_key(was.name))
            if was and was.visibility != "public" and was.group and was.group != now.group:
                self._hidden_groups.add(name_key(was.group))
            self._old[now.origin], self._latest_from[source(now.origin)] = now, now.origin

    def track_new(self, before: TableState, events: Events, after: TableState) -> None:
        self._new.update((each.origin, each) for each in (*departures(before, events), *after.countdowns.values()))

    def require_none_shown(self, new: TableState) -> None:
        for countdown in new.countdowns.values():
            self._check(countdown)

    def require_none_shown_at_the_end(self) -> None:
        """Also of those that the new story clears sooner, and so never hides."""
        for countdown in self._new.values():
            self._check(countdown)

    def require_as_secret(self, name: str, was: Visibility, now: Visibility) -> None:
        if SECRECY[now] < SECRECY[was]:
            way = f"Keep it {was}, and use `reveal` when it should be seen."
            raise Refused("conflict", f'That would show more of "{name}", which is {was}. {way}')

    def _check(self, now: Countdown) -> None:
        # A set piece that is set off at another moment starts the same countdown under another origin.
        was = self._old.get(now.origin) or self._old.get(self._latest_from.get(source(now.origin), now.origin))
        if not was:
            return
        self.require_as_secret(was.name, was.visibility, now.visibility)
        if now.visibility != "hidden" and now.name != was.name and name_key(now.name) in self._hidden_names:
            raise Refused("conflict", f'That would put the hidden name "{now.name}" on air. Use `rename` for that.')
        if now.visibility == "public" and now.group != was.group and name_key(now.group or "") in self._hidden_groups:
            raise Refused("conflict", f'That would put the hidden group "{now.group}" on air. Use `edit` for that.')

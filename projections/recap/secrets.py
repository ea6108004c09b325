"""What a recap must say of secrets: which the GM's copy holds, and which a public one gives away."""

from doomclock.domain.kernel.countdown import Cleared, Renamed, Started, VisibilityChanged
from doomclock.domain.kernel.state import TableState
from doomclock.domain.kernel.values import Visibility, name_key
from doomclock.domain.secrecy.audience import Happening, disclose, happenings
from doomclock.projections.boards.gm import EventJson
from doomclock.projections.mechanics import VOICES
from doomclock.projections.transition import Transition

_SHOWS: dict[Visibility, int] = {"hidden": 0, "veiled": 1, "public": 2}


def unheard(transition: Transition, told: list[EventJson]) -> list[bool]:
    """For each of the GM's events, whether its sentence holds something that the audience was not told."""
    record = transition.record
    secrets = map(_says_more, happenings(transition.before, record.events, record.by))
    return [bool(event["text"]) and secret for event, secret in zip(told, secrets, strict=True)]


def _says_more(happening: Happening) -> bool:
    event, disclosure = happening.event, disclose(happening)
    if not disclosure or VOICES[type(event)].aside(event, happening.before):
        return True
    if isinstance(event, VisibilityChanged):  # The audience takes hiding for clearing.
        return event.visibility == "hidden"
    return type(disclosure.event) is not type(event) and not isinstance(event, Cleared)


class Slips:
    """Finds the countdowns of which a public recap shows more than the GM meant to show in the end.

    It is shown the recap's moments and then all the later ones, since a countdown may be hidden on another night.
    """

    def __init__(self, opening: TableState) -> None:
        self._most = {name_key(name): (_SHOWS[each.visibility], name) for name, each in opening.countdowns.items()}
        self._now = {name_key(name): each.visibility for name, each in opening.countdowns.items()}
        self._late: dict[str, Visibility] = {}

    def see(self, transition: Transition, in_the_recap: bool) -> None:
        for event in transition.record.events:
            if isinstance(event, Started | VisibilityChanged):
                key, shows = name_key(event.name), _SHOWS[event.visibility]
                self._now[key] = event.visibility
                if in_the_recap and shows > self._most.get(key, (0, ""))[0]:
                    self._most[key] = shows, event.name
            elif isinstance(event, Renamed):
                was, key = name_key(event.was), name_key(event.name)
                self._now[key] = self._now.pop(was, "public")
                self._most[key] = self._most.pop(was, (0, ""))
            elif isinstance(event, Cleared):
                self._judge(name_key(event.name))

    def found(self) -> dict[str, Visibility]:
        """Each by the name that the audience saw, with how it was left."""
        for key in list(self._now):
            self._judge(key)
        return self._late

    def _judge(self, key: str) -> None:
        most, name = self._most.get(key, (0, ""))
        if _SHOWS[left := self._now.pop(key, "public")] < most:
            self._late[name] = left

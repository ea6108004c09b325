"""How `track` comes to the definition that a tracker starts with: found by name, with each "ask" answered."""

from collections.abc import Sequence

from msgspec.structs import replace

from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.values import MAX_POINTS, listed, name_key
from doomclock.domain.mechanics.trackers.definition import TrackerDefinition, TrackerMeter
from doomclock.domain.mechanics.trackers.keys import whole
from doomclock.domain.mechanics.trackers.library import TrackerLibrary
from doomclock.domain.mechanics.trackers.reader import misfit

_MOST_LISTED = 20


def answered(library: TrackerLibrary, name: str, values: Sequence[str]) -> TrackerDefinition:
    definition, values = _find(library, name, values)
    wanted = [question(meter, field) for meter in definition.meters for field in meter.asks]
    if len(values) != len(wanted):
        needs = f"needs {listed(wanted, 'and then')}" if wanted else "asks for no value"
        given = f"it was given {listed(values[:8]) or 'none'}"
        raise Refused("bad_command", f'"{definition.name}" {needs}, but {given}.')
    answers = iter(values)
    meters = (_filled(meter, {field: next(answers) for field in meter.asks}) for meter in definition.meters)
    return replace(definition, meters=tuple(meters))


def question(meter: TrackerMeter, field: str) -> str:
    takes = listed(meter.openings()[:_MOST_LISTED], "or") if meter.ladder else "a whole number"
    return f"the {field} of {meter.name} ({takes})"


def _find(library: TrackerLibrary, name: str, values: Sequence[str]) -> tuple[TrackerDefinition, Sequence[str]]:
    """A name of several words may have been typed without its quotes, and so run on into the values."""
    known = library.all()
    spelt = ((name_key(" ".join([name, *values[:words]])), values[words:]) for words in range(len(values) + 1))
    found = [(known[key], rest) for key, rest in spelt if key in known]
    for definition, rest in found:
        if len(rest) == sum(len(meter.asks) for meter in definition.meters):
            return definition, rest
    if found:
        return found[-1]
    names = [definition.name for definition in known.values()]
    hint = did_you_mean(name, names) or f" This table has {listed(names[:_MOST_LISTED])}."
    raise Refused("unknown_name", f'No tracker is called "{name}".{hint} `doomclock define FILE` adds your own.')


def _filled(meter: TrackerMeter, answers: dict[str, str]) -> TrackerMeter:
    for field, typed in answers.items():
        value = meter.rung(typed) if meter.ladder else whole(typed)
        value = meter.rung(f"d{typed}") if value is None else value
        if value is None:
            raise Refused("bad_command", f'"{typed}" cannot be {question(meter, field)}.')
        if abs(value) > MAX_POINTS:
            raise Refused("too_large", f"The {field} of {meter.name} is past its limit of {MAX_POINTS:,}.")
        meter = replace(meter, **{field: value})
    if wrong := misfit(meter):
        raise Refused("bad_command", f"The {wrong[0]} of {meter.name} does not fit. {wrong[1]}")
    return replace(meter, asks=())

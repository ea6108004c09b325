"""The tides of Destiny and Doom, from DTGS. The largest mechanic, so each of the usual sections has a file.

To check it against the rulebook, read `turn.py` for what may be done when, and `decide.py` for what it costs and earns.
"""

from doomclock.domain.kernel.mechanic import TableMechanic
from doomclock.domain.mechanics.dtgs.commands import TidesCommand
from doomclock.domain.mechanics.dtgs.decide import decide
from doomclock.domain.mechanics.dtgs.events import TidesEvent
from doomclock.domain.mechanics.dtgs.state import Tides, evolve
from doomclock.domain.mechanics.dtgs.turn import LIFECYCLE, SITUATIONS

TIDES = TableMechanic(
    name="tides",
    rank=80,
    commands=TidesCommand,
    events=TidesEvent,
    part=Tides,
    lifecycle=LIFECYCLE,
    situations=SITUATIONS,
    decide=decide,
    evolve=evolve,
    examples=(
        """
        cohort Ash Brin             -> idle
        cohort add Cato             -> idle
        cohort drop Cato            -> idle
        scenario start Marsh        -> between_events
        trait Ready triggered doom  -> between_events
        event start Ambush          -> set_action
        trait Keen "a sharp eye"    -> set_action
        add dice                    -> set_action
        create opportunity          -> set_action
        challenge trait Swarm       -> set_action
        result 9 7 1                -> resolving
        turn end                    -> set_action
        gain doom 10 an omen        -> set_action
        spend doom 1 a storm        -> set_action
        set destiny 1               -> set_action
        hand of doom                -> set_action
        hand of doom hinder Fog     -> set_action
        stress Ash 1                -> set_action
        stress Ash +2               -> set_action
        event end                   -> between_events
        scenario end                -> idle
        """,
    ),
)

"""The trackers that need no file.

The audit decides `track` again, so a change to one of these definitions is a change of rule: raise `edition` in
tracker.py with it. Adding a tracker is not.
"""

from functools import cache
from typing import NamedTuple

from doomclock.domain.mechanics.trackers.definition import TrackerDefinition
from doomclock.domain.mechanics.trackers.reader import read


class Shipped(NamedTuple):
    game: str
    about: str
    toml: str

    @property
    def definition(self) -> TrackerDefinition:
        return _read(self.toml)


@cache
def _read(toml: str) -> TrackerDefinition:
    import tomllib  # Here, since most commands start up without it.

    return read(tomllib.loads(toml))


SHIPPED = (
    Shipped(
        "The Black Hack",
        "A supply is a die. Roll it at each use, and a 1 or a 2 shrinks it until nothing is left.",
        """\
name = "Usage die"

[meters.supply]
ladder = ["spent", "d4", "d6", "d8", "d10", "d12", "d20"]
start = "ask"
at.min.end = "spent"

[roll]
die = "supply"
rows = [{ on = [1, 2], add.supply = -1 }]

[moves]
restock.add.supply = 1
""",
    ),
    Shipped(
        "Dungeons & Dragons, fifth edition",
        "A dying character rolls a d20 each round, racing to three successes or three failures.",
        """\
name = "Death saves"

[meters]
successes = { max = 3, at.max.end = "stable" }
failures = { max = 3, at.max.end = "dead" }

[roll]
die = "d20"
every = "round"
rows = [
  { on = 20, end = "conscious" },
  { on = 1, add.failures = 2 },
  { over = 9, add.successes = 1 },
  { add.failures = 1 },
]

[moves]
hit.add.failures = 1
"critical hit".add.failures = 2
"first aid".end = "stable"
healed.end = "conscious"
""",
    ),
    Shipped(
        "Blades in the Dark",
        "Each score draws heat. Every nine heat make the crew more wanted, and the rest carries over.",
        """\
name = "Heat"

[meters.heat]
max = 9
wrap = true
at.max = { add.wanted = 1, say = "The crew is more wanted than ever" }

[meters.wanted]
max = 4

[moves]
contained.add.heat = 2
loud.add.heat = 4
wild.add.heat = 6
other.add.heat = "ask"
prison = { set.heat = 0, add.wanted = -1 }
""",
    ),
    Shipped(
        "The Angry GM",
        "Lost time adds a d6. The pool is rolled on a risk or at six dice, and any 1 brings trouble.",
        """\
name = "Tension pool"

[meters]
dice = { max = 6, at.max = { roll = true, set.dice = 0 } }

[roll]
die = "d6"
count = "dice"
at_least = 1
rows = [{ on = 1, say = "A complication arises" }]

[moves]
slow.add.dice = 1
"slow and reckless" = { add.dice = 1, roll = true }
""",
    ),
    Shipped(
        "Mythic Game Master Emulator",
        "Test each scene with a d10. The higher the chaos, the less likely it is to go to plan.",
        """\
name = "Chaos factor"

[meters]
chaos = { start = 5, min = 1, max = 9 }

[roll]
die = "d10"
rows = [
  { over = "chaos", say = "An expected scene" },
  { on = [2, 4, 6, 8], say = "An interrupted scene" },
  { say = "An altered scene" },
]

[moves]
"in control".add.chaos = -1
"out of control".add.chaos = 1
""",
    ),
    Shipped(
        "Modiphius's 2d20 games",
        "The players bank up to six Momentum, which fades by the scene. The GM starts with two Threat a character.",
        """\
name = "Momentum and Threat"

[meters]
momentum.max = 6
threat.start = "ask"

[moves]
bank.add.momentum = "ask"
spend.spend.momentum = "ask"
threaten.add.threat = "ask"
complicate.spend.threat = "ask"
fade = { every = "scene", add.momentum = -1 }
""",
    ),
    Shipped(
        "13th Age",
        "The heroes' bonus to attack grows by one with each new round of a battle, up to six.",
        """\
name = "Escalation die"

[meters]
escalation.max = 6

[moves]
escalate = { every = "round", add.escalation = 1 }
stall.add.escalation = -1
reset.set.escalation = 0
""",
    ),
    Shipped(
        "Genesys",
        "A point that one side spends passes to the other. The players start with one each, and the GM with one.",
        """\
name = "Story points"

[meters]
players.start = "ask"
GM.start = 1

[moves]
"players spend" = { spend.players = 1, add.GM = 1, players = true }
"GM spends" = { spend.GM = 1, add.players = 1 }
""",
    ),
)

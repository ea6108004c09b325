"""A campaign of Blades in the Dark with thirty clocks, for the console's tests and the manual's pictures."""

import random

GROUPS = {
    "Tonight": "amber: The Watch Arrives, Vault Wards, Escape by Canal",
    "Underworld": "red: Red Sashes, The Crows, Lampblacks, Billhooks, The Wraiths, Fog Hounds, Grinders",
    "Institutions": "blue: Bluecoats, Inspectors, Spirit Wardens, City Council, Ironhook, Sparkwrights",
    "The Fringe": "purple: Dimmer Sisters, Circle of Flame, The Horde, Skovlan Refugees, Path of Echoes",
    "Projects": "green: Map the Tunnels, Brew Quicksilver, Forge the Deed, Mend the Boat, Bribe a Clerk",
    "Healing": "teal: Ash's Arm, Brin's Nerves, Cato's Lungs, Dara's Eye",
}
REASONS = (
    "They bribe the watch",
    "A witness talks",
    "The crew leaves a trail",
    "A rival is found in the canal",
    "A favour is called in",
    "Downtime well spent",
)
HIDDEN, VEILED = ("Inspectors", "Path of Echoes"), ("Circle of Flame",)


def clocks():
    """The lines that start all thirty."""
    for group, listed in GROUPS.items():
        colour, names = listed.split(": ")
        for name in names.split(", "):
            visibility = "hidden" if name in HIDDEN else "veiled" if name in VEILED else "public"
            segments = 6 if group in ("Tonight", "Healing") else 8
            pinned = "yes" if group == "Tonight" else "no"
            yield f'clock "{name}" {segments} {visibility} group="{group}" colour={colour} pinned={pinned}'


def nights(count, seed=1):
    """Each night has a score that is cleared away, and moves a dozen of the thirty. The last is still going on."""
    chance, names = random.Random(seed), [name for each in GROUPS.values() for name in each.split(": ")[1].split(", ")]
    ticks = dict.fromkeys(names, 0)
    for night in range(1, count + 1):
        yield f'session start "Score {night}"'
        yield from (f'clock "Alarm {night}" 4', f'tick "Alarm {night}" 4 "A guard cries out"', f'clear "Alarm {night}"')
        for name in dict.fromkeys(["Red Sashes", *chance.sample(names, 12)]):
            if ticks[name] < 5:
                ticks[name] += 1
                yield f'tick "{name}" 1 "{chance.choice(REASONS)}"'
        if night < count:
            yield "session end"

"""A board to type against, and lines as a hurried GM might type them."""

import json
from datetime import UTC, datetime

from hypothesis import strategies as st

from doomclock.adapters.inbound.language.parse import VERBS, parse
from doomclock.domain.aggregate.table import fold
from doomclock.domain.kernel.context import Context
from doomclock.domain.kernel.dice import Dice
from doomclock.domain.kernel.principal import GM
from doomclock.domain.kernel.state import TableState
from doomclock.domain.log.play import play
from doomclock.domain.shared.corrections import Amendment, Travel

OPEN = [
    *('cohort "Ash Grey" Brin', "scenario start", "event start", "fear start 4"),
    *("clock Alarm 6 owner=Brin", 'clock "Red Sashes" 8', "clock Guard 4", 'clock "Guard #2" 4', "clock Тревога 4"),
    *('fudge Breath 9 every="long rest"', "pool Fuse 3", "timer Torch 1h", 'track Arrows "Usage die" d10'),
    json.dumps({"do": "define", "tracker": {"name": "Percent", "roll": {"die": "d100"}}}),
    "track Luck Percent",
]
SECRET = [
    *("""clock "Duke's Plot" 8 hidden owner=Mole""", 'clock "Guard 2" 4 hidden', "clock 阴谋 4 hidden"),
    *("clock Doom 4 hidden", "halt Doom", 'pool Curse 5 every="dark moon" hidden', 'pause "Guard 2"'),
    *('stage Alarm 5 "the bells ring"', 'prepare "Big Trap" clock Guards 4'),
]
_WORDS = (
    "alarm red sashes guard #2 #3 тревога duke's plot fuse torch curse dark moon long rest ash grey brin mole doom "
    "fear stress +1 -1 2 two 5m 3d6 hidden secretly by and then the to ; (2) wolves show delete tik by=Zed id=a"
)
LINES = st.builds(
    lambda verb, words: " ".join([*verb, *words]),
    st.lists(
        st.sampled_from(["tick", "roll", "fear gain", "clock", "advance"]) | st.sampled_from(list(VERBS)), max_size=1
    ),
    st.lists(st.sampled_from([*_WORDS.split(), "red sashes", "duke's plot"]), min_size=1, max_size=4),
)


def accepts(table, request):
    """The events of a request. Raises `Refused` if the rules do not accept it."""
    if isinstance(request.command, Travel | Amendment):
        return ()
    return play(table, request.command, Context(Dice("0" * 64, len(table.countdowns)), datetime.now(UTC)), GM)


def table_after(lines):
    table = TableState()
    for line in lines:
        table = fold(table, accepts(table, parse(line, table)))
    return table

"""A table shares the same files as its twin, at which the secret and the taken-back play never happened."""

import random
import re

import pytest

from doomclock.adapters.outbound.archive.source import quietly
from doomclock.adapters.outbound.exports.playback import public_log
from doomclock.domain.aggregate.set_pieces import SetPieces
from doomclock.domain.kernel.dice import Dice
from doomclock.domain.secrecy.audience import SECRECY, events_in_context
from doomclock.domain.shared.night import Night
from doomclock.projections.boards import public
from tests.support.random_games import NAMES, STRAIGHT, RandomPlayer, new_game
from tests.support.stories import exported, with_history

HEAD = re.compile(b"[0-9a-f]{64}")
SECRETS = ("Traitor", "Curse", "Cult")


class SecretPlayer(RandomPlayer):
    """Plays only on the countdowns of `SECRETS`, in full view as often as not."""

    def _name(self):
        return self.chance.choice(SECRETS)

    def _start(self):
        start = {key: value for key, value in super()._start().items() if key != "card"}  # A card is shared.
        return start | {"name": self._name(), "group": self.chance.choice(("group 1", "group 2", "Cabal"))}

    def _rename(self):
        return super()._rename() | {"new": self._name()}


def plain_game(seed, length):
    """A table with no correction, and its turns. Each has two waits, and the commands that were then accepted."""
    player, turns = new_game(seed, **STRAIGHT, night=4), []
    for _ in range(length):
        waits = player.chance.choices((1, 5, 40, 8 * 3600), (10, 10, 10, 1), k=2)
        for seconds in waits:
            player.table.wait(seconds)
        commands = [player.next_command()]
        if not player.table.answer(commands[0])["ok"]:
            commands = []
        elif commands[0].get("visibility", "public") != "public" and not is_linked(player.table, commands[0]["name"]):
            commands[0]["origin"] = player.table.state().find(commands[0]["name"]).origin
            move = {"do": "tick", "name": commands[0]["name"], "reason": "a spoiler"}
            commands += [move] * player.table.answer(move)["ok"]
        turns.append((waits, commands))
    return player.table, turns


def last_visibilities(table):
    steps = (step for each in table.story() for step in events_in_context(each.before, each.record.events, None))
    states = (*(step.before for step in steps), table.state())
    return {countdown.origin: countdown.visibility for state in states for countdown in state.countdowns.values()}


def is_linked(table, name):
    return bool(table.state().part(SetPieces).links_of(name))


class Twins:
    """Every command of the `twin` is played at the `table` too, among others that must leave no trace."""

    def __init__(self, seed, length):
        self.twin, turns = plain_game(seed, length)
        self.ends_as, self.slips, self.chance = last_visibilities(self.twin), new_game(seed + 1000), random.Random(seed)
        self.table, self.to_strike = self.slips.table, []
        self.secrets = SecretPlayer(self.table, seed)
        self.secrets.weights = {"start": 4, "move": 6, "detail": 3, "show": 3, "rename": 1, "clear": 1}
        extras = (self.keep_a_secret, self.keep_a_secret, self.slip, self.borrow_a_name, self.misspeak, self.strike)
        for (first, second), commands in turns:
            self.table.wait(first)
            self.chance.choice(extras)()
            self.table.wait(second)
            if commands:
                self.share(*commands)
        self.hide_the_secrets()
        while self.to_strike:
            self.strike()

    def share(self, command, *more):
        if command["do"].startswith("session"):  # It clears what has ended, as it then stands.
            self.hide_the_secrets()
        origin = command.pop("origin", None)
        if origin is not None and SECRECY[self.ends_as[origin]] >= SECRECY[command["visibility"]]:
            too_late = {"do": "hide" if command["visibility"] == "hidden" else "veil", "name": command["name"]}
            self.table.do(command | {"visibility": "public"}, *more, too_late)
        elif more or self.chance.random() < 0.8 or not self.amend_into(command):
            self.table.do(command, *more)

    def amend_into(self, command):
        seq = self.table.do('note "A slip" public')["seq"]
        return self.table.answer({"do": "amend", "seq": seq, "to": command})["ok"] or not self.table.do("undo")

    def keep_a_secret(self):
        command = self.secrets.next_command()
        if command["do"] in ("clear", "rename") or "visibility" in command:  # One of them may leave the board.
            self.hide_the_secrets()
        self.table.answer(command)

    def hide_the_secrets(self):
        for name, countdown in self.table.state().countdowns.items():
            if name in SECRETS and countdown.visibility != "hidden":
                self.table.do(f"hide {name}")

    def slip(self):
        before = self.table.seq
        for _ in range(self.chance.choice((1, 1, 4))):
            self.table.answer(self.slips.next_command())
        self.table.answer(f"rewind {before} reveal")

    def borrow_a_name(self):
        name = self.chance.choice(NAMES)
        if not self.table.state().look_for(name) and not is_linked(self.table, name):
            started = (
                ("clock Passing 4", f"rename Passing {name}") if self.chance.random() < 0.5 else [f"clock {name} 4"]
            )
            self.table.do(*started, f'tick {name} 1 "a spoiler"', f"hide {name}", f"clear {name}")

    def misspeak(self):
        self.table.do("note the duke lies", "prepare Unused clock Traitor 4")
        self.to_strike.append(self.table.do('note "A spoiler" public')["seq"])
        for name in list(self.table.state().countdowns)[:1]:
            self.table.do({"do": "edit", "name": name, "memo": "a spoiler"})

    def strike(self):
        if self.to_strike:
            self.table.do(f"strike {self.to_strike.pop()}")


async def replayed(history):
    async with public_log(history, quietly) as story:
        return [
            (each.record.at, events, public.board("replay", each.record.version, each.after))
            async for each in story.replay()
            if (events := public.events(each))
        ]


def shared(table):
    lines, nights = table.lines(), (None, "last") if table.state().part(Night).number else (None,)
    files = {
        (each, night): exported(lines, each, night=night)
        for each in ("html", "markdown", "csv", "zip")
        for night in nights
    }
    without_heads = {key: (HEAD.sub(b"", file.data), file.warnings) for key, file in files.items()}
    return without_heads | {"replay": with_history(lines, replayed)}


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 20))])
def test_a_table_and_its_twin_share_the_same_files(seed, monkeypatch):
    # A countdown's dice depend on the record that started it, and the two logs differ in length.
    roll = Dice.roll
    monkeypatch.setattr(Dice, "roll", lambda dice, _, *rest: roll(Dice(dice.secret and f"{seed:02x}", 0), 0, *rest))
    twins = Twins(seed, 80)
    try:
        assert twins.table.seq > 2 * twins.twin.seq
        ours, theirs = shared(twins.table), shared(twins.twin)
    finally:
        twins.table.close()
        twins.twin.close()
    for name in ours:
        assert ours[name] == theirs[name], name

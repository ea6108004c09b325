"""Finds the command that a line's first words name."""

import re

from doomclock.adapters.inbound.language.slots import brief
from doomclock.adapters.inbound.language.words import Word
from doomclock.domain.kernel.messages import Command
from doomclock.domain.kernel.refusal import Refused, did_you_mean
from doomclock.domain.kernel.values import listed, visible_name_key
from doomclock.domain.log.record import COMMANDS

VERBS: dict[str, type[Command]] = {command.verb(): command for command in COMMANDS}
_SPELLINGS = {"stabilize": "stabilise"}
# Words that people try in the place of a verb or a keyword. They are offered, and never played.
SYNONYMS = {
    "reveal": "show unhide unveil",
    "clear": "delete remove del rm erase",
    "drop": "remove delete -",
    "add": "+",
    "halt": "stop cancel end",
    "resume": "unpause continue",
    "amend": "correct fix",
    "undo": "oops",
    "tick": "mark bump add plus",
    "gain": "add plus give take",
    "spend": "lose use pay minus remove heal clears",
    "advance": "next",
    "start": "begin new",
    "-1": "back down untick",
    "failure": "fail fails failed",
}
_BULLET = re.compile(r"[-–—*•·◦▪\uf0b7]|\d{1,3}[.)]")  # U+F0B7 is the bullet of Word's Symbol font.
_LONGEST_VERB = max(len(verb.split()) for verb in VERBS)


def meant_by(word: str) -> list[str]:
    return [meant for meant, tried in SYNONYMS.items() if word in tried.split()]


def look_for_verb(words: list[Word]) -> tuple[type[Command], list[Word]] | None:
    """The command that the first words name, and the words after it."""
    words = unlisted(words)
    typed = [visible_name_key(word.typed).replace("_", " ") for word in words[:_LONGEST_VERB]]
    for length in range(len(typed), 0, -1):
        verb = " ".join(typed[:length]).rstrip(",:.!;" if length == len(words) else ",:")
        if command := VERBS.get(_SPELLINGS.get(verb, verb)):
            return command, words[length:]
    return None


def unlisted(words: list[Word]) -> list[Word]:
    """Without the bullet or number of a line that was kept in a list."""
    return words[1:] if len(words) > 1 and _BULLET.fullmatch(words[0].typed) else words


def find_verb(words: list[Word]) -> tuple[type[Command], list[Word]]:
    if not words:
        raise Refused("bad_command", "The command is empty. Try `scene Bridge d6`, or see `doomclock help`.")
    if found := look_for_verb(words):
        return found
    words = unlisted(words)
    first = words[0].typed.lower().replace("_", " ")
    family = [f"`{verb}`" for verb in VERBS if verb.split()[0] == first]
    close = did_you_mean([*meant_by(first), first[:40]][0], VERBS, likeness=0.75)
    hint = f" Try {listed(family, 'or')}." if family else close
    raise Refused("bad_command", f"{brief(words[0].typed)} is not a command.{hint or ' `doomclock help` lists them.'}")

"""Parts a list of names, with or without commas and a closing `and`."""

import re

from doomclock.adapters.inbound.language.slots import brief
from doomclock.adapters.inbound.language.verbs import VERBS, meant_by
from doomclock.adapters.inbound.language.words import Word, joined
from doomclock.domain.kernel.refusal import Refused

AND = ("and", "&", "+")
_AND_ABROAD = ("et", "und", "y", "e", "en", "og", "och")  # Only after commas, since each could be a short name.
COMMAS = re.compile("[,，、،]|^[/|•]$")
_FULL_STOP = re.compile(r"(?<=[^\W\d]{3})[.。]$")  # `Jr.` keeps its own.


def names(words: list[Word]) -> list[str]:
    """Where there are commas they part the names, and otherwise spaces do."""
    parts = _between_commas(words)
    if not parts:
        return []
    *most, last = parts
    if not last[-1].quoted:
        text = _FULL_STOP.sub("", last[-1].text)
        last[-1] = last[-1]._replace(text=text, typed=text)
    closing = _between_ands(last, AND + _AND_ABROAD if most else AND)
    if not most and (len(closing) == 1 or (len(closing[-1]) == 1 and len(closing) == 2)):
        return [word.text for part in closing for word in part]
    return [name for part in (*most, *closing) for name in _named(part)]


def check_people(verb: str, words: list[Word]) -> None:
    """Refuses a list of people that holds an unquoted word which is probably no name."""
    unquoted = [word for word in words if not word.quoted and (word.plain not in AND or word is words[0])]
    odd = [word for word in unquoted if f"{verb} {word.plain}" in VERBS or re.fullmatch(r"[-+&].*|\d+", word.plain)]
    cause = "is no name, unless it is in quotes"
    if not odd and any(word.text != word.text.lower() for word in unquoted) and len(_between_commas(words)) == 1:
        odd, cause = [word for word in unquoted if word.text.islower()], "has no capital: put commas between the names"
    if not odd:
        return
    rest = ", ".join(word.typed for word in words if word is not odd[0])
    offers = [f"{verb} {each} {rest}" for each in (*meant_by(odd[0].plain), odd[0].plain) if f"{verb} {each}" in VERBS]
    listing = rest if odd[0] is not words[0] else f"{odd[0].typed}, {rest}"
    raise Refused("bad_command", f"{brief(odd[0].text)} {cause}.", suggestions=(*offers, f"{verb} {listing}")[:1])


def _between_commas(words: list[Word]) -> list[list[Word]]:
    parts: list[list[Word]] = [[]]
    for word in words:
        if word.quoted:
            comma = COMMAS.fullmatch(word.typed[-1])
            parts[-1].append(word._replace(typed=word.typed[:-1]) if comma else word)
            parts += [[]] if comma else []
            continue
        for place, piece in enumerate(COMMAS.split(word.text)):
            parts += [[]] if place else []
            parts[-1] += [word._replace(text=piece, typed=piece)] if piece else []
    return [part for part in parts if part]


def _between_ands(words: list[Word], ands: tuple[str, ...]) -> list[list[Word]]:
    parts: list[list[Word]] = [[]]
    for place, word in enumerate(words, 1):
        joins = word.typed in ands or word.typed.lower() in AND
        if joins and place < len(words):
            parts.append([])
        else:
            parts[-1].append(word)
    return [part for part in parts if part]


def _named(part: list[Word]) -> list[str]:
    """Quotes that open a part have already said where its first name ends."""
    return [word.text for word in part] if part[0].quoted else [joined(part)]

"""Parts a list of names, with or without commas and a closing `and`."""

import re

from doomclock.adapters.inbound.language.words import Word

AND = ("and", "&", "+")
_AND_ABROAD = ("et", "und", "y", "e", "en", "og", "och")  # Only after commas, since each could be a short name.
COMMAS = re.compile("[,;，、；،]|^[/|•]$")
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
    return [word.text for word in part] if part[0].quoted else [" ".join(word.typed for word in part)]

"""Finds an amount or a wish for secrecy in unquoted text that would go on air.

Each pattern has to let ordinary prose through, such as `2nd wave` or `the duke keeps a secret`.
Text is matched in its `bare` form.
"""

import re

from doomclock.adapters.inbound.language.slots import printable
from doomclock.domain.kernel.refusal import Refused

_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {**{word: number for number, word in enumerate(_COUNTING.split())}, "once": 1, "twice": 2, "twenty": 20}
DICE = r"(?:\d*[dw]\d+|\d+df)"
_UNIT = r"(?:pts?|points?|fear|doom|destiny)"
_SPELT = "|".join(NUMBERS)
_LEADING_AMOUNT = re.compile(
    rf"""(?:a\ (?=d\d))?[(\[]?[-+x×*~]?\ ?(?:{DICE}|\.?\d+(?:[.,/⁄-]\d+)*(?:x|k|{_UNIT})?)(?![\w'%]|-[^\W\d]|:\d)[)\]]?
    | \d+(?=[a-z]{{4}})
    | [(\[]?(?:{_SPELT}|all|half|max)(?=$|[,;:.!)\]]|\ -|\ (?:for|because|{_UNIT})\b)[)\]]?
    | (?:{_SPELT})(?=\ (?:a|an|the|as|since|from|after)\b)(?<!one)(?<!once)""",
    re.VERBOSE,
)
_TRAILING_AMOUNT = re.compile(
    rf"(?:^(?:by|to|for|plus|minus|{_UNIT}) |^[a-z]+=|[,:(] ?| [+x×])\d+\)?\.?$(?<!\d[:,]\d\d)"
    rf"| \d+d\d+$| \+?\d+ {_UNIT}$"
)
_MORE_AMOUNT = re.compile(rf"[-+x×*/ d.,]*\d[-+x×*/ d.,\d]*$|[+×*] \d|\+{DICE}|d\d+\b|per \w+")

_HIDDEN = r"(?:hid+en+|hiddn|hidd?ne|hidde|hdden|hideen|veil+e?d|vieled)"
_SECRET = (
    rf"(?:{_HIDDEN}|hide|veil|secret(?:ly)?|private(?:ly)?|whisper|(?:gm|dm)(?:[ _-]?only)?|off[ -]air|not public)"
)
SECRECY = re.compile(_SECRET)
_WISH = re.compile(
    rf"""(?<!\w)(?<!\w-)(?:{_HIDDEN}|[gd]m[ _-]?only)[^\w"'»›]*$
    | [(\[{{<] \ ?(?:keep\ (?:it\ |this\ )?)?{_SECRET}\ ?[)\]}}>]
    | [(\[]\ ?(?:don'?t|do\ not)\ (?:show|air|tell|stream)\b
    | {_HIDDEN}\ from\ (?:the\ )?(?:players|audience|stream|chat)\b
    | (?<!\S)(?:--?|/|!){_SECRET}(?!\S)
    | (?<!\w)(?:{_SECRET}|visibility|public)\ ?=
    | (?<!\w)(?:{_SECRET}|visibility):\ ?(?:true|yes|{_SECRET})\W*$
    | ^{_HIDDEN}(?:[,:;]|\ (?:-|\d+|the|a|an)(?!\S))
    | [,;]\ ?{_HIDDEN}\ ?(?:[,;]|please|pls)
    """,
    re.VERBOSE,
)
# A title may well be `Private: Keep Out` or `Act 3 - Secret`.
_WISH_OUTSIDE_A_TITLE = re.compile(
    rf"(?:[,;.»'] ?| - ?|--)(?:keep (?:it |this )?)?(?!hide|veil\b|whisper){_SECRET}[.!]?$|^{_SECRET}:| // "
    r"|(?<!\bin)(?<!\ba)(?<!\bthe)(?<!\bis)(?<!\bwas)(?<!\bit)(?<!\bstays)(?<!\bkept) private$"
)
_WISH_IN_A_COMMENT = re.compile(rf"#{_SECRET}\b|# (?:{_HIDDEN}|secret|private)\W*$|#\d.* {_HIDDEN}$")


class Slip(Refused):
    """A line that would be played otherwise than it was meant. `line` is the one to type in its place."""

    def __init__(self, cause: str, line: str) -> None:
        super().__init__("bad_command", printable(f"{cause} `{line}`"))
        self.cause, self.line = cause, line


def amount(text: str, given: bool) -> re.Match[str] | None:
    """What reads as an amount in a reason, or as more of one if one was `given`."""
    return _MORE_AMOUNT.match(text) if given else _LEADING_AMOUNT.match(text) or _TRAILING_AMOUNT.search(text)


def number_in(amount: str) -> int | None:
    """The whole number that `x2`, `(2)` or `two` stands for."""
    found = re.fullmatch(rf"(?:[a-z]+[ =]|[ ,:(\[+x×*#])*(\d{{1,7}}|{_SPELT}) ?(?:x|{_UNIT})?[)\].]*", amount)
    return found and (int(found[1]) if found[1].isdigit() else NUMBERS[found[1]])


def wish(text: str, title: bool) -> str | None:
    found = _WISH.search(text) or (None if title else _WISH_OUTSIDE_A_TITLE.search(text))
    return found and found[0].strip(" ,;")


def visibility_in(wish: str) -> str:
    return "veiled" if re.search("veil|vieled", wish) else "hidden"


def wishes_in(comment: str) -> bool:
    return bool(_WISH_IN_A_COMMENT.match(comment))

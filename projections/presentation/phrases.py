"""Turns of phrase that several mechanics' sentences share."""

from doomclock.domain.kernel.stages import Staged


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def stop(sentence: str) -> str:
    """End a sentence whose last words are the user's, and may have a full stop of their own."""
    return sentence if sentence.endswith((".", "!", "?", "…", "。")) else f"{sentence}."


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def because(sentence: str, reason: str | None) -> str:
    return stop(f"{sentence}: {reason}" if reason else sentence)


def at_stage(countdown: Staged, about: str) -> str:
    return f"{countdown.stage}; {about}" if countdown.stage else about


def percent(chance: float) -> str:
    """Never rounded to a certainty."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"

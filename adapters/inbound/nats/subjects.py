"""The NATS subjects. Table names and event types hold no dot or wildcard, so each is one token."""

from typing import Literal

Audience = Literal["gm", "public"]


def command(table: str) -> str:
    return f"doomclock.command.{table}"


def get(what: Audience | Literal["log"], table: str) -> str:
    return f"doomclock.get.{what}.{table}"


def board(audience: Audience, table: str) -> str:
    return f"doomclock.{audience}.{table}.board"


def event(audience: Audience, table: str, type: str) -> str:
    return f"doomclock.{audience}.{table}.event.{type}"


def everything(audience: Audience, table: str) -> str:
    return f"doomclock.{audience}.{table}.>"

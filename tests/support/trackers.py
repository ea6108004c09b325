"""Definitions as a test writes them."""

import json

from doomclock.adapters.outbound.files.tracker_file import document


def define(toml):
    """The command that defines it, as the tracker `T` unless it has a name."""
    return json.dumps({"do": "define", "tracker": {"name": "T", **document(toml)}})

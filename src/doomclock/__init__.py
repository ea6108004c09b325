"""Countdowns and pools for tabletop role-playing games, kept as a log of events.

    with doomclock.Table("campaign.db") as table:
        table.do("scene Bridge d6")
        print(table.do("test Bridge success by=Ash").text)

These three names are the whole public API. The subpackages may change from one release to the next.
"""

from typing import TYPE_CHECKING

from doomclock.domain.kernel.refusal import Refused

if TYPE_CHECKING:
    from doomclock.adapters.library import Reply, Table

__all__ = ["Refused", "Reply", "Table"]


def __getattr__(name: str) -> object:
    """Load the library on first use, so that importing the domain or starting the CLI does not."""
    if name not in __all__:
        raise AttributeError(f"module 'doomclock' has no attribute {name!r}")
    from doomclock.adapters import library

    return getattr(library, name)

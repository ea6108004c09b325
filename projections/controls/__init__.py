"""What a page offers: each view's buttons, with what a press would do."""

from doomclock.projections.controls.console import for_countdown, for_parts, players
from doomclock.projections.controls.panel import Control, Panel, countdown_panel, part_panel
from doomclock.projections.controls.seat import for_seat, prompts_for_seat

__all__ = [
    "Control",
    "Panel",
    "countdown_panel",
    "for_countdown",
    "for_parts",
    "for_seat",
    "part_panel",
    "players",
    "prompts_for_seat",
]

"""The command language, as text and as JSON, derived from the command structs.

A line is split into `words`, its verb is found, and `line` hands the other words to the command's `slots`, matching
names against the board. `on_air` holds the four rules for unquoted text. `readings` finds the other things that the
line could mean, and `parse` chooses one. When a line is refused, `advice` tries `guesses` until one would play.
"""

"""The link to OBS: what it recorded, the scenes that cues switch, and the overlay that is put in it."""

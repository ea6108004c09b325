"""The files that doomclock reads and writes."""

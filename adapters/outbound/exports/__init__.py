"""The files that are made from a log: recaps, the formats for a video, and a script of a table's preparation."""

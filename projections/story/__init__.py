"""The log as a story: the timeline as it happened, and the public story as it is mended."""

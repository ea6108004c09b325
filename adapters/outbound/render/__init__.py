"""The overlay as video: the real page, in a browser whose clock moves a frame at a time."""

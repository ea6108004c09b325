"""Records, and what is decided from the log: the next record, an undo and an amendment."""

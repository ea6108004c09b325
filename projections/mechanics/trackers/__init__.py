"""The view of trackers, their catalogue and their odds."""

"""What every game shares: intervals, game nights, and the commands that correct the log."""

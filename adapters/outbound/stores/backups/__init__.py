"""Making backups, and restoring from them."""

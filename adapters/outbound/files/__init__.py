"""The data folder, and the small files that are kept in it."""

"""The table: every mechanic, joined into one `decide` and one `evolve`."""

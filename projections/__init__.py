"""Records in, views out. Pure, like the domain."""

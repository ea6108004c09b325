"""The rules of the games. Pure: no I/O, clock or randomness."""

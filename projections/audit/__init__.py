"""Checks a log against itself and the rules, and gathers what a table argues about."""

"""Exact odds, found by playing the domain's own rules."""

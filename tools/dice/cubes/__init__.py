"""Trains and measures the check that a D6 with a numeral is a cube."""

"""Measures what watching the tower costs."""

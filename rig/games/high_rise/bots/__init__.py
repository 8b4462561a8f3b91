"""Bots for either side."""

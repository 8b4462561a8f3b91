"""Trains and measures the tower reader."""

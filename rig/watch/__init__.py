"""Readings over time become table events."""

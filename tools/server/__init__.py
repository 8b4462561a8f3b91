"""Measures the served rig: its speed, its weight, and what a sudden death costs."""

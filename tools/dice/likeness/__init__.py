"""Trains the network by which a taught face is known again."""

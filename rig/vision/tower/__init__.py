"""Reads a tower, block by block, from one picture."""

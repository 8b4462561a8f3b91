"""A virtual table that feeds the devices, and players who use only the public API."""

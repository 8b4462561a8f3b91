"""Cameras, the serial link and GPIO: I/O and reconnection, with no view on what it means."""

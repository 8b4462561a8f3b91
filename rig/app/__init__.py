"""Settings, the command line, and the wiring of parts and threads."""

"""Training for High-Rise's bots."""

"""The referee, which turns table events into game commands, and the journal that keeps them."""

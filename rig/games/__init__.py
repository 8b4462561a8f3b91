"""Pure rules, one subpackage per game."""

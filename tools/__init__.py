"""Commands for developers: training, scoring and benchmarks."""

# Loaded before NumPy, so that every tool runs with the environment that the product sets.
import rig  # noqa: F401

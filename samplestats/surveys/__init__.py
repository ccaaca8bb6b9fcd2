"""Survey estimates, weights and study planning."""

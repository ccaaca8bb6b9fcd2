"""The parts of the Bayesian methods."""

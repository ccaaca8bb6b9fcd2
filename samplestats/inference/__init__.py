"""Fitting, the bootstrap, Bayes, extremes and simulation."""

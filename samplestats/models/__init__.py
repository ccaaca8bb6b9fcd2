"""Experiment plans and the classical models: comparisons, regression, tables, survival and multivariate views."""

"""What the Bayesian methods share: priors for a family, predictions, checks, findings and charts."""

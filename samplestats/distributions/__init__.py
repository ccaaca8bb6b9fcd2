"""The families of distributions, each defined once for fitting, priors, simulation and MCMC."""

"""Whether measuring can be trusted: the arithmetic behind `gauge_rr` and `agreement`."""

"""Tables of counts: their tests, odds ratios and pictures."""

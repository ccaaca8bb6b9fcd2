"""What models with a formula share: their parameters, and their coefficients as a table, a chart and words."""

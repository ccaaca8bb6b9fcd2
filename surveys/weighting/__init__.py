"""Population targets, and the weights that meet them."""

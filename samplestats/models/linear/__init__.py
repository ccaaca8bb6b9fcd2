"""How linear models and their extensions are fitted."""

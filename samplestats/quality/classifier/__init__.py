"""Training and applying the sequential classifier."""

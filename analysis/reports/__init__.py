"""A result, a wave or a dashboard as a file to hand on."""

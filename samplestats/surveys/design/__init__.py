"""A sample design, its calibration, and the variance that follows from them."""

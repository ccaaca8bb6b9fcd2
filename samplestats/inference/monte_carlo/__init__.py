"""What `simulate` and `estimator_study` draw from, and what they make of the draws."""

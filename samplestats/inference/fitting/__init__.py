"""What `fit` is made of: estimators that work on many samples at once, tests of fit, intervals and charts."""

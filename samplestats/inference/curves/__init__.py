"""What `bayes_curve` is made of: the model, its sampling, and its predictions, checks and charts."""

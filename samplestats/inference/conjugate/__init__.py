"""What `bayes_update` is made of: posteriors that have a closed form, and what they predict."""

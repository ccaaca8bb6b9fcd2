"""What a data set can be a view of."""

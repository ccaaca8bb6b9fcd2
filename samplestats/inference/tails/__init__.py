"""What `extremes` is made of: the record, its fit or posterior, and the return levels."""

"""Trial interviews. They are not responses, so nothing that reads results can find them."""

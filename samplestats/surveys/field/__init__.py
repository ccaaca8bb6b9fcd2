"""What fieldwork computes: samples and their weights, non-response, and flags on interviews. None is a method."""

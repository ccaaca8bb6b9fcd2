"""The mathematics of inspection plans by attributes, shared by the methods that design and apply them."""

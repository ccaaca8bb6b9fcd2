"""The mathematics of inspection plans, shared by the methods that design and apply them."""

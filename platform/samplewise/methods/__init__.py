"""What follows from a method's declaration: its form, its reference page, and its Result on a page."""

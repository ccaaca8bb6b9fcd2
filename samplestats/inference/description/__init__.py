"""The figures and charts behind `describe`."""

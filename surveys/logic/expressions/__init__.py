"""The XPath subset in which form logic is written, with the meaning that JavaRosa gives it."""

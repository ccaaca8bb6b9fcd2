"""The plan for a wave, and how far its fieldwork has come."""

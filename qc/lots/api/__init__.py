"""The API calls about lots."""

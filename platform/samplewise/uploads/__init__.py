"""Uploaded table files: stored as sent, read in a job, previewed, and read again once a doubt is settled."""

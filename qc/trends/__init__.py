"""What managers read: scorecards, saved studies such as control charts, and alerts."""

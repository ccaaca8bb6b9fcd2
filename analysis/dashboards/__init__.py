"""The home page, and dashboards of pinned trends, scorecards, charts and results."""

"""Times to an event, some of them cut short: curves, tests and Cox regression."""

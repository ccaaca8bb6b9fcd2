"""The bootstrap's parts: designs, statistics, the drawing of resamples, and intervals."""

"""From the waves' snapshots to cached figures, each marked if a viewer may not have it."""

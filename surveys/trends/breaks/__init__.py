"""Where a trend breaks: how each version asks a question, what differs, and whether an editor has mended it."""
